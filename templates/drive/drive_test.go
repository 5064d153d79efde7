package drive

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func quantile(o Outcome, q float64) time.Duration {
	var seen int64
	for _, b := range o.Latency {
		if seen += b.Count; float64(seen) >= q*float64(o.Operations) {
			return time.Duration(b.NS)
		}
	}
	return -1
}

// simulated runs a test on a clock that a busy machine cannot disturb, with timers that are late by so much.
func simulated(t *testing.T, late time.Duration, test func(*testing.T)) {
	exact := newSleeper
	defer func() { newSleeper = exact }()
	newSleeper = func() (func(time.Duration), func()) { return func(d time.Duration) { time.Sleep(d + late) }, func() {} }
	synctest.Test(t, test)
}

func within(t *testing.T, what string, got, low, high time.Duration) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s is %v, not %v to %v", what, got, low, high)
	}
}

const ms = time.Millisecond

func TestAStallMakesAllThatWasDueLate(t *testing.T) {
	for _, inFlight := range []int{1, 8, 0} {
		simulated(t, 0, func(t *testing.T) {
			began := time.Now()
			o := Run(t.Context(), Plan{Rate: 500, Duration: time.Second, MaxInFlight: inFlight}, func(int, int64) error {
				if at := time.Since(began); at >= 400*ms {
					time.Sleep(600*ms - at)
				}
				return nil
			})
			within(t, "p99", quantile(o, 0.99), 188*ms, 192*ms)
			within(t, "p90", quantile(o, 0.9), 98*ms, 102*ms)
			within(t, "the mean", time.Duration(o.Mean()), 20*ms, 21*ms)
			if o.Operations != 500 || o.Errors != 0 || o.Behind || o.Throughput() != 500 {
				t.Errorf("%d in flight: %+v", inFlight, o)
			}
		})
	}
}

func TestALateTimer(t *testing.T) {
	for late, behind := range map[time.Duration]bool{ms: false, 50 * ms: true} {
		simulated(t, late, func(t *testing.T) {
			o := Run(t.Context(), Plan{Rate: 200, Duration: time.Second}, func(int, int64) error { time.Sleep(1000); return nil })
			if p99 := quantile(o, 0.99); o.Behind != behind || !behind && p99 != 1000 || behind && p99 < 45*ms {
				t.Errorf("late by %v: behind is %v, and p99 %v", late, o.Behind, p99)
			}
		})
	}
}

func TestAHangCostsOneTimeout(t *testing.T) {
	for p, want := range map[Plan]int64{{Rate: 1e6, MaxInFlight: 4}: 1e6, {Clients: 4}: 4} {
		simulated(t, 0, func(t *testing.T) {
			p.Duration, p.Timeout = time.Second, 2*time.Second
			var calls atomic.Int64
			o := Run(t.Context(), p, func(int, int64) error { calls.Add(1); <-t.Context().Done(); return nil })
			within(t, "the turn", o.Elapsed, 3*time.Second, 3100*ms)
			if !o.Hung || o.Behind || o.Errors != want || o.Operations != want || calls.Load() != 4 || quantile(o, 0) < p.Timeout {
				t.Errorf("%d calls: %+v", calls.Load(), o)
			}
		})
	}
}

func TestAFailureIsNeverFast(t *testing.T) {
	for _, p := range []Plan{{Rate: 1e5}, {Clients: 2}} {
		simulated(t, 0, func(t *testing.T) {
			p.Duration, p.Timeout = 2*ms, time.Second
			var calls, failed atomic.Int64
			o := Run(t.Context(), p, func(int, int64) error {
				if time.Sleep(100 * time.Nanosecond); calls.Add(1)%10 == 0 {
					failed.Add(1)
					return errors.New("refused")
				}
				return nil
			})
			if o.Operations != calls.Load() || o.Errors != failed.Load() || o.Error != "refused" || quantile(o, 0.91) < time.Second || quantile(o, 0.89) != 100 {
				t.Errorf("%d of %d failed: %+v", failed.Load(), calls.Load(), o)
			}
		})
	}
}

