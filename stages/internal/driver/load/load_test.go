package load_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/internal/driver/load"
	"github.com/assay/assay/stages/internal/driver/load/loadtest"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// slo allows a queue of a hundredth of a probe, so a search finds a target's Capacity to within 1%.
var slo = result.SLO{Metric: "p99", Limit: float64(100 * time.Millisecond)}

func target(capacity float64) *loadtest.Target {
	return &loadtest.Target{Clock: new(fake.Clock), Capacity: capacity}
}

// search runs rounds as a race does, and returns each target's capacities up to its first error.
func search(t *testing.T, rounds int, targets ...*loadtest.Target) (s *load.Search, found [][]float64, errs []error) {
	t.Helper()
	s = load.NewSearch(slo, load.ProbePlan(drive.Plan{Clients: 4, Duration: 10 * time.Second}, slo), 1)
	found, errs = make([][]float64, len(targets)), make([]error, len(targets))
	for number := range rounds {
		open := map[int]driver.Round{}
		for i, target := range targets {
			if errs[i] != nil {
				continue
			}
			round, err := s.Driver(fmt.Sprint(i), target).Open(number, 0)
			if err != nil {
				t.Fatal(err)
			}
			open[i] = round
			_, errs[i] = round.Time(1, 0)
			if target.Running {
				t.Errorf("target %d still runs when its rivals are timed", i)
			}
		}
		for i, round := range open {
			if read, err := round.Read(); err == nil && errs[i] == nil {
				found[i] = append(found[i], read[metric.Capacity.Name])
			}
			round.Close()
		}
	}
	return s, found, errs
}

// near checks that a search of some rounds found a capacity each time, to within its resolution.
func near(t *testing.T, got []float64, rounds int, want float64) {
	t.Helper()
	if len(got) != rounds || slices.Min(got) < want/1.05 || slices.Max(got) > want*1.02 {
		t.Errorf("found %v, want %d of about %v", got, rounds, want)
	}
}

func TestCapacityIsFound(t *testing.T) {
	capacities := []float64{40, 800, 1100, 50_000}
	var targets []*loadtest.Target
	for _, c := range capacities {
		targets = append(targets, target(c))
	}
	s, found, errs := search(t, 5, targets...)
	for i, c := range capacities {
		near(t, found[i], 5, c)
	}
	if err := errors.Join(errs...); err != nil || s.Capped() {
		t.Errorf("error %v, capped %v", err, s.Capped())
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(found[1]))); len(distinct) < 3 {
		t.Errorf("the rounds probe the same rates: %v", found[1])
	}
}

func TestRivalsBeginEachRoundAtTheSameRate(t *testing.T) {
	var first [2][]float64
	targets := []*loadtest.Target{target(500), target(8000)}
	for i, target := range targets {
		target.Script = func(plan drive.Plan, _ *load.Outcome) error {
			if len(first[i]) < target.Starts {
				first[i] = append(first[i], plan.Rate)
			}
			return nil
		}
	}
	search(t, 3, targets...)
	if len(first[0]) != 3 || !slices.Equal(first[0], first[1]) || first[0][2] < 1800 || first[0][2] > 2200 {
		t.Errorf("began at %v, want the same, and later amid 500 and 8000", first)
	}
}

func TestOneThatNeverMeetsTheSLOHasNoCapacity(t *testing.T) {
	if _, found, errs := search(t, 2, target(5)); errs[0] != nil || !slices.Equal(found[0], []float64{0, 0}) {
		t.Errorf("found %v, error %v", found[0], errs[0])
	}
}

func TestSheddingLoadIsNoCapacity(t *testing.T) {
	sheds := target(1e5)
	sheds.Script = func(plan drive.Plan, o *load.Outcome) error {
		if plan.Rate > 700 {
			o.Errors = o.Operations / 100
		}
		return nil
	}
	_, found, _ := search(t, 1, sheds)
	near(t, found[0], 1, 700)
	if sheds.Starts < 2 {
		t.Error("it was not started afresh after errors")
	}
}

// behindAbove makes the generator give out above a rate.
func behindAbove(rate float64, target *loadtest.Target) *loadtest.Target {
	target.Script = func(plan drive.Plan, o *load.Outcome) error {
		if plan.Rate > rate {
			o.Behind, o.Latency = true, []drive.Bucket{{NS: int64(time.Second), Count: o.Operations}}
		}
		return nil
	}
	return target
}

func TestRivalsBeyondTheGeneratorAreLevel(t *testing.T) {
	s, found, _ := search(t, 3, behindAbove(2000, target(1e4)), behindAbove(2500, target(1e5)), target(300))
	near(t, found[0], 3, 2000)
	near(t, found[2], 3, 300)
	if !slices.Equal(found[0], found[1]) || !s.Capped() {
		t.Errorf("found %v, capped %v", found, s.Capped())
	}
}

