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
	found := c.expectedFigure()
	if c.timings.Load != nil {
		found = append(found, c.loadConsequences()...)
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

// expectedFigure gives the objective in the winner's worst case, unless another consequence does.
func (c *contest) expectedFigure() []result.Reason {
	m := c.first().Metric
	ofItsOwn := []metric.Metric{metric.PeakRSS, metric.Setup, metric.OutputBytes, metric.Quality}
	if c.timings.Load != nil {
		ofItsOwn = append(ofItsOwn, metric.Time, metric.P99, metric.Throughput, metric.Capacity)
	}
	own := c.readings(c.winner, m)
	switch {
	case own == nil || slices.ContainsFunc(ofItsOwn, m.Is):
		return nil
	case m.Is(metric.Time):
		return []result.Reason{c.expectedTime()}
	}
	worst := slices.MaxFunc(own, byValue)
	if m.Higher {
		worst = slices.MinFunc(own, byValue)
	}
	return []result.Reason{reason.ExpectedFigure.Of(c.winner.Name).On(c.described(m)).At(worst.Case).With(worst.value, float64(len(c.cases)))}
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

// highest gives a finding the winner's highest measured figure, and in that case the baseline's or else its closest rival's.
func (c *contest) highest(r result.Reason, m metric.Metric, closest *record) []result.Reason {
	own := c.readings(c.winner, m)
	if given, _ := c.winner.given(m); own == nil || given != nil || c.incidental(m) {
		return nil
	}
	most := slices.MaxFunc(own, byValue)
	r = r.On(c.described(m)).At(most.Case).With(most.value)
	rival := c.baseline
	if closest != nil && (rival == nil || rival == c.winner) {
		rival = closest.rival
	}
	if rival != nil && rival != c.winner {
		given, _ := rival.given(m)
		if s := rival.series[most.Case]; s != nil && m.Of(s) != nil && given == nil {
			r = r.Of(rival.Name).With(most.value, *m.Of(s))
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