func TestSamplingMissesNoStall(t *testing.T) {
	simulated(t, 0, func(t *testing.T) {
		var calls, stalls, counted, slow int64
		o := Run(t.Context(), Plan{Clients: 1, Duration: 50 * ms}, func(int, int64) error {
			if time.Sleep(50 * time.Nanosecond); calls%5000 == 4999 {
				stalls++
				time.Sleep(5 * ms)
			}
			calls++
			return nil
		})
		for _, b := range o.Latency {
			if counted += b.Count; math.Abs(float64(b.NS)/5e6-1) < 0.01 {
				slow += b.Count
			}
		}
		if counted != calls || slow != stalls || quantile(o, 0.999) != 50 || o.Sum != float64(o.Elapsed) {
			t.Errorf("%d calls, %d stalls: %+v", calls, stalls, o)
		}
	})
}

func TestAClientHasOneCallAtATime(t *testing.T) {
	for _, p := range []Plan{{Rate: 20000, MaxInFlight: 4}, {Clients: 4}} {
		p.Duration = 50 * ms
		var busy [4]sync.Mutex
		o := Run(t.Context(), p, func(client int, _ int64) error {
			if !busy[client].TryLock() {
				return errors.New("two calls")
			}
			defer busy[client].Unlock()
			time.Sleep(100 * time.Microsecond)
			return nil
		})
		if o.Errors > 0 || o.Operations == 0 {
			t.Errorf("%+v", o)
		}
	}
}

func TestCancelEndsATurn(t *testing.T) {
	for _, p := range []Plan{{Rate: 10}, {Clients: 2}} {
		simulated(t, 0, func(t *testing.T) {
			p.Duration = time.Hour
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			began := time.Now()
			Run(ctx, p, func(int, int64) error { time.Sleep(ms); return nil })
			within(t, "the turn", time.Since(began), time.Second, time.Second)
			time.Sleep(time.Second) // the callers end
		})
	}
}

// A stock is a Supply of so many inputs at a time, which take a while to make. It fails an operation whose input is used.
type stock struct {
	size     int64
	making   time.Duration
	unused   []atomic.Bool
	supplies int
}

func (s *stock) supply(most int64, _ time.Duration) int64 {
	time.Sleep(s.making)
	s.supplies++
	s.unused = make([]atomic.Bool, min(most, s.size))
	for i := range s.unused {
		s.unused[i].Store(true)
	}
	return int64(len(s.unused))
}

func (s *stock) taking(d time.Duration) Operation {
	return func(_ int, n int64) error {
		time.Sleep(d)
		if !s.unused[n].Swap(false) {
			return errors.New("used")
		}
		return nil
	}
}

func TestMakingInputsIsNotTimed(t *testing.T) {
	for _, p := range []Plan{{Rate: 4e6}, {Clients: 4}} {
		simulated(t, 0, func(t *testing.T) {
			p.Duration = ms
			s := &stock{size: 1000, making: 100 * time.Microsecond}
			o := RunSupplied(t.Context(), p, s.taking(1000), s.supply)
			if o.Errors != 0 || o.Behind || s.supplies < 4 || quantile(o, 1) != 1000 || math.Abs(o.Throughput()/4e6-1) > 0.02 {
				t.Errorf("%+v gave %v a second in %d segments: %+v", p, o.Throughput(), s.supplies, o)
			}
			within(t, "the turn", o.Elapsed, ms, ms*102/100)
		})
	}
}

func TestAQueueOutlastsASegment(t *testing.T) {
	simulated(t, 0, func(t *testing.T) {
		s := &stock{size: 100, making: 100 * ms}
		o := RunSupplied(t.Context(), Plan{Rate: 500, Duration: time.Second, MaxInFlight: 1}, s.taking(4*ms), s.supply)
		within(t, "the longest wait", quantile(o, 1), 980*ms, 1005*ms)
		within(t, "the turn", o.Elapsed, 1980*ms, 2000*ms)
		if o.Operations != 500 || o.Errors != 0 || o.Behind {
			t.Errorf("%+v", o)
		}
	})
}

func TestSlowInputsCutATurnShort(t *testing.T) {
	for p, want := range map[Plan]int64{{Rate: 1000}: 200, {Clients: 2}: 20} {
		simulated(t, 0, func(t *testing.T) {
			p.Duration = time.Second
			s := &stock{size: 10, making: 500 * ms}
			if o := RunSupplied(t.Context(), p, s.taking(ms), s.supply); o.Operations != want || o.Errors != 0 || o.Elapsed > 201*ms {
				t.Errorf("%+v: %+v", p, o)
			}
		})
	}
}
