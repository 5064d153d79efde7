package race

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A machine has a simulated clock and three sorts of noise, as shares of a time.
type machine struct {
	now            float64 // nanoseconds
	random         *rand.Rand
	process, inner float64
	drift          float64 // a second
	calls          []*program
	stalls         float64 // the share of samples that are held up for 3 ms
	surveyed       bool
}

// A program is a simulated candidate.
type program struct {
	m                 *machine
	call, setup       float64
	offset            float64
	failAt            int // the sample that fails
	spoilsIn          int // the round, from 1, in which it changes its input
	samples           int
	round             int
	running           bool
	period, made      int // every period'th call of a process costs a burst more
	burst, cpu        float64
	busy              bool    // it says what it has used of the processor
	spread            float64 // if set, it is parallel, and takes half the time after so many nanoseconds of calls
	flushes           bool    // its bursts are a large allocation and a wait
	command, ruledOut bool
}

func (p *program) Open(round int, _ float64) (driver.Round, error) {
	p.m.now += 2e6 + p.setup
	p.made = 0
	p.round, p.running, p.offset = round, true, math.Exp(p.m.process*p.m.random.NormFloat64())
	return p, nil
}

func (p *program) Time(calls, lead int) (Sample, error) {
	if p.samples++; p.samples == p.failAt {
		return Sample{}, &result.Failure{Cause: result.Crashed}
	}
	m := p.m
	call := p.call * p.offset * math.Exp(m.inner*m.random.NormFloat64()) * (1 + m.drift*m.now/1e9)
	if p.spoilsIn == p.round+1 {
		call /= 100
	}
	if p.spread > 0 && float64(lead)*call >= p.spread {
		call /= 2
	}
	var extra float64
	if p.made += lead + calls; p.period > 0 {
		extra = p.burst * p.offset * float64(p.made/p.period-(p.made-calls)/p.period)
	}
	used := call*float64(calls) + extra
	if m.stalls > 0 && m.random.Float64() < m.stalls {
		extra += 3e6
	}
	m.now += call*float64(calls+lead) + extra + 20e3
	m.calls = append(m.calls, p)
	const clock = 30 // its cost and its resolution
	s := Sample{NS: clock * math.Ceil(1+(call*float64(calls)+extra)/clock), Calls: calls, Helped: p.spread > 0}
	if p.busy {
		s.Busy, s.CPU, s.Headroom = true, used, 4<<20
	}
	if p.flushes && used > p.burst/2 {
		s.Busy, s.CPU, s.Collections, s.Garbage = false, call*float64(calls), 1, 5<<20
	}
	return s, nil
}

func (p *program) Spoiled() (bool, error) {
	spoiled := p.spoilsIn == p.round+1
	if spoiled {
		p.spoilsIn = 0
	}
	return spoiled, nil
}

func (p *program) Read() (map[string]float64, error) {
	return map[string]float64{"cpu_time": p.cpu * p.offset, "allocs": 3, metric.Setup.Name: p.setup}, nil
}

func (p *program) Close() { p.running = false }

var rules = verdict.Rules{Alpha: 0.05, MinEffect: 0.1, MinDifference: 0.01}

func (m machine) race(t *testing.T, seed int, plan Plan, programs ...program) (Outcome, *machine) {
	t.Helper()
	m.random = rand.New(rand.NewPCG(uint64(seed), 7))
	plan.Seed, plan.Family = uint32(seed), max(plan.Family, len(programs)*(len(programs)-1)/2, 1)
	if plan.Rules == (verdict.Rules{}) {
		plan.Rules = rules
	}
	ready := 0
	field := Field{
		Now:   func() time.Duration { return time.Duration(m.now) },
		Ready: func(_, to int) error { ready = to; m.now += 1e9; return nil },
	}
	for i := range programs {
		p := &programs[i]
		p.m = &m
		e := Entrant{Driver: p, First: p.call, Estimate: p.call, Command: p.command, RuledOut: p.ruledOut}
		if m.surveyed {
			if err := e.Survey(field.Now); err != nil {
				t.Fatal(err)
			}
		}
		field.Entrants = append(field.Entrants, e)
	}
	out, err := Run(plan, field)
	if err != nil || ready < out.Rounds || slices.ContainsFunc(programs, func(p program) bool { return p.running }) {
		t.Fatalf("error %v, %d rounds of %d made ready, or a process left running", err, out.Rounds, ready)
	}
	return out, &m
}

