package timings_test

import (
	"testing"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
)

func TestCurvesNeverPoolAnotherAxis(t *testing.T) {
	study := &result.Timings{Names: []string{"a"}}
	for _, size := range []int{10, 100, 1000} {
		for _, threads := range []float64{4, 1} {
			axes := result.NewAxes(result.Value{Axis: "threads", Text: result.Cell(&threads), Bare: true})
			study.Series = append(study.Series, result.Series{
				Candidate: "a", Case: result.Case{Size: size, Axes: axes}, Status: result.OK, Median: new(float64(size) / threads),
			})
		}
	}
	if axis := timings.DefaultAxis(study); axis != result.SizeAxis {
		t.Errorf("the default axis is %s, though size varies", axis)
	}
	bySize, byThreads := timings.Curves(study, result.SizeAxis), timings.Curves(study, "threads")
	if len(bySize) != 2 || len(byThreads) != 3 {
		t.Fatalf("%d sweeps by size and %d by threads; want 2 and 3", len(bySize), len(byThreads))
	}
	if c := bySize[0][0]; c.Shared() != "threads = 4" || len(c.Series) != 3 || c.Series[2].Time != 250 {
		t.Errorf("the first curve by size is %+v", c)
	}
	if c := byThreads[1][0]; c.Shared() != "n = 100" || len(c.Series) != 2 || c.Series[0].X != 1 || c.Series[1].Time != 25 {
		t.Errorf("the second curve by threads is %+v", c)
	}
}
