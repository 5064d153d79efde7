package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/result"
)

func TestStarvedTurnsGiveARatioButNoVerdict(t *testing.T) {
	taking := func(name string, ns float64) result.Series {
		return simulate.Turns(name, result.Case{}, 16, 10, func(round, _ int) float64 { return ns + float64(round) })
	}
	study := simulate.Loaded(result.ClientsAxis, taking("a", 1e6), taking("b", 2e6))
	for _, want := range []string{result.AFaster, result.Undecided} {
		out, _ := compare(t, "", study)
		if p := out.Pairs[0]; p.Verdict != want || p.Ratio == nil {
			t.Errorf("got %+v, want %s and a ratio", p, want)
		}
		study.Series[1].Turns[3].Starved = true
	}
}

func TestNothingIsBetterOnAMetricOfUnknownDirection(t *testing.T) {
	out := &result.Comparison{Alpha: 0.05, MetricPairs: []result.Pair{{A: "a", B: "b", Metric: "accuracy", Verdict: result.AFaster}}}
	for assumed, want := range map[bool]string{true: "A lower", false: "A better"} {
		study := &result.Timings{Metrics: []result.Metric{{Name: "accuracy", Better: result.Lower, Assumed: assumed}}}
		if got := fmt.Sprint(metricTable(study, out, standing{})[0].Table.Rows); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