// side returns an entrant's samples as a compare stage reads them.
func side(s Series) verdict.Side {
	return verdict.NewSide(metric.Time, &result.Series{Samples: s.Samples, Rounds: s.Rounds})
}

// faster returns -1 or 1 if the verdict is for the first or the second entrant.
func faster(out Outcome, a, b int) int {
	method := verdict.Method{Rules: rules, Design: result.Sequential, Correction: "bonferroni"}
	family := slices.Repeat([]verdict.Test{method.Test(side(out.Series[a]), side(out.Series[b]))}, len(out.Series)*(len(out.Series)-1)/2)
	method.Judge(family)
	return map[string]int{result.AFaster: -1, result.BFaster: 1}[family[0].Verdict]
}

func TestIdenticalCandidatesHaveNoWinner(t *testing.T) {
	for name, m := range map[string]machine{
		"a machine that slows steadily":        {inner: 0.01, drift: 0.5},
		"15% between processes, 1% within one": {process: 0.15, inner: 0.01},
		"a quiet machine":                      {process: 0.01, inner: 0.02},
	} {
		const studies = 1000
		wrong := 0
		for seed := range studies {
			if out, _ := m.race(t, seed, Plan{}, program{call: 10e6}, program{call: 10e6}); faster(out, 0, 1) != 0 {
				wrong++
			}
		}
		if t.Logf("%s: %d false winners", name, wrong); wrong > studies/100 {
			t.Errorf("%s: %d false winners in %d", name, wrong, studies)
		}
	}
}

func TestSmallDifferenceIsFound(t *testing.T) {
	m := machine{process: 0.01, inner: 0.03}
	for seed := range 100 {
		out, _ := m.race(t, seed, Plan{}, program{call: 1.03e6}, program{call: 1e6})
		if faster(out, 0, 1) != 1 || !out.Settled {
			t.Fatalf("seed %d: not found in %d rounds", seed, out.Rounds)
		}
	}
}

func TestOrderAndBystandersDoNotChangeTheRanking(t *testing.T) {
	m := machine{process: 0.02, inner: 0.03, drift: 0.1}
	a, b, other := program{call: 1e6}, program{call: 1.2e6}, program{call: 7e6}
	for seed := range 20 {
		plain, _ := m.race(t, seed, Plan{}, a, b)
		turned, _ := m.race(t, seed, Plan{}, b, a)
		joined, _ := m.race(t, seed, Plan{}, other, b, a)
		if faster(plain, 0, 1) != -1 || faster(turned, 0, 1) != 1 || faster(joined, 1, 2) != 1 {
			t.Fatalf("seed %d: the ranking changed", seed)
		}
	}
}

func TestObviousDifferenceStopsEarly(t *testing.T) {
	out, _ := machine{process: 0.03, inner: 0.05}.race(t, 1, Plan{}, program{call: 100e3}, program{call: 200e3})
	// Twelve short rounds, each of 16 ms of samples and the starts of two processes.
	if out.Rounds > 12 || out.Spent > 12*24*time.Millisecond || !out.Settled {
		t.Errorf("%d rounds in %v", out.Rounds, out.Spent)
	}
}

func TestSlowCandidateLeavesTheBudgetToTheCloseRace(t *testing.T) {
	m, plan := machine{process: 0.1, inner: 0.02}, Plan{Budget: new(2 * time.Second)}
	alone, _ := m.race(t, 1, plan, program{call: 1e6}, program{call: 1e6})
	beside, _ := m.race(t, 1, plan, program{call: 1e6}, program{call: 1e6}, program{call: 100e6})
	if got, want := len(beside.Series[0].Samples), len(alone.Series[0].Samples); got < want*9/10 {
		t.Errorf("%d samples beside the slow one, %d alone", got, want)
	}
	if slow := len(beside.Series[2].Samples); slow > 15 {
		t.Errorf("the slow one took %d samples", slow)
	}
}

