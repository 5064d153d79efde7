package verdict

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Term is one case of a figure over all cases.
type Term struct {
	A, B  Side
	Share float64
}

// Combine returns the weighted mean of some figures, or their geometric mean.
func Combine(figures, shares []float64, geometric bool) float64 {
	var sum, total float64
	for i, x := range figures {
		if geometric {
			x = logOf(x)
		}
		sum, total = sum+shares[i]*x, total+shares[i]
	}
	if geometric {
		return math.Exp(sum / total)
	}
	return sum / total
}

// OverallTests is how many tests the one over some cases counts for.
func OverallTests(cases int) int { return min(cases, 5) }

// Overall tests two candidates on one figure over some cases, of which there is
// at least one. The test has no verdict until its family is judged.
//
// The cases' rounds with one number share a link order, and so its luck. They are
// therefore combined into one unit, and ten cases give no more units than one. A
// case with more rounds than the shortest deals them out to the units in turn.
//
// It is one more chance of a false winner beside the cases' own tests, so its p
// is corrected for their number as theirs is, up to a bound.
func (m Method) Overall(terms []Term, geometric bool) Test {
	t := m.Test(m.combine(terms, geometric))
	t.Case, t.counts = result.Case{}, OverallTests(len(terms))
	return t
}

// combine returns the two sides of the figure over some cases.
func (m Method) combine(terms []Term, geometric bool) (Side, Side) {
	var a, b combined
	shares, matched := make([]float64, len(terms)), true
	for i, t := range terms {
		as, bs, ok := m.units(t.A, t.B)
		shares[i], matched = t.Share, matched && (ok || t.A.exact && t.B.exact)
		a.add(t.A, as)
		b.add(t.B, bs)
	}
	if matched {
		a.fewest = max(a.fewest, b.fewest) // one side alone may be exact
		b.fewest = a.fewest
	}
	return a.side(shares, geometric, matched), b.side(shares, geometric, matched)
}

// combined gathers one candidate's cases.
type combined struct {
	sides  []Side
	units  [][]float64
	fewest int // units of a case that is not exact, or 0 if all are
}

func (c *combined) add(s Side, units []float64) {
	c.sides, c.units = append(c.sides, s), append(c.units, units)
	if !s.exact && (c.fewest == 0 || len(units) < c.fewest) {
		c.fewest = len(units)
	}
}

func (c *combined) side(shares []float64, geometric, matched bool) Side {
	over := func(figure func(i int, s Side) float64) float64 {
		figures := make([]float64, len(c.sides))
		for i, s := range c.sides {
			figures[i] = figure(i, s)
		}
		return Combine(figures, shares, geometric)
	}
	all := Side{
		combined: true,
		metric:   c.sides[0].metric, series: c.sides[0].series, exact: !slices.ContainsFunc(c.sides, func(s Side) bool { return !s.exact }),
		figure:  over(func(_ int, s Side) float64 { return s.figure }),
		steady:  over(func(_ int, s Side) float64 { return s.steady }),
		behind:  slices.ContainsFunc(c.sides, func(s Side) bool { return s.behind }),
		starved: slices.ContainsFunc(c.sides, func(s Side) bool { return s.starved }),
		low:     over(func(_ int, s Side) float64 { return s.low }), high: over(func(_ int, s Side) float64 { return s.high }),
	}
	n := max(c.fewest, 1)
	for j := range n {
		all.units = append(all.units, over(func(i int, s Side) float64 {
			if s.exact {
				return s.figure
			}
			var dealt, equal []float64
			for k := j; k < len(c.units[i]); k += n {
				dealt, equal = append(dealt, c.units[i][k]), append(equal, 1)
			}
			return Combine(dealt, equal, geometric)
		}))
		if matched {
			all.rounds = append(all.rounds, metric.Round{Number: j, Value: all.units[j]})
		}
	}
	all.samples = stats.Sorted(all.units)
	all.logs = sortedLogs(all.samples)
	return all
}
