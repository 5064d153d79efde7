// Package verdict tests two candidates on one metric. A race asks it when to
// stop, and a compare stage what to report, so the two cannot disagree.
package verdict

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Method is everything that turns samples into verdicts.
type Method struct {
	Rules
	Design      result.Design
	MannWhitney bool   // test rounds as if they were unpaired, where that is valid
	Correction  string // "holm", "bonferroni", or else none
}

// A Test is a pair with what its verdict and caveats rest on.
type Test struct {
	result.Pair
	evidence
	signedRank bool    // else Mann-Whitney
	level      float64 // what the smallest p of its family must be below
}

// A Side is one metric of a series, made ready for all its pairs.
type Side struct {
	series  *result.Series
	samples []float64 // sorted
	rounds  []metric.Round
	units   []float64 // logs, sorted
	zero    bool      // the clock read nothing, so there is no ratio
}

// NewSide reads a series that has samples.
func NewSide(m metric.Metric, s *result.Series) Side {
	samples := stats.Sorted(s.Samples)
	units := samples // in order already, which saves a sort
	if len(s.Rounds) > 0 {
		units = m.Units(s)
	}
	return Side{s, samples, m.Rounds(s), sortedLogs(units), stats.Median(samples) <= 0}
}

func sortedLogs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, x := range values {
		logs[i] = logOf(x)
	}
	slices.Sort(logs)
	return logs
}

// Test tests two sides of one case. The test has no verdict until its family is judged.
func (m Method) Test(a, b Side) Test {
	t := Test{Pair: result.Pair{A: a.series.Candidate, B: b.series.Candidate, Case: a.series.Case}}
	t.U, t.Effect = stats.Dominance(a.samples, b.samples)
	as, bs := metric.Matched(a.rounds, b.rounds)
	if sequential := m.Design == result.Sequential; m.Design.Interleaved() && len(as) > 0 {
		t.evidence, t.Units = paired(LogRatios(as, bs), m.Alpha, sequential), [2]int{len(as), len(as)}
		t.PairedEffect = result.Finite(t.effect)
		if t.signedRank = sequential || !m.MannWhitney; !t.signedRank {
			other := unpaired(sortedLogs(as), sortedLogs(bs), m.Alpha)
			t.Shift, t.p = other.Shift, other.p
		}
	} else {
		t.evidence, t.Units = unpaired(a.units, b.units, m.Alpha), [2]int{len(a.units), len(b.units)}
	}
	t.P = t.p
	if !a.zero && !b.zero {
		t.Ratio, t.RatioLow, t.RatioHigh = ratio(t.Shift.Value), ratio(t.Shift.Low), ratio(t.Shift.High)
	}
	return t
}

func ratio(log float64) *float64 {
	if math.IsInf(log, 0) {
		return nil
	}
	return result.Finite(math.Exp(log))
}

// Judge corrects one family of tests and gives each its verdict.
func (m Method) Judge(family []Test) {
	p := make([]float64, len(family))
	for i, t := range family {
		p[i] = t.p
	}
	level := m.Alpha / float64(len(family))
	switch m.Correction {
	case "holm":
		p = stats.Holm(p)
	case "bonferroni":
		p = stats.Bonferroni(p)
	default:
		level = m.Alpha
	}
	for i := range family {
		t := &family[i]
		t.PAdjusted, t.Verdict, t.level = p[i], m.verdict(t.evidence, p[i]), level
	}
}

// Fewest returns how many units a judged test needs on each side before any
// outcome could pass, or 0 if it has enough.
func (m Method) Fewest(t Test) int {
	if t.signedRank {
		if n := stats.FewestRounds(t.level, m.Design == result.Sequential); t.Units[0] < n {
			return n
		}
		return 0
	}
	if stats.LeastRankSumP(t.Units[0], t.Units[1]) < t.level {
		return 0
	}
	n := 1
	for p := 1.0; p >= t.level && p > 0; p = stats.LeastRankSumP(n, n) {
		n++
	}
	return n
}
