package load

import (
	"slices"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

func TestALimitOnCapacityGetsFurtherSearches(t *testing.T) {
	at := result.Case{Axes: result.NewAxes(result.Value{Axis: result.RateAxis, Text: "500", Bare: true})}
	climbed := simulate.Loaded(result.RateAxis, simulate.Turns("a", at, 3, 10, func(int, int) float64 { return 1e6 }))
	found := &result.Timings{Series: []result.Series{{
		Candidate: "a", Status: result.OK,
		Readings: map[string]result.Readings{metric.Capacity.Name: {Values: []float64{900, 1100}, Rounds: []int{0, 1}}},
	}}}
	// Like a select stage, it can judge nothing but a load stage's whole timings.
	limits := schedule.Demand{Needs: func(t *result.Timings) []schedule.Need {
		if t.Load == nil || metric.Capacity.Of(&t.Series[0]) == nil {
			return nil
		}
		cases := []result.Case{at}
		return []schedule.Need{{A: "a", Cases: cases, Metric: metric.P99.Name}, {A: "a", Cases: cases, Metric: metric.Capacity.Name}}
	}}
	needs := searching(limits, climbed).Needs(found)
	if len(needs) != 1 || needs[0].Metric != metric.Capacity.Name || !slices.Equal(needs[0].Cases, []result.Case{{}}) {
		t.Errorf("got %+v, want the limit on capacity alone, at no level of load", needs)
	}
	if metric.Capacity.Of(&climbed.Series[0]) != nil {
		t.Error("the turns were changed")
	}
}
