package calibrate

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/fake"
)

// A program is a simulated candidate. It gives each call a batch of its own, numbered from 1.
type program struct {
	clock fake.Clock
	call  func(n int) driver.Batch
	made  int
}

func (p *program) Open(int, float64) (driver.Round, error) { return p, nil }
func (p *program) Read() (map[string]float64, error)       { return nil, nil }
func (p *program) Close()                                  {}

func (p *program) Time(calls int, _ driver.Manner) (driver.Batch, error) {
	sum := driver.Batch{Calls: calls, Busy: true, Headroom: 4 << 20}
	for range calls {
		p.made++
		b := p.call(p.made)
		sum.NS, sum.CPU, sum.Garbage = sum.NS+b.NS, sum.CPU+b.CPU, sum.Garbage+b.Garbage
		sum.Collections, sum.Busy = sum.Collections+b.Collections, sum.Busy && b.Busy
	}
	p.clock.Pass(time.Duration(sum.NS) + 30*time.Microsecond)
	return sum, nil
}

func computing(ns float64) driver.Batch { return driver.Batch{NS: ns, CPU: ns, Busy: true} }

func find(t *testing.T, s Subject, call func(n int) driver.Batch) (Pace, *program) {
	t.Helper()
	p := &program{call: call}
	s.Driver, s.Now = p, p.clock.Now
	pace, err := Find(s)
	if err != nil {
		t.Fatal(err)
	}
	return pace, p
}

func near(got, want float64) bool { return math.Abs(got-want) <= 0.1*want }

func TestSteadyCallsEndSoon(t *testing.T) {
	for call, most := range map[float64]time.Duration{200: 40 * time.Millisecond, 1e6: 160 * time.Millisecond, 400e6: 1300 * time.Millisecond, 3e9: 6100 * time.Millisecond} {
		pace, p := find(t, Subject{}, func(int) driver.Batch { return computing(call) })
		if !near(pace.Call, call) || pace.Period != 0 || pace.Warmup > 5 || p.clock.Now() > most {
			t.Errorf("calls of %g ns gave %+v after %v", call, pace, p.clock.Now())
		}
	}
}

func TestBurstsGiveAPeriod(t *testing.T) {
	for _, c := range []struct {
		call, burst float64
		period      int
		subject     Subject
	}{
		{10e3, 3e6, 100, Subject{}},
		{300e3, 5e6, 64, Subject{}},
		{12e6, 1e9, 20, Subject{Patience: time.Minute}},
		{12e6, 1e9, 100, Subject{Patience: time.Minute}},
		{10e6, 15e9, 50, Subject{Patience: time.Minute, Process: true}},
	} {
		pace, _ := find(t, c.subject, func(n int) driver.Batch {
			if n%c.period == 0 {
				return driver.Batch{NS: c.call + c.burst, CPU: c.call} // it waits
			}
			return computing(c.call)
		})
		if !near(pace.Period, float64(c.period)) || pace.Busy {
			t.Errorf("%+v gave %+v", c, pace)
		}
	}
}

func TestStallsOfTheMachineAreNoBursts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pace, _ := find(t, Subject{}, func(int) driver.Batch {
		b := computing(200e3)
		if r.IntN(20) == 0 {
			b.NS += 3e6
		}
		return b
	})
	if pace.Period != 0 || !pace.Busy || !near(pace.Call, 200e3) {
		t.Errorf("%+v", pace)
	}
}

func TestOneSlowCallIsNoPeriod(t *testing.T) {
	pace, _ := find(t, Subject{Patience: time.Minute}, func(n int) driver.Batch {
		if n == 70 {
			return driver.Batch{NS: 1e9}
		}
		return computing(10e6)
	})
	if pace.Period != 0 || !pace.Surveyed {
		t.Errorf("%+v", pace)
	}
}

// Collections that cost only other threads' time must be in each round too, or cpu_time would miss them.
func TestCollectionsCountIfTheyCostTimeOrProcessor(t *testing.T) {
	for name, c := range map[string]struct{ ns, cpu, period float64 }{
		"time": {1e6, 1e6, 80}, "processor": {0, 2e6, 80}, "neither": {20e3, 20e3, 0},
	} {
		pace, _ := find(t, Subject{Allocates: true}, func(n int) driver.Batch {
			b := computing(100e3)
			b.Garbage = 50 << 10
			if n%80 == 0 {
				b.NS, b.CPU, b.Collections = b.NS+c.ns, b.CPU+c.cpu, 1
			}
			return b
		})
		if math.Abs(pace.Period-c.period) > 0.05*c.period || !pace.Litters {
			t.Errorf("%s: %+v, want a period of %g", name, pace, c.period)
		}
	}
}

func TestWarmUpOutlastsACompiler(t *testing.T) {
	for _, compiledAt := range []int{100, 1500, 4000} {
		pace, _ := find(t, Subject{Compiles: true}, func(n int) driver.Batch {
			if n < compiledAt {
				return computing(90e3)
			}
			return computing(10e3)
		})
		if pace.Warmup < compiledAt || pace.Warmup > 5*compiledAt || !near(pace.Call, 10e3) {
			t.Errorf("compiled after %d calls: %+v", compiledAt, pace)
		}
	}
}

func TestWarmUpOutlastsACompilerWhereInputsAreDear(t *testing.T) {
	var p *program
	p = &program{call: func(n int) driver.Batch {
		p.clock.Pass(time.Millisecond)
		if n < 1500 {
			return computing(90e3)
		}
		return computing(10e3)
	}}
	pace, err := Find(Subject{Driver: p, Now: p.clock.Now, Compiles: true})
	if err != nil || pace.Warmup < 1500 || !near(pace.Call, 10e3) {
		t.Errorf("%+v, %v", pace, err)
	}
}

func TestSlowCallIsWarmedOnlyIfItsFirstIsSlower(t *testing.T) {
	for first, want := range map[float64]int{300e6: 0, 450e6: 1} {
		pace, _ := find(t, Subject{}, func(n int) driver.Batch {
			if n == 1 {
				return computing(first)
			}
			return computing(300e6)
		})
		if pace.Warmup != want {
			t.Errorf("a first call of %g ns gave %+v", first, pace)
		}
	}
}
