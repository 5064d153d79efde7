package bbob_test

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/assay/assay/stages/optimize/bbob"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-8*max(1, math.Abs(want)) }

func TestValuesAreCOCOs(t *testing.T) {
	data, err := os.ReadFile("../../../../shared/data/bbob/values.json")
	if err != nil && os.Getenv("ASSAY_TEST_REQUIRE") != "1" {
		t.Skipf("no reference values: %v", err)
	}
	var file struct {
		Cases []struct {
			Function, Instance, Dim int
			X                       []float64
			F                       float64
		}
	}
	if bad := json.Unmarshal(data, &file); bad != nil || len(file.Cases) == 0 {
		t.Fatalf("no reference values: %v, %v", err, bad)
	}
	for _, c := range file.Cases {
		p, err := bbob.New(c.Function, c.Instance, c.Dim)
		if err != nil {
			t.Fatal(err)
		}
		x := slices.Clone(c.X)
		if got := p.Eval(x); !near(got, c.F) || !slices.Equal(x, c.X) {
			t.Errorf("f%d, instance %d at %v = %v, want %v; the point is now %v", c.Function, c.Instance, c.X, got, c.F, x)
		}
	}
}

func TestSolutionHasTheOptimum(t *testing.T) {
	for function := 1; function <= bbob.Functions; function++ {
		for _, dim := range []int{2, 3, 10, 40, 80} {
			p, err := bbob.New(function, 71, dim)
			if err != nil {
				t.Fatal(err)
			}
			if got := p.Eval(p.Solution()); !near(got, p.Optimum()) {
				t.Errorf("f%d in %d dimensions: %v at the solution, want %v", function, dim, got, p.Optimum())
			}
		}
	}
}

func TestNewRefusesWhatTheSuiteLacks(t *testing.T) {
	for _, a := range [][3]int{{0, 1, 2}, {25, 1, 2}, {1, 0, 2}, {1, 1 << 30, 2}, {1, 1, 1}, {1, 1, 1 << 30}} {
		if _, err := bbob.New(a[0], a[1], a[2]); err == nil {
			t.Errorf("New%v gave no error", a)
		}
	}
}

func Example() {
	sphere, err := bbob.New(1, 1, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f at the origin, %.2f at %.4f\n", sphere.Eval([]float64{0, 0}), sphere.Optimum(), sphere.Solution())
	// Output: 80.8821 at the origin, 79.48 at [0.2528 -1.1568]
}
