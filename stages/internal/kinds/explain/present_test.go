package explain

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestAllocationsExplainOnlyARise(t *testing.T) {
	for _, c := range []struct {
		name  string
		row   result.AllocationDifference
		shown bool
	}{
		{"more bytes", result.AllocationDifference{Difference: 128, Significant: true}, true},
		{"the same bytes in more objects", result.AllocationDifference{AObjects: 1, BObjects: 4}, true},
		{"fewer bytes", result.AllocationDifference{Difference: -128, Significant: true}, false},
		{"noise", result.AllocationDifference{Difference: 3}, false},
	} {
		table := BriefAllocations(result.Explanation{A: "a", B: "b", Allocations: []result.AllocationDifference{c.row}})
		if shown := table != nil; shown != c.shown {
			t.Errorf("%s: shown is %v", c.name, shown)
		}
	}
}
