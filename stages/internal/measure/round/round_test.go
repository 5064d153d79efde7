package round

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A machine runs simulated candidates, and notes whose turn it was.
type machine struct {
	clock fake.Clock
	turns []string
	open  int
}

// A program gives each call a batch of its own. The calls of a process are numbered from 1.
type program struct {
	*machine
	name     string
	call     func(round, n int) (driver.Batch, error)
	spoilsIn int // the round, from 1, in which it changes its input
	opened   []int
}

type process struct {
	*program
	round, made int
	promised    int // timed calls still to come
}

func (p *program) Open(round int, _ float64) (driver.Round, error) {
	p.open++
	p.opened = append(p.opened, round)
	p.clock.Pass(2 * time.Millisecond)
	return &process{program: p, round: round}, nil
}

func (p *process) Time(calls int, manner driver.Manner) (driver.Batch, error) {
	sum := driver.Batch{Calls: calls, Busy: true}
	for range calls {
		p.made++
		b, err := p.call(p.round, p.made)
		if err != nil {
			return b, err
		}
		sum.NS, sum.CPU, sum.Busy = sum.NS+b.NS, sum.CPU+b.CPU, sum.Busy && b.Busy
		if manner == driver.Examined {
			sum.Each = append(sum.Each, b.NS)
		}
	}
	if p.promised > 0 {
		p.turns = append(p.turns, p.name)
	}
	p.promised -= calls
	p.clock.Pass(time.Duration(sum.NS))
	return sum, nil
}

func (p *process) Warmed(calls int) { p.promised = calls }
func (p *process) Close()           { p.open-- }

func (p *process) Spoiled() (bool, error) {
	spoiled := p.spoilsIn == p.round+1
	if spoiled {
		p.spoilsIn = 0
	}
	return spoiled, nil
}

func (p *process) Read() (map[string]float64, error) {
	return map[string]float64{"unkept": float64(p.promised)}, nil
}

func steady(ns float64) func(int, int) (driver.Batch, error) {
	return func(int, int) (driver.Batch, error) { return driver.Batch{NS: ns, CPU: ns, Busy: true}, nil }
}

func paceOf(ns float64) calibrate.Pace {
	return calibrate.Pace{Call: ns, Wall: ns, Warmup: 2, Busy: true}
}

func (m *machine) entrant(name string, pace calibrate.Pace, call func(round, n int) (driver.Batch, error)) Entrant {
	return Entrant{Name: name, Pace: pace, Driver: &program{machine: m, name: name, call: call}}
}

func (m *machine) run(t *testing.T, race Race, rounds int) []result.Series {
	t.Helper()
	var names []string
	for _, e := range race.Entrants {
		names = append(names, e.Name)
	}
	policy := schedule.NewPolicy(nil, 64)
	policy.Rounds, race.Now = rounds, m.clock.Now
	series, err := Run(race, policy.First(names, nil))
	if err != nil || m.open != 0 {
		t.Fatalf("error %v, and %d processes are left", err, m.open)
	}
	for _, s := range series {
		if unkept := s.Readings["unkept"].Values; slices.ContainsFunc(unkept, func(n float64) bool { return n != 0 }) {
			t.Errorf("%s did not get the calls that it was told of, so its last input was not the round's: %v", s.Candidate, unkept)
		}
	}
	return series
}

func timeOf(s result.Series) float64 { return *metric.Time.Of(&s) }

func TestRepetitionsAreSpreadAndEachIsFirstEquallyOften(t *testing.T) {
	m := new(machine)
	entrants := []Entrant{m.entrant("a", paceOf(2e6), steady(2e6)), m.entrant("b", paceOf(2e6), steady(2e6)), m.entrant("c", paceOf(2e6), steady(2e6))}
	series := m.run(t, Race{Rules: Rules{Repetitions: new(30), Rounds: 4}, Entrants: entrants}, 4)
	for _, r := range metric.Time.Rounds(&series[0]) {
		if n := len(r.Samples); n != 7 && n != 8 {
			t.Errorf("round %d has %d of 30 samples", r.Number, n)
		}
	}
	first := map[string]int{}
	for pass := range slices.Chunk(m.turns, 3) {
		first[pass[0]]++
	}
	if first["a"] != 10 || first["b"] != 10 || first["c"] != 10 {
		t.Errorf("first in a pass: %v", first)
	}
}

func TestLikeSpeedsGetOnePlan(t *testing.T) {
	m := new(machine)
	slowToWarm := paceOf(1500)
	slowToWarm.Warmup, slowToWarm.Period = 40, 900
	series := m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(1000), steady(1000)), m.entrant("b", slowToWarm, steady(1500))}}, 3)
	if a, b := series[0], series[1]; a.Batch != b.Batch || len(a.Samples) != len(b.Samples) || a.Batch%900 != 0 {
		t.Errorf("%d samples of %d calls, and %d of %d", len(a.Samples), a.Batch, len(b.Samples), b.Batch)
	}
}

func TestEveryRoundHoldsWholePeriods(t *testing.T) {
	bursting := func(_, n int) (driver.Batch, error) {
		if n%20 == 0 {
			return driver.Batch{NS: 1012e6}, nil
		}
		return driver.Batch{NS: 12e6}, nil
	}
	for _, rules := range []Rules{{}, {Repetitions: new(12), Rounds: 3}} {
		m := new(machine)
		pace := calibrate.Pace{Call: 62e6, Wall: 62e6, Warmup: 1, Period: 20}
		s := m.run(t, Race{Rules: rules, Entrants: []Entrant{m.entrant("a", pace, bursting)}}, 3)[0]
		if units := metric.Time.Units(&s); slices.Min(units) != 62e6 || slices.Max(units) != 62e6 {
			t.Errorf("with %+v the rounds read %v, want 62 ms each", rules, units)
		}
	}
}

