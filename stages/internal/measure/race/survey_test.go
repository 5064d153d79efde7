package race

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/stats"
)

// periodic costs twice its usual call on average.
func periodic(call float64, period int) program {
	return program{call: call, period: period, burst: call * float64(period)}
}

func TestPeriodicCostIsCounted(t *testing.T) {
	m := machine{process: 0.01, inner: 0.02, surveyed: true}
	for _, p := range []program{periodic(10e3, 64), periodic(200e3, 64), periodic(2e3, 1000), periodic(500, 10_000), periodic(20, 10_000)} {
		for _, plan := range []Plan{{}, {Repetitions: new(30), Rounds: 10}, {Repetitions: new(12), Rounds: 12, Warmup: new(0)}} {
			out, _ := m.race(t, 1, plan, program{call: 1.5 * p.call}, p)
			got := stats.Mean(out.Series[1].Samples)
			if faster(out, 0, 1) != -1 || math.Abs(got/(2*p.call)-1) > 0.05 || out.Series[0].Batch != out.Series[1].Batch {
				t.Errorf("period %d, %+v: %.0f ns, want %.0f, in batches of %d and %d", p.period, plan, got, 2*p.call, out.Series[0].Batch, out.Series[1].Batch)
			}
		}
	}
}

func TestIdenticalPeriodicCandidatesHaveNoWinner(t *testing.T) {
	const studies = 300
	m, wrong := machine{process: 0.05, inner: 0.02, stalls: 0.01, surveyed: true}, 0
	for seed := range studies {
		if out, _ := m.race(t, seed, Plan{}, periodic(10e3, 64), periodic(10e3, 64)); faster(out, 0, 1) != 0 {
			wrong++
		}
	}
	if wrong > studies*5/100 {
		t.Errorf("%d false winners in %d", wrong, studies)
	}
}

func TestStallsOfTheMachineLengthenNoRound(t *testing.T) {
	m, long := machine{inner: 0.05, stalls: 0.01, surveyed: true}, 0
	for seed := range 100 {
		if out, _ := m.race(t, seed, Plan{}, program{call: 100e3}); out.Series[0].Batch > 1 {
			long++
		}
	}
	if long > 5 {
		t.Errorf("%d of 100 steady functions got long rounds", long)
	}
}

func TestPeriodBeyondTheBudgetIsNoted(t *testing.T) {
	out, _ := machine{surveyed: true}.race(t, 1, Plan{Budget: new(100 * time.Millisecond)}, program{call: 15e3}, periodic(10e3, 1000))
	if steady, got := out.Series[0].Uncovered, out.Series[1].Uncovered; steady != 0 || got != 1000 {
		t.Errorf("uncovered periods %d and %d", steady, got)
	}
}

func TestSamplingSatisfiesEveryReader(t *testing.T) {
	rounds := func(plan Plan) int {
		out, _ := machine{process: 0.02}.race(t, 1, plan, program{call: 1e6, cpu: 1e6}, program{call: 2e6, cpu: 1e6})
		return out.Rounds
	}
	plain := rounds(Plan{})
	if got := rounds(Plan{Further: []verdict.Rules{{Alpha: 1e-6}}}); got <= plain {
		t.Errorf("%d rounds for a stricter alpha, %d without", got, plain)
	}
	if got := rounds(Plan{Objectives: []string{"cpu_time"}}); got <= plain {
		t.Errorf("%d rounds for a close objective, %d without", got, plain)
	}
	if got := rounds(Plan{Objectives: []string{"allocs", "peak_rss", "time"}}); got != plain {
		t.Errorf("%d rounds for objectives that are exact or not sampled, %d without", got, plain)
	}
}

func TestInterruptionsAreExcusedForAllOrNone(t *testing.T) {
	m := machine{inner: 0.01, stalls: 0.1, surveyed: true}
	for name, c := range map[string]struct {
		rival program
		want  float64 // the first candidate's mean
	}{
		"both compute":       {program{call: 1e6, busy: true}, 1e6},
		"the rival waits":    {program{call: 1e6}, 1.3e6},
		"its calls are long": {program{call: 5e6, busy: true}, 1.3e6},
	} {
		out, _ := m.race(t, 1, Plan{Repetitions: new(2000), Rounds: 20}, program{call: 1e6, busy: true}, c.rival)
		if got := stats.Mean(out.Series[0].Samples); math.Abs(got/c.want-1) > 0.05 {
			t.Errorf("%s: %.0f ns, want %.0f", name, got, c.want)
		}
	}
}

func TestExcusingHidesNoDearCall(t *testing.T) {
	// The stretch is too short for this period, and every sample is interrupted.
	m, dear := machine{stalls: 1, surveyed: true}, program{call: 1e6, busy: true, period: 200, burst: 100e6}
	out, _ := m.race(t, 1, Plan{Repetitions: new(200), Rounds: 1}, dear)
	if got := slices.Max(out.Series[0].Samples); got < 100e6 {
		t.Errorf("the slowest sample took %.0f ns", got)
	}
}

func TestCollectionsOfCopiesAreNoBursts(t *testing.T) {
	for garbage, want := range map[float64]float64{0: 0, 1000: 0, 8e6: 500, 10 << 20: 400} {
		s := stretch{calls: 1000, collections: 2, garbage: garbage, batches: []Sample{{Calls: 1000, Headroom: 4 << 20}}}
		if got := s.collectionPeriod(); got != want {
			t.Errorf("with %v bytes of its own, it collects every %v calls", garbage, got)
		}
	}
}

func TestSpinningUntilATimeKeepsItsLength(t *testing.T) {
	spin := func(cpu float64) []Sample { return []Sample{{NS: 1e6, CPU: cpu, Calls: 1, Busy: true}} }
	p := turn{pace: pace{excused: true}, samples: [][]Sample{spin(1e6), spin(0.4e6), {{NS: 5e6, CPU: 0.2e6, Calls: 1, Busy: true}}}}
	if got := p.times(false); !slices.Equal(got, []float64{1e6, 1e6, 1e6}) {
		t.Errorf("got %v", got)
	}
}

func TestAWaitBesideACollectionCounts(t *testing.T) {
	m := machine{inner: 0.02, surveyed: true}
	for _, period := range []int{5, 20, 64} {
		flushing := program{call: 100e3, busy: true, flushes: true, period: period, burst: 500e3 * float64(period)}
		if out, _ := m.race(t, 1, Plan{}, program{call: 400e3, busy: true}, flushing); faster(out, 0, 1) != -1 {
			t.Errorf("a flush every %d calls: %.0f ns, want 600,000", period, stats.Mean(out.Series[1].Samples))
		}
	}
}

func TestParallelCodeGetsTimeToSpread(t *testing.T) {
	out, _ := machine{inner: 0.01, surveyed: true}.race(t, 1, Plan{}, program{call: 300e3}, program{call: 330e3, spread: 4e6})
	if faster(out, 0, 1) != 1 {
		t.Errorf("it reads %.0f ns, want 165,000", stats.Mean(out.Series[1].Samples))
	}
}
