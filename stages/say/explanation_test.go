package say

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestCause(t *testing.T) {
	normalize := result.Place{Name: "normalize", File: "sku.go", Line: 41}
	located := func(p result.Place, ns, share float64, allocates *result.AllocationDifference) result.Explanation {
		cause := &result.TimeDifference{Place: p, Difference: ns}
		return result.Explanation{A: "old", B: "new", Finding: result.InOnePlace, Cause: cause, Share: share, CauseAllocates: allocates}
	}
	more := &result.AllocationDifference{Difference: 64, AObjects: 1, BObjects: 5}
	for want, e := range map[string]result.Explanation{
		"82% of the difference is in normalize, sku.go:41, which allocates 4 more objects a call.": located(normalize, 50, 0.82, more),
		"82% of the difference is in normalize, sku.go:41.":                                        located(normalize, -50, 0.82, more),
		"The largest difference is in normalize, sku.go:41, which takes 50 ns more in old.":        located(normalize, -50, 3, nil),
		"All of the difference is in the garbage collector.":                                       located(result.Place{Name: "garbage collector", Kind: result.Collector}, 50, 1.02, nil),
		"No function differs by more than noise.":                                                  {Finding: result.NoDifference},
	} {
		if got := Cause(e); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
