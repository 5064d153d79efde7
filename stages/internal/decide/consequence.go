package decide

import (
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// consequences returns what adopting the winner will mean, as far as it was measured.
func (c *contest) consequences(closest *record) []result.Reason {
	found := []result.Reason{c.expectedTime()}
	if c.timings.Load != nil {
		found = c.loadConsequences()
	}
	found = slices.Concat(found,
		c.highest(reason.ExpectedMemory, metric.PeakRSS, closest),
		c.highest(reason.ExpectedSetup, metric.Setup, closest),
		c.highest(reason.ExpectedOutput, metric.OutputBytes, closest))
	if qualities := c.qualities(c.winner); qualities != nil {
		least := slices.MinFunc(qualities, byValue)
		found = append(found, reason.ExpectedQuality.At(least.Case).With(least.value))
	}
	return append(found, c.coverage()...)
}

// expectedTime is of the winner's slowest case.
func (c *contest) expectedTime() result.Reason {
	slowest := slices.MaxFunc(c.readings(c.winner, metric.Time), byValue)
	figures := []float64{slowest.value, float64(len(c.cases))}
	if p95 := c.winner.series[slowest.Case].P95; p95 != nil {
		figures = append(figures, *p95)
	}
	return reason.ExpectedTime.Of(c.winner.Name).At(slowest.Case).With(figures...)
}

// highest gives a finding the winner's highest measured figure, and its closest rival's in that case.
func (c *contest) highest(r result.Reason, m metric.Metric, closest *record) []result.Reason {
	own := c.readings(c.winner, m)
	if given, _ := c.winner.given(m); own == nil || given != nil {
		return nil
	}
	most := slices.MaxFunc(own, byValue)
	r = r.On(c.described(m)).At(most.Case).With(most.value)
	if closest != nil {
		given, _ := closest.rival.given(m)
		if s := closest.rival.series[most.Case]; s != nil && m.Of(s) != nil && given == nil {
			r = r.Of(closest.rival.Name).With(most.value, *m.Of(s))
		}
	}
	return []result.Reason{r}
}

// coverage returns the range of the generated sizes, and the values of the further axes.
func (c *contest) coverage() (found []result.Reason) {
	var sizes []int
	var axes []result.Case
	for _, at := range c.cases {
		if at.Name == "" && at.Size != 0 {
			sizes = append(sizes, at.Size)
		}
		if at.Axes != "" {
			axes = append(axes, result.Case{Axes: at.Axes})
		}
	}
	if sizes != nil {
		found = append(found, reason.CoversSizes.Counting(slices.Min(sizes), slices.Max(sizes)))
	}
	if axes != nil {
		found = append(found, reason.CoversAxes.At(phrase.Distinct(axes)...))
	}
	return found
}
