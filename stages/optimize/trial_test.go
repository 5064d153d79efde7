package optimize_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/stages/optimize"
)

func line(eval func(x []float64) float64) optimize.Function {
	return optimize.Function{Name: "line", Lower: []float64{-1}, Upper: []float64{1}, Eval: eval}
}

func identity(x []float64) float64 { return x[0] }

func own(minimize func(p *optimize.Problem)) optimize.Optimizer {
	return optimize.Optimizer{Name: "own", Minimize: func(p *optimize.Problem) error { minimize(p); return nil }}
}

func random() optimize.Optimizer { return must(optimize.Builtin("random-search", nil)) }

func TestBuiltinsRepeatStayInBoundsAndSpendTheBudget(t *testing.T) {
	for _, name := range optimize.BuiltinNames() {
		for _, f := range []optimize.Function{must(optimize.Functions("eggholder", 2, 1))[0], line(identity), line(func([]float64) float64 { return 1 })} {
			points := func(seed int64) (all []float64) {
				trial := optimize.Trial{Function: f, Optimizer: must(optimize.Builtin(name, nil)), Seed: seed, Budget: optimize.Budget{Iter: 3000}, KeepAll: true, Unit: 1000}
				for _, r := range must(trial.Run(t.Context())).Records {
					all = append(all, r.Point...)
				}
				return all
			}
			first := points(1)
			if len(first) != 3000*len(f.Lower) || slices.Min(first) < f.Lower[0] || slices.Max(first) > f.Upper[0] {
				t.Errorf("%s on %s: %d coordinates from %v to %v", name, f.Name, len(first), slices.Min(first), slices.Max(first))
			}
			if !slices.Equal(first, points(1)) || slices.Equal(first, points(2)) {
				t.Errorf("%s on %s: the points do not follow from the seed", name, f.Name)
			}
		}
	}
}

func TestBuiltinsSolveWhatTheyAreKnownTo(t *testing.T) {
	for _, c := range []struct {
		optimizer, function string
		within              float64
	}{
		{"hill-climbing", "bbob/f1", 1e-8}, {"simulated-annealing", "bbob/f1", 1e-3}, {"differential-evolution", "bbob/f2", 1e-6},
		{"nelder-mead", "bbob/f8", 1e-8}, {"cma-es", "bbob/f1", 1e-8}, {"cma-es", "bbob/f10", 1e-8},
	} {
		f := must(optimize.Functions(c.function, 5, 1))[0]
		trace := must(optimize.Trial{Function: f, Optimizer: must(optimize.Builtin(c.optimizer, nil)), Budget: optimize.Budget{Iter: 10000}, Unit: 1000}.Run(t.Context()))
		if gap := trace.Best - *f.Optimum; gap > c.within {
			t.Errorf("%s ends %v above the optimum of %s", c.optimizer, gap, f.Name)
		}
	}
}

func TestBuiltinsGetPastInfeasiblePoints(t *testing.T) {
	f := must(optimize.Functions("sphere", 2, 1))[0]
	sphere := f.Eval
	f.Eval = func(x []float64) float64 {
		if x[0] > 1 || x[1] > 1 {
			return math.Inf(1)
		}
		return sphere(x)
	}
	for _, name := range optimize.BuiltinNames() {
		trace, err := optimize.Trial{Function: f, Optimizer: must(optimize.Builtin(name, nil)), Budget: optimize.Budget{Iter: 3000}, Unit: 1000}.Run(t.Context())
		if err != nil || trace.Best > 0.1 {
			t.Errorf("%s: %+v, %v", name, trace, err)
		}
	}
}

func TestTheBudgetHoldsAgainstRecoverAndGoroutines(t *testing.T) {
	var calls atomic.Int64
	var workers sync.WaitGroup
	greedy := own(func(p *optimize.Problem) {
		for range 4 {
			workers.Go(func() {
				for {
					func() {
						defer func() { _ = recover() }()
						p.Eval([]float64{0})
					}()
				}
			})
		}
		workers.Wait()
	})
	counted := line(func([]float64) float64 { return float64(calls.Add(1)) })
	trace := must(optimize.Trial{Function: counted, Optimizer: greedy, Budget: optimize.Budget{Iter: 100}, Unit: 1}.Run(t.Context()))
	if trace.Evaluations != 100 || calls.Load() != 100 {
		t.Errorf("%d evaluations recorded and %d made, want 100", trace.Evaluations, calls.Load())
	}
}

