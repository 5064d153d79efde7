package scaling

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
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
		f := describe(timings.Curve{}, result.OfTime, points, "", 0.05)
		if got := whyUntold(f); got != "cannot tell: these sizes do not separate "+want {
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

func TestACaveatOnGrowthLeadsToTheRowWithItsFigures(t *testing.T) {
	out := &result.Scaling{Alpha: 0.05}
	for _, input := range []struct {
		name  string
		power float64
	}{{"random", 2}, {"sorted", 3}} {
		var points []point
		for _, n := range []float64{10, 100, 1000} {
			points = append(points, point{n, input.power * math.Log(n), timeNoise})
		}
		curve := timings.Curve{Candidate: "a", Sweep: result.Sweep{Distribution: input.name}}
		out.Fits = append(out.Fits, describe(curve, result.OfTime, points, "O(n)", out.Alpha))
	}
	say.Remark(&out.Remarks, worse(out.Fits)...)
	if !strings.Contains(out.Caveats[0], "rises up to 10,000×") {
		t.Errorf("the factor is that of one input of two: %s", out.Caveats[0])
	}
	worst := out.Fits[1]
	if got, want := say.Agreement(worst).Text, "worse than declared, by 10,000× from n = 10"; got != want {
		t.Errorf("the row says %q, want %q", got, want)
	}
	exhibits := []exhibit.Exhibit{{}}
	say.LinkEach(exhibits, out.Remarks, func(caveat result.Reason) string { return caveatRow(out, caveat) })
	got := exhibits[0].Links[out.Caveats[0]]
	if !slices.ContainsFunc(got, func(l exhibit.Link) bool { return strings.HasSuffix(l.Text, "10,000×") && l.To == fitRow(worst) }) {
		t.Errorf("%s\nleads to %v", out.Caveats[0], got)
	}
}
