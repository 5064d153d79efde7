package optimize_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"

	"github.com/assay/assay/stages/optimize"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// A benchmark runs only the trials that it lacks.
func Example() {
	b := &optimize.Benchmark{Budget: optimize.Budget{Iter: 500}}
	b.AddFunctions(must(optimize.Functions("himmelblau", 2, 1))...)
	b.AddOptimizers(must(optimize.Builtin("nelder-mead", nil)))
	if err := b.Run(context.Background(), optimize.Options{}); err != nil {
		log.Fatal(err)
	}

	b.AddOptimizers(must(optimize.Builtin("hill-climbing", optimize.Params{"step": 0.2})))
	err := b.Run(context.Background(), optimize.Options{Jobs: 2, Progress: func(p optimize.Progress) {
		fmt.Printf("%d/%d %s on %s, skipped: %v\n", p.Index, p.Total, p.Optimizer, p.Function, p.Skipped)
	}})
	if err != nil {
		log.Fatal(err)
	}

	b.RemoveBuiltin("hill-climbing")
	for _, t := range b.Traces(optimize.Filter{}) {
		fmt.Printf("%s reached %.6f in %d evaluations\n", t.Optimizer, t.Best, t.Evaluations)
	}
	// Output:
	// 1/2 nelder-mead on himmelblau/2d, skipped: true
	// 2/2 hill-climbing(step=0.2) on himmelblau/2d, skipped: false
	// nelder-mead reached 0.000000 in 500 evaluations
}

// An optimizer of your own need not stop: the budget stops it.
func ExampleTrial() {
	vee := optimize.Function{
		Name: "vee", Lower: []float64{0}, Upper: []float64{100},
		Eval: func(x []float64) float64 { return math.Abs(x[0] - 30) },
	}
	sweep := optimize.Optimizer{Name: "sweep", Minimize: func(p *optimize.Problem) error {
		for x := p.Lower[0]; ; x++ {
			p.Eval([]float64{x})
		}
	}}
	trace := must(optimize.Trial{Function: vee, Optimizer: sweep, Budget: optimize.Budget{Iter: 50}}.Run(context.Background()))

	early, _ := trace.BestAtIter(10)
	late, _ := trace.BestAtCost(math.Inf(1))
	fmt.Println(trace.Evaluations, early, late, trace.OverheadShare() <= 1)
	// Output: 50 21 0 true
}

func ExampleFromSuite() {
	b := must(optimize.FromSuite("quick"))
	b.Budget = optimize.Budget{Iter: 100} // in place of the suite's 5,000 CU
	b.RemoveFunctions("eggholder/2d")
	b.AddOptimizers(must(optimize.Builtin("random-search", nil)))
	if err := b.Run(context.Background(), optimize.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(b.Functions()), "functions,", len(b.Traces(optimize.Filter{})), "traces")
	// Output: 11 functions, 22 traces
}

func ExampleLoad() {
	b := &optimize.Benchmark{Budget: optimize.Budget{Iter: 100}, Seeds: 2}
	b.AddFunctions(must(optimize.Functions("bbob/f7", 5, 1))...)
	b.AddOptimizers(must(optimize.Builtin("cma-es", nil)))
	if err := b.Run(context.Background(), optimize.Options{}); err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := b.Save(&file); err != nil {
		log.Fatal(err)
	}

	loaded, warning, err := optimize.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	if warning != "" {
		log.Print(warning)
	}
	for _, t := range loaded.Traces(optimize.Filter{Seeds: []int64{1}}) {
		fmt.Println(t.Function, t.Optimizer, t.Seed)
	}
	// Output: bbob/f7/5d/i1 cma-es 1
}
