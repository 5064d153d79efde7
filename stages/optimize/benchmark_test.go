package optimize_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/stages/optimize"
)

// ran runs a benchmark and returns how many trials it did not skip.
func ran(t *testing.T, b *optimize.Benchmark) (n int) {
	t.Helper()
	index := 0
	err := b.Run(t.Context(), optimize.Options{Jobs: 3, Progress: func(p optimize.Progress) {
		if index++; p.Index != index {
			t.Errorf("progress %d came as number %d", p.Index, index)
		}
		if !p.Skipped {
			n++
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestOnlyMissingTrialsRun(t *testing.T) {
	b := &optimize.Benchmark{Budget: optimize.Budget{Iter: 20}, Seeds: 2}
	climber := must(optimize.Builtin("hill-climbing", optimize.Params{"step": 0.3}))
	for i, step := range []struct {
		change      func()
		ran, traces int
	}{
		{func() { b.AddFunctions(line(identity)); b.AddOptimizers(random(), random()) }, 2, 2},
		{func() {}, 0, 2},
		{func() { b.AddOptimizers(climber, must(optimize.Builtin("hill-climbing", nil))) }, 4, 6},
		{func() { b.Seeds = 3 }, 3, 9},
		{func() { b.RemoveOptimizers(climber.Name, "unknown") }, 0, 6},
		{func() { b.AddOptimizers(climber) }, 3, 9},
		{func() { b.RemoveBuiltin("hill-climbing") }, 0, 3},
		{func() { b.Budget.Iter = 30 }, 3, 3},
		{func() { b.RemoveFunctions("line") }, 0, 0},
	} {
		step.change()
		if n, traces := ran(t, b), len(b.Traces(optimize.Filter{})); n != step.ran || traces != step.traces {
			t.Errorf("step %d ran %d trials and has %d traces, want %d and %d", i, n, traces, step.ran, step.traces)
		}
	}
}

func TestCatch(t *testing.T) {
	boom := errors.New("boom")
	for catch, want := range map[optimize.Catch]int{optimize.Raise: 1, optimize.Warn: 2, optimize.Skip: 2} {
		b := &optimize.Benchmark{Budget: optimize.Budget{Iter: 5}, Seeds: 2, Catch: catch}
		b.AddFunctions(line(identity))
		b.AddOptimizers(random(), optimize.Optimizer{Name: "bad", Minimize: func(*optimize.Problem) error { return boom }})
		err := b.Run(t.Context(), optimize.Options{Jobs: 2})
		if errors.Is(err, boom) != (catch == optimize.Raise) || len(b.Failures()) != want || len(b.Traces(optimize.Filter{})) != 2 {
			t.Errorf("catch %d: error %v, failures %v", catch, err, b.Failures())
		}
	}
}

func TestSaveAndLoad(t *testing.T) {
	halved := line(func(x []float64) float64 { return 1 / math.Max(0, x[0]) })
	b := &optimize.Benchmark{Budget: optimize.Budget{Iter: 50}, Seed: 7, KeepAll: true}
	b.AddFunctions(append(must(optimize.Functions("bbob/f3", 3, 2)), halved)...)
	b.AddOptimizers(must(optimize.Builtin("hill-climbing", optimize.Params{"step": 1})))
	ran(t, b)
	var file bytes.Buffer
	if err := b.Save(&file); err != nil {
		t.Fatal(err)
	}
	loaded, warning, err := optimize.Load(bytes.NewReader(file.Bytes()))
	if err != nil || warning != "" {
		t.Fatal(warning, err)
	}
	if diff := cmp.Diff(b.Traces(optimize.Filter{}), loaded.Traces(optimize.Filter{})); diff != "" || ran(t, loaded) != 0 {
		t.Errorf("the loaded traces differ, or ran again:\n%s", diff)
	}
	loaded.Seeds = 2
	if err := loaded.Run(t.Context(), optimize.Options{}); err == nil || !strings.Contains(err.Error(), `"line" has no Eval`) {
		t.Errorf("running a function without its code: %v", err)
	}
	if loaded.AddFunctions(halved); ran(t, loaded) != 1 {
		t.Error("adding the code did not run just its trial")
	}

	older := strings.Replace(file.String(), `"version":"`, `"version":"older `, 1)
	if _, warning, _ := optimize.Load(strings.NewReader(older)); !strings.Contains(warning, "older") {
		t.Errorf("warning for another version: %q", warning)
	}
	for _, bad := range []string{"", "{}", "[1]", file.String()[:200]} {
		if _, _, err := optimize.Load(strings.NewReader(bad)); err == nil {
			t.Errorf("Load(%q) gave no error", bad)
		}
	}
}

func TestSuites(t *testing.T) {
	for name, want := range map[string]int{"quick": 12, "bbob_standard": 24, "overhead_analysis": 6} {
		if got := len(must(optimize.FromSuite(name)).Functions()); got != want {
			t.Errorf("%s has %d functions, want %d", name, got, want)
		}
	}
}
