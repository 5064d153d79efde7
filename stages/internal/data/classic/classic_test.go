package classic

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestOptimaAreThePublishedOnes(t *testing.T) {
	solutions := map[string][2]float64{ // the rest lie at the origin
		"beale": {3, 0.5}, "booth": {1, 3}, "branin": {math.Pi, 2.275}, "bukin-n6": {-10, 1},
		"cross-in-tray": {1.3494066, 1.3494066}, "easom": {math.Pi, math.Pi}, "eggholder": {512, 404.231805},
		"goldstein-price": {0, -1}, "himmelblau": {3, 2}, "holder-table": {8.0550235, 9.66459}, "levi-n13": {1, 1},
		"mccormick": {-0.5471976, -1.5471976}, "rosenbrock": {1, 1}, "schwefel": {420.968746, 420.968746},
		"six-hump-camel": {0.089842, -0.7126564}, "styblinski-tang": {-2.903534, -2.903534},
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, f := range All() {
		at := solutions[f.Name]
		if got := f.Eval(at[:]); math.Abs(got-f.Optimum(2)) > 1e-10 {
			t.Errorf("%s%v = %v, want %v", f.Name, at, got, f.Optimum(2))
		}
		for range 20000 {
			for i := range at {
				b := f.Bounds[i%len(f.Bounds)]
				at[i] = b[0] + r.Float64()*(b[1]-b[0])
			}
			if got := f.Eval(at[:]); got < f.Optimum(2) {
				t.Fatalf("%s%v = %v, below its optimum", f.Name, at, got)
			}
		}
	}
}
