package scaling

import (
	"math"
	"slices"
	"testing"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
)

func TestNoSteepModelsBesideAFlatExponent(t *testing.T) {
	for want, times := range map[string][3]float64{
		"a fixed cost from growth": {100, 90, 370},
		"n^2 from n^3":             {1, 22, 480},
	} {
		var points []point
		for i, n := range []float64{100, 500, 2000} {
			points = append(points, point{n, math.Log(times[i]), timeNoise})
		}
		f := describe(timings.Curve{}, result.OfTime, points, "", 0.05).Fit
		if got := whyUntold(f); got != inseparable+want {
			t.Errorf("%v, with an exponent of %.2f: %s", times, *f.Exponent, got)
		}
	}
}

func TestFitsThatTellNothingAreFolded(t *testing.T) {
	silent := slices.Repeat([]result.Fit{{Candidate: "a", Reason: "cannot tell", Agreement: result.Agrees}}, 4)
	worse := result.Fit{Candidate: "b", Reason: "cannot tell", Agreement: result.Worse}
	got := fitTables("time", "Time", append(silent, worse), 0.05, unit.Time)
	if len(got) != 2 || got[0].Folded || len(got[0].Table.Rows) != 1 || got[0].Table.Rows[0][0].Text != "b" || !got[1].Folded || len(got[1].Table.Rows) != 4 {
		t.Errorf("got %+v", got)
	}
}