func TestCloseRaceEndsWithinItsBudget(t *testing.T) {
	for budget := time.Second; budget < 5*time.Second; budget += 130 * time.Millisecond {
		out, _ := machine{process: 0.05, inner: 0.02}.race(t, 1, Plan{Budget: &budget}, program{call: 5e6}, program{call: 5e6})
		if out.Spent > budget || !out.Settled && out.Spent < budget*3/4 {
			t.Errorf("spent %v of %v", out.Spent, budget)
		}
	}
}

func TestNanosecondBodyWithCostlySetup(t *testing.T) {
	out, _ := machine{}.race(t, 1, Plan{}, program{call: 1, setup: 1e6}, program{call: 2, setup: 1e6})
	for i, l := range out.Series {
		if got := stats.Median(l.Samples); math.Abs(got-float64(i+1)) > 0.01 || l.Setups[0] != 1e6 {
			t.Errorf("a call of %d ns read %v, its set-up %v", i+1, got, l.Setups[0])
		}
	}
	if out.Spent > time.Second {
		t.Errorf("took %v", out.Spent)
	}
}

func TestSlowCallsAndTheBudget(t *testing.T) {
	slow := []program{{call: 3e9}, {call: 4e9}}
	out, _ := machine{}.race(t, 1, Plan{Budget: new(time.Second)}, slices.Clone(slow)...)
	if out.Rounds != 1 || out.Settled || math.Abs(out.Series[0].Samples[0]-3e9) > 100 || out.Spent > 8*time.Second {
		t.Errorf("under a budget: %+v", out)
	}
	out, _ = machine{}.race(t, 1, Plan{}, slow...)
	if want := stats.FewestRounds(rules.Alpha, true); out.Rounds != want || faster(out, 0, 1) != -1 {
		t.Errorf("with no budget set: %d rounds, want the %d that can decide", out.Rounds, want)
	}
}

func TestFixedRepetitionsAreSpreadAndBalanced(t *testing.T) {
	plan := Plan{Repetitions: new(51), Rounds: 20, Warmup: new(0)}
	out, m := machine{inner: 0.01}.race(t, 1, plan, program{call: 1e6}, program{call: 2e6}, program{call: 50e6})
	for _, l := range out.Series {
		if len(l.Samples) != 51 || len(slices.Compact(slices.Clone(l.Rounds))) != 20 {
			t.Errorf("%d samples in %d rounds", len(l.Samples), len(slices.Compact(slices.Clone(l.Rounds))))
		}
	}
	first := map[*program]int{}
	for turn := range slices.Chunk(m.calls, 3) {
		first[turn[0]]++
	}
	for _, n := range first {
		if n != 17 {
			t.Errorf("first %d times of 51", n)
		}
	}
}

func TestFailureGivesNoTimeAndTheRestGoOn(t *testing.T) {
	out, _ := machine{inner: 0.01}.race(t, 1, Plan{}, program{call: 1e6, failAt: 30}, program{call: 2e6}, program{call: 4e6})
	if l := out.Series[0]; l.Failure == nil || len(l.Samples) > 0 || faster(out, 1, 2) != -1 {
		t.Errorf("%+v", out)
	}
}

func TestRoundWithASpoiledInputIsRunAgain(t *testing.T) {
	out, _ := machine{}.race(t, 1, Plan{Repetitions: new(8), Rounds: 4}, program{call: 1e6, spoilsIn: 3}, program{call: 1e6})
	if l := out.Series[0]; len(l.Samples) != 8 || slices.Min(l.Samples) < 1e6 {
		t.Errorf("samples %v", l.Samples)
	}
}

// stalled is a runner whose samples take an hour, or time out, while the run is paused.
type stalled struct {
	program
	paused *bool
	fails  bool
}

func (s *stalled) Open(round int, phase float64) (driver.Round, error) {
	_, err := s.program.Open(round, phase)
	return s, err
}

func (s *stalled) Time(calls, lead int) (Sample, error) {
	if !*s.paused {
		return s.program.Time(calls, lead)
	}
	s.m.now += float64(time.Hour)
	if s.fails {
		return Sample{}, &result.Failure{Cause: result.TimedOut}
	}
	return Sample{NS: float64(time.Hour), Calls: 1}, nil
}