func TestCostsAreChargedToWhoSpentThem(t *testing.T) {
	var now time.Duration
	n := 0.0
	trace := must(optimize.Trial{
		Function: line(func([]float64) float64 { now += 30; n--; return n }),
		Optimizer: own(func(p *optimize.Problem) {
			for {
				now += 10
				p.Eval([]float64{0})
			}
		}),
		Budget: optimize.Budget{CU: 41}, Unit: 10, Clock: func() time.Duration { return now },
	}.Run(t.Context()))
	// The first evaluation ends at 3 CU and each later one 4 CU on; the 11th would end at 43.
	if trace.Evaluations != 10 || trace.Best != -10 || trace.EvalCost != 30 || trace.OverheadCost != 9 || trace.OverheadShare() != 9.0/39 {
		t.Errorf("totals: %+v", trace)
	}
	for cost, want := range map[float64]float64{2.9: 0, 3: -1, 6.9: -1, 7: -2, 1000: -10} {
		if got, ok := trace.BestAtCost(cost); got != want || ok != (want != 0) {
			t.Errorf("BestAtCost(%v) = %v, %v; want %v", cost, got, ok, want)
		}
	}
}

func TestASparseTraceGivesTheBestScoreExactly(t *testing.T) {
	trial := optimize.Trial{Function: line(identity), Optimizer: random(), Budget: optimize.Budget{Iter: 20000}, Unit: 1}
	sparse := must(trial.Run(t.Context()))
	trial.KeepAll = true
	if last := sparse.Records[len(sparse.Records)-1]; len(sparse.Records) > 100 || last.Iter != 20000 {
		t.Errorf("%d records, the last of evaluation %d", len(sparse.Records), last.Iter)
	}
	for _, r := range must(trial.Run(t.Context())).Records {
		if got, _ := sparse.BestAtIter(r.Iter); got != r.Best {
			t.Fatalf("BestAtIter(%d) = %v, want %v", r.Iter, got, r.Best)
		}
	}
}

func TestFailuresAreErrors(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	point := func(x ...float64) optimize.Optimizer { return own(func(p *optimize.Problem) { p.Eval(x) }) }
	for want, trial := range map[string]optimize.Trial{
		"function panicked: boom":    {Function: line(func([]float64) float64 { panic("boom") }), Optimizer: must(optimize.Builtin("cma-es", nil))},
		"optimizer panicked: boom":   {Function: line(identity), Optimizer: own(func(*optimize.Problem) { panic("boom") })},
		"function hung":              {Function: line(func([]float64) float64 { <-release; return 0 }), Optimizer: random(), Timeout: 30 * time.Millisecond},
		"optimizer hung":             {Function: line(identity), Optimizer: own(func(*optimize.Problem) { <-release }), Timeout: 30 * time.Millisecond},
		"function gave NaN":          {Function: line(func([]float64) float64 { return math.NaN() }), Optimizer: random()},
		"function gave -Inf":         {Function: line(func([]float64) float64 { return math.Inf(-1) }), Optimizer: random()},
		"no finite score":            {Function: line(func([]float64) float64 { return math.Inf(1) }), Optimizer: random()},
		"point with NaN":             {Function: line(identity), Optimizer: point(math.NaN())},
		"point of 2 coordinates":     {Function: line(identity), Optimizer: point(0, 0)},
		"without evaluating":         {Function: line(identity), Optimizer: own(func(*optimize.Problem) {})},
		"ended its goroutine":        {Function: line(identity), Optimizer: own(func(*optimize.Problem) { runtime.Goexit() })},
		"a lower and an upper bound": {Function: optimize.Function{Eval: identity}, Optimizer: random()},
	} {
		trial.Budget, trial.Unit = optimize.Budget{Iter: 10}, 1
		_, err := trial.Run(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, optimize.ErrHang) != strings.HasSuffix(want, "hung") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingEndsATrial(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := line(func([]float64) float64 { cancel(); return 0 })
	if _, err := (optimize.Trial{Function: f, Optimizer: random(), Budget: optimize.Budget{Iter: math.MaxInt}}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkRecording compares what Problem.Eval adds to an evaluation with
// reading the clock twice. The target for x-clock is at most 1.5. x-monotonic
// has the cheaper reading that time.Since makes as its peer.
func BenchmarkRecording(b *testing.B) {
	f := must(optimize.Functions("sphere", 2, 1))[0]
	x, began := []float64{1, 2}, time.Now()
	timed := func(call func()) float64 {
		start := time.Now()
		for range b.N {
			call()
		}
		return float64(time.Since(start)) / float64(b.N)
	}
	empty := timed(func() {})
	bare := timed(func() { f.Eval(x) })
	clock := timed(func() { _, _ = time.Now(), time.Now() }) - empty
	monotonic := timed(func() { _, _ = time.Since(began), time.Since(began) }) - empty
	var recorded float64
	must(optimize.Trial{Function: f, Budget: optimize.Budget{Iter: math.MaxInt}, Unit: 1000, Optimizer: own(func(p *optimize.Problem) {
		recorded = timed(func() { p.Eval(x) })
	})}.Run(b.Context()))
	b.ReportMetric(recorded-bare, "ns/op")
	b.ReportMetric((recorded-bare)/clock, "x-clock")
	b.ReportMetric((recorded-bare)/monotonic, "x-monotonic")
}
