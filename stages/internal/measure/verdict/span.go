package verdict

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A span is a figure or a ratio with the interval on which a limit is judged.
type span struct {
	stats.Estimate
	rounds int // 0 if no further round would narrow it
	least  int // rounds without which a percentile has no close upper bound
}

// fewestUnits is the least number of units whose spread says anything.
const fewestUnits = 3

// roughFactor is how far a figure of fewer units is taken to be off at most.
const roughFactor = 2

// atLook returns the part of alpha that an interval on some rounds may spend.
func (m Method) atLook(alpha float64, rounds int) float64 {
	if m.Design == result.Sequential {
		return alpha * stats.LookWeight(rounds)
	}
	return alpha
}

// spanOf returns the interval of a side's own figure, which always holds that figure.
func (m Method) spanOf(s Side, alpha float64) span {
	if s.exact {
		return span{Estimate: stats.Estimate{Value: s.figure, Low: s.low, High: s.high}}
	}
	if s.behind || s.starved {
		return span{Estimate: open(s.figure)}
	}
	own := span{rounds: len(s.units)}
	alpha = m.atLook(alpha, own.rounds)
	lowest, highest := slices.Min(s.units), slices.Max(s.units)
	low, high, ranked := stats.MedianInterval(s.units, alpha)
	switch {
	case s.metric.IsPercentile() && !s.combined && len(s.series.Samples) > 0:
		low, high = s.metric.PercentileInterval(s.series, alpha)
		if timed, needed := s.metric.Unproven(s.series); needed > 0 {
			own.least = (own.rounds*needed + timed - 1) / max(1, timed)
		}
	case own.rounds < fewestUnits:
		low, high = min(lowest/roughFactor, lowest*roughFactor), max(highest/roughFactor, highest*roughFactor)
	case !ranked || s.figure != stats.Median(s.units):
		mean := stats.MeanInterval(s.units, alpha)
		low, high = mean.Low, mean.High
		if lowest > 0 { // a time varies by factors, so the way down is shorter than the way up
			low = max(low, mean.Value*mean.Value/high)
		} else if lowest == 0 {
			low = max(low, 0)
		}
	}
	own.Estimate = stats.Estimate{Value: s.figure, Low: min(low, s.figure), High: max(high, s.figure)}
	return own
}

// spanOfRatio returns the interval of b's figure over a's. Both are positive.
func (m Method) spanOfRatio(a, b Side, alpha float64) span {
	as, bs, matched := m.units(a, b)
	s := span{rounds: min(len(as), len(bs))}
	switch {
	case a.behind || b.behind || a.starved || b.starved:
		return span{Estimate: open(b.figure / a.figure)}
	case a.exact || b.exact || a.thin() || b.thin():
		return m.quotient(a, b, alpha)
	case matched:
		s.Estimate = exp(typical(LogRatios(as, bs), m.atLook(alpha, s.rounds)))
	default:
		s.Estimate = exp(stats.Shift(a.logs, b.logs, alpha))
	}
	// Ranks cannot weigh a cost that few rounds or few calls bear. Where there is one, the whole counts.
	switch {
	case a.metric.IsPercentile() && apart(b.steadyFigure()/a.steadyFigure(), s.Value):
		return m.quotient(a, b, alpha)
	case !a.metric.Summed() || s.rounds < fewestUnits || !apart(steadyMean(bs)/steadyMean(as), s.Value):
		return s
	case !matched:
		return m.quotient(a, b, alpha)
	}
	s.Estimate = stats.RatioOfMeans(as, bs, m.atLook(alpha, s.rounds))
	s.Low = max(s.Low, 0)
	return s
}

// typical returns the centre of some log ratios. Where they are too few for ranks to bound it, their spread does.
func typical(logRatios []float64, alpha float64) stats.Estimate {
	e := stats.PairedShift(logRatios, alpha)
	if math.IsInf(e.High, 1) && len(logRatios) >= fewestUnits {
		mean := stats.MeanInterval(logRatios, alpha)
		e.Low, e.High = min(mean.Low, slices.Min(logRatios)), max(mean.High, slices.Max(logRatios))
	}
	return e
}

// quotient bounds a ratio by the intervals of its two figures.
func (m Method) quotient(a, b Side, alpha float64) span {
	below, above := m.spanOf(a, alpha), m.spanOf(b, alpha)
	return span{
		Estimate: stats.Estimate{Value: above.Value / below.Value, Low: max(above.Low, 0) / below.High, High: above.High / max(below.Low, 0)},
		rounds:   max(below.rounds, above.rounds), least: max(below.least, above.least),
	}
}

// thin reports that the figure is a percentile which single rounds have too few calls to show.
func (s Side) thin() bool { return !s.combined && s.metric.Thin(s.series) }

// steadyFigure is the figure, without the worst round where histograms allow that.
func (s Side) steadyFigure() float64 {
	if s.steady > 0 {
		return s.steady
	}
	return s.figure
}

// steadyMean leaves out the slowest unit, which may be the machine's doing.
func steadyMean(units []float64) float64 { return stats.Mean(stats.Sorted(units)[:len(units)-1]) }

func apart(x, y float64) bool { return math.Abs(LogRatio(x, y)) > math.Log(metric.Lopsided) }

func open(value float64) stats.Estimate {
	return stats.Estimate{Value: value, Low: math.Inf(-1), High: math.Inf(1)}
}

// exp turns an estimate of a log ratio into one of the ratio. An open bound stays open.
func exp(e stats.Estimate) stats.Estimate {
	ratio := stats.Estimate{Value: math.Exp(e.Value), Low: math.Exp(e.Low), High: math.Exp(e.High)}
	if math.IsInf(e.Low, -1) {
		ratio.Low = e.Low
	}
	return ratio
}