func TestGeneratorThatIsBehindOnceCapsNothing(t *testing.T) {
	hiccup := target(3000)
	hiccup.Script = func(_ drive.Plan, o *load.Outcome) error {
		if len(hiccup.Rates) == 2 {
			o.Behind, o.Errors = true, o.Operations
		}
		return nil
	}
	s, found, _ := search(t, 1, hiccup)
	near(t, found[0], 1, 3000)
	if s.Capped() {
		t.Error("the search is capped")
	}
}

func TestFailuresInASearch(t *testing.T) {
	failsAbove := func(rate float64, cause string) *loadtest.Target {
		target := target(1000)
		target.Script = func(plan drive.Plan, _ *load.Outcome) error {
			if plan.Rate > rate {
				return &result.Failure{Cause: cause}
			}
			return nil
		}
		return target
	}
	_, found, errs := search(t, 1, failsAbove(2000, result.TimedOut), failsAbove(0, result.TimedOut), failsAbove(500, result.Crashed))
	near(t, found[0], 1, 1000) // a jam under far too much load is only a miss
	for i, cause := range map[int]string{1: result.TimedOut, 2: result.Crashed} {
		if f, ok := errors.AsType[*result.Failure](errs[i]); !ok || f.Cause != cause {
			t.Errorf("target %d ended with %v, want %s", i, errs[i], cause)
		}
	}
}

func TestTurns(t *testing.T) {
	for _, c := range []struct {
		name        string
		behindUntil int // so many turns
		starts      []int
		behind      bool
	}{
		{"kept", 0, []int{1, 2}, false},
		{"behind for a moment", 2, []int{3, 4}, false},
		{"always behind, which is tried again in one round only", 100, []int{3, 4}, true},
	} {
		target := target(1000)
		target.Script = func(_ drive.Plan, o *load.Outcome) error {
			o.Behind, o.Errors, o.CandidateCPU = len(target.Rates) <= c.behindUntil, 50, time.Second
			return nil
		}
		d := load.Turns(target, drive.Plan{Rate: 500, Duration: time.Second})
		for number, starts := range c.starts {
			round, err := d.Open(number, 0)
			if err != nil {
				t.Fatal(err)
			}
			b, err := round.Time(1, 0)
			if err != nil || b.NS != 1e6 || b.Turn.Round != number || b.Turn.Behind != c.behind || target.Starts != starts || target.Running {
				t.Errorf("%s, round %d: %v ns in %+v after %d starts, error %v", c.name, number, b.NS, b.Turn, target.Starts, err)
			}
			want := map[string]float64{metric.Throughput.Name: 450, metric.ErrorRate.Name: 0.1, metric.CPUTime.Name: 2e6}
			if read, err := round.Read(); err != nil || !maps.Equal(read, want) {
				t.Errorf("%s: read %v, error %v", c.name, read, err)
			}
			round.Close()
		}
	}
}

func TestStarvedTurns(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name               string
		cpu, denied, usual time.Duration // in a turn of a second
		until, starts      int
		starved            bool
	}{
		{"idle machine", 1950 * ms, 30 * ms, 50, 100, 1, false},
		{"blocked on a lock", 1000 * ms, 20 * ms, 50, 100, 1, false},
		{"asleep on a busy machine", 40 * ms, 1200 * ms, 2 * ms, 100, 1, false},
		{"one at a time anyway", 400 * ms, 500 * ms, 50, 100, 1, false},
		{"a third of two cores, for a moment", 660 * ms, 1340 * ms, 50, 2, 3, false},
		{"a third of two cores", 660 * ms, 1340 * ms, 50, 100, 3, true},
		{"one core of two", 1000 * ms, 1000 * ms, 50, 100, 3, true},
		{"hardly any", 50 * ms, 1950 * ms, 50, 100, 3, true},
	} {
		target := target(1000)
		target.Script = func(_ drive.Plan, o *load.Outcome) error {
			o.Operations = int64(c.cpu / c.usual)
			if c.usual >= ms { // they sleep
				o.Operations = int64(2 * time.Second / c.usual)
			}
			o.Latency, o.CPU = []drive.Bucket{{NS: int64(c.usual), Count: o.Operations}}, c.cpu
			if target.Starts <= c.until {
				o.Denied = c.denied
			}
			return nil
		}
		round, err := load.Turns(target, drive.Plan{Clients: 2, Duration: time.Second}).Open(0, 0)
		if err != nil {
			t.Fatal(err)
		}
		if b, err := round.Time(1, 0); err != nil || b.Turn.Starved != c.starved || target.Starts != c.starts {
			t.Errorf("%s: %+v after %d starts, error %v", c.name, b.Turn, target.Starts, err)
		}
	}
}