func TestARoundThatAPauseTouchedLeavesNothing(t *testing.T) {
	m, paused := &machine{random: rand.New(rand.NewPCG(1, 7))}, false
	field := Field{
		Now: func() time.Duration { return time.Duration(m.now) }, Ready: func(int, int) error { return nil },
		Unpaused: func(do func() error) error {
			paused = true
			_ = do()
			paused = false
			return do()
		},
	}
	for _, fails := range []bool{false, true} {
		field.Entrants = append(field.Entrants, Entrant{Driver: &stalled{program{m: m, call: 1e6}, &paused, fails}, First: 1e6, Estimate: 1e6})
	}
	out, err := Run(Plan{Repetitions: new(8), Rounds: 4, Rules: rules, Family: 1}, field)
	if err != nil || out.Spent > time.Minute {
		t.Fatalf("spent %v, error %v", out.Spent, err)
	}
	for _, s := range out.Series {
		if s.Failure != nil || len(s.Samples) != 8 || slices.Max(s.Samples) > 1e7 || len(s.Readings["allocs"].Values) != 4 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestOneThatCannotBeChosenStopsOnceItCanBeShown(t *testing.T) {
	m, slow := machine{process: 0.02}, program{call: 100e6, ruledOut: true}
	out, _ := m.race(t, 1, Plan{}, program{call: 1e6}, program{call: 2e6}, slow)
	if s := out.Series[2]; !s.Stopped || len(s.Samples) != 7 || faster(out, 0, 1) != -1 {
		t.Errorf("%d samples of the slow one, in %d rounds", len(s.Samples), out.Rounds)
	}
	if out, _ = m.race(t, 1, Plan{}, program{call: 1e6}, slow); out.Rounds != aloneRounds {
		t.Errorf("the only eligible one has %d rounds", out.Rounds)
	}
	if out, _ = m.race(t, 1, Plan{}, program{call: 200e3}, program{call: 100e3, ruledOut: true}); out.Series[1].Stopped || faster(out, 0, 1) != 1 {
		t.Error("a cheap one has no verdict")
	}
}

func TestBriefRaceIsCutOnlyIfAFullOneWouldGoFurther(t *testing.T) {
	m := machine{process: 0.1, inner: 0.01}
	for call, wantCut := range map[float64]bool{1e6: true, 50e6: true, 400e6: false} {
		brief, _ := m.race(t, 1, Plan{Family: 90, Brief: 15}, program{call: call}, program{call: call})
		full, _ := m.race(t, 1, Plan{Family: 90}, program{call: call}, program{call: call})
		if brief.Cut != wantCut || brief.Cut != (brief.Rounds < full.Rounds) {
			t.Errorf("calls of %v ns: cut %v after %d rounds, where a full race takes %d", call, brief.Cut, brief.Rounds, full.Rounds)
		}
	}
}

func TestClearRaceOfMillisecondsLeavesARecordFineEnoughToCheck(t *testing.T) {
	for call, want := range map[float64]int{2e6: 3, 3e6: 2, 20e6: 1} {
		out, _ := machine{process: 0.01, inner: 0.01}.race(t, 1, Plan{}, program{call: call, command: true}, program{call: 2 * call, command: true})
		if got := len(out.Series[0].Samples); got != want*out.Rounds {
			t.Errorf("calls of %v ns: %d samples in %d rounds, want %d a round", call, got, out.Rounds, want)
		}
	}
}

func TestCommandsTakeManyShortRounds(t *testing.T) {
	const studies = 100
	m, soon, wrong := machine{process: 0.05}, 0, 0
	for seed := range studies {
		out, _ := m.race(t, seed, Plan{}, program{call: 3e6, command: true}, program{call: 3.09e6, command: true})
		if faster(out, 0, 1) == -1 && out.Spent < 2*time.Second {
			soon++
		}
		if out, _ = m.race(t, seed, Plan{}, program{call: 3e6, command: true}, program{call: 3e6, command: true}); faster(out, 0, 1) != 0 {
			wrong++
		}
	}
	if soon < 80 || wrong > 1 {
		t.Errorf("of %d, %d found 3%% within 2 s, and %d had a false winner", studies, soon, wrong)
	}
}