func TestSingleCallsAreKeptWhereTheClockResolvesThem(t *testing.T) {
	flushing := func(_, n int) (driver.Batch, error) {
		if n%10 == 0 {
			return driver.Batch{NS: 30e3}, nil
		}
		return driver.Batch{NS: 20}, nil
	}
	m := new(machine)
	series := m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(3e3), flushing), m.entrant("b", paceOf(20), steady(20))}}, 2)
	got := series[0].Singles
	if len(got) != 2 || len(got[0].NS) != 2 || math.Abs(got[0].NS[1]-30e3) > 300 || got[0].Counts[0] < 8*got[0].Counts[1] {
		t.Errorf("one call in ten takes 30 µs, but the single calls are %+v", got)
	}
	if series[1].Singles != nil {
		t.Errorf("calls of 20 ns were timed singly: %+v", series[1].Singles)
	}
}

func TestFailureLeavesTheRestTheirRounds(t *testing.T) {
	m := new(machine)
	crashing := func(round, _ int) (driver.Batch, error) {
		if round == 2 {
			return driver.Batch{}, &result.Failure{Cause: result.Crashed}
		}
		return driver.Batch{NS: 1e6}, nil
	}
	series := m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(1e6), crashing), m.entrant("b", paceOf(1e6), steady(1e6))}}, 5)
	if series[0].Failure == nil || len(metric.Time.Rounds(&series[1])) != 5 {
		t.Errorf("failure %v, and the rival has rounds %v", series[0].Failure, series[1].Rounds)
	}
}

func TestRoundWithASpoiledInputIsRunAgain(t *testing.T) {
	m := new(machine)
	entrants := []Entrant{m.entrant("a", paceOf(1e6), steady(1e6)), m.entrant("b", paceOf(1e6), steady(1e6))}
	entrants[0].Driver.(*program).spoilsIn = 2
	series := m.run(t, Race{Entrants: entrants}, 3)
	if opened := entrants[1].Driver.(*program).opened; !slices.Equal(opened, []int{0, 1, 1, 2}) || len(series[1].Samples) != 3*8 {
		t.Errorf("the rival opened %v, and has %d samples", opened, len(series[1].Samples))
	}
}

func TestARoundThatAPauseTouchedLeavesNothing(t *testing.T) {
	m, paused := new(machine), false
	timingOut := func(int, int) (driver.Batch, error) {
		if paused {
			return driver.Batch{}, &result.Failure{Cause: result.TimedOut}
		}
		return driver.Batch{NS: 1e6}, nil
	}
	twice := func(do func() error) error {
		paused = true
		_ = do()
		paused = false
		return do()
	}
	s := m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(1e6), timingOut)}, Unpaused: twice}, 3)[0]
	if s.Failure != nil || len(s.Samples) != 3*8 {
		t.Errorf("failure %v, and %d samples", s.Failure, len(s.Samples))
	}
}

func TestInterruptionsAreExcusedForAllOrNone(t *testing.T) {
	interrupted := func(_, n int) (driver.Batch, error) {
		return driver.Batch{NS: 1e6 + float64(n%2)*2e6, CPU: 1e6, Busy: true}, nil
	}
	for rivalBusy, want := range map[bool]float64{true: 1e6, false: 2e6} {
		m, rival := new(machine), paceOf(1e6)
		rival.Busy = rivalBusy
		series := m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(1e6), interrupted), m.entrant("b", rival, steady(1e6))}}, 1)
		if got := timeOf(series[0]); got != want {
			t.Errorf("beside a rival that is busy: %v, it reads %g, want %g", rivalBusy, got, want)
		}
	}
}

func TestSpinningUntilATimeKeepsItsLength(t *testing.T) {
	spinning := func(_, n int) (driver.Batch, error) {
		return driver.Batch{NS: 1e6, CPU: 1e6 - float64(n%2)*0.6e6, Busy: true}, nil
	}
	m := new(machine)
	if got := timeOf(m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(1e6), spinning)}}, 1)[0]); got != 1e6 {
		t.Errorf("it reads %g", got)
	}
}

func TestADearInputDoesNotGetThePaceOfCheapOnes(t *testing.T) {
	m := new(machine)
	m.run(t, Race{Entrants: []Entrant{m.entrant("a", paceOf(100), steady(100e6))}}, 1)
	if m.clock.Now() > 5*time.Second {
		t.Errorf("one round took %v", m.clock.Now())
	}
}

func TestATurnOfQueriesIsLongInItsCallsAlone(t *testing.T) {
	for name, c := range map[string]struct {
		pace calibrate.Pace
		want int
	}{
		"inputs":            {calibrate.Pace{Call: 20, Wall: 400}, 2_500},
		"arguments":         {calibrate.Pace{Call: 20, Wall: 400, Queries: true}, 50_000},
		"dear arguments":    {calibrate.Pace{Call: 20, Wall: 10e3, Queries: true}, 5_000},
		"slow queries":      {calibrate.Pace{Call: 4e6, Wall: 4e6, Queries: true}, 1},
		"a parallel search": {calibrate.Pace{Call: 1e6, Wall: 1e6, Queries: true, Parallel: true}, 10},
	} {
		if got := batchOf(c.pace); got != c.want {
			t.Errorf("%s: a turn has %d calls, want %d", name, got, c.want)
		}
	}
}
