package verdict

import (
	"math"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Margin is how far below its threshold a p must be to stop sampling early. It costs an
// obvious difference two or three short rounds, and keeps a winner when cases are
// added to the family or alpha becomes 0.01.
const Margin = 5

// Rules are the thresholds of a verdict.
type Rules struct {
	Alpha         float64
	MinEffect     float64 // least rank-biserial, of the units that are tested
	MinDifference float64 // 0.01: the slower must take 1% longer
}

// RulesOf returns the rules that a stage's config sets.
func RulesOf(c doc.Config) Rules { return Rules{c.Alpha, c.MinEffectSize, c.MinDifference} }

// Settled reports whether a pair's rounds so far give a verdict other than
// undecided, as one of family tests. Each log ratio is a round's [LogRatio].
// It corrects by Bonferroni, so a compare stage with the same rules and family
// agrees whichever correction it uses. A difference must pass by a margin, such as
// 1 or Margin. Ask only where [stats.IsLook] holds.
func Settled(logRatios []float64, rules Rules, family, margin int) bool {
	e, tests := paired(logRatios, true), float64(max(family, 1))
	e.bound(rules.Alpha / tests)
	return rules.verdict(e, min(1, e.p*tests*float64(margin))) != result.Undecided
}

// Belied reports that the means of two sides put them the other way round than
// their typical log ratio does, and far from it: a few units hold much of one
// side's cost. Ranks cannot weigh those, so they give no verdict.
func Belied(as, bs []float64, typical float64) bool {
	return opposed(LogRatio(stats.Mean(as), stats.Mean(bs)), typical)
}

func opposed(whole, typical float64) bool {
	return whole*typical < 0 && math.Abs(whole-typical) > math.Log(metric.Lopsided)
}

// LogRatio returns log(b/a) for two figures. It is finite, and has the sign of
// b - a, even when one is zero or negative.
func LogRatio(a, b float64) float64 { return logOf(b) - logOf(a) }

// LogRatios returns the LogRatio of each round that both lists have.
func LogRatios(as, bs []float64) []float64 {
	ratios := make([]float64, min(len(as), len(bs)))
	for i := range ratios {
		ratios[i] = LogRatio(as[i], bs[i])
	}
	return ratios
}

// least stands in for a figure of zero.
const least = 1e-100

// logOf is the logarithm, carried on through zero so that it keeps the order of all figures.
func logOf(x float64) float64 {
	if x < 0 {
		return 2*math.Log(least) - logOf(-x)
	}
	return math.Log(max(x, least))
}

// evidence is what a test says about a pair. A positive shift or effect means
// that b has the larger figure.
type evidence struct {
	Shift  stats.Estimate // of the log ratio
	effect float64
	p      float64
	// interval inverts the test at a level. It is nil if Shift has its bounds whatever the level.
	interval func(level float64) stats.Estimate
}

// bound gives the shift the interval of the level that its p is held against.
func (e *evidence) bound(level float64) {
	if e.interval != nil {
		e.Shift = e.interval(level)
	}
}

// paired tests the log ratios of rounds.
func paired(logRatios []float64, sequential bool) evidence {
	weight := 1.0
	if sequential {
		weight = stats.LookWeight(len(logRatios))
	}
	test := stats.Wilcoxon(logRatios)
	interval := func(level float64) stats.Estimate { return stats.PairedShift(logRatios, level*weight) }
	return evidence{effect: test.Effect, p: min(1, test.P/weight), interval: interval}
}

// unpaired tests two independent samples of log times.
func unpaired(a, b []float64) evidence {
	test := stats.MannWhitney(a, b)
	return evidence{effect: test.Effect, p: test.P, interval: func(level float64) stats.Estimate { return stats.Shift(a, b, level) }}
}

// exact compares figures that are known to lie within bounds, which are logs.
func exact(a, b stats.Estimate) evidence {
	e := evidence{Shift: stats.Estimate{Value: b.Value - a.Value, Low: b.Low - a.High, High: b.High - a.Low}, p: 1}
	if e.Shift.Low > 0 || e.Shift.High < 0 {
		e.effect, e.p = math.Copysign(1, e.Shift.Value), 0
	}
	return e
}

// verdict takes the lower figure for the better one.
func (r Rules) verdict(e evidence, adjustedP float64) string {
	// The slack keeps a ratio of exactly 101/100 on the line, not beside it.
	const slack = 1e-12
	margin := math.Log1p(r.MinDifference)
	if adjustedP < r.Alpha && math.Abs(e.effect) >= r.MinEffect && math.Abs(e.Shift.Value) >= margin-slack {
		switch {
		case e.effect > 0 && e.Shift.Low > 0:
			return result.AFaster
		case e.effect < 0 && e.Shift.High < 0:
			return result.BFaster
		}
	}
	if -margin <= e.Shift.Low && e.Shift.High <= margin {
		return result.Equivalent
	}
	return result.Undecided
}
