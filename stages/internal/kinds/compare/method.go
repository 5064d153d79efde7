package compare

import (
	"context"
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A method is everything that turns samples into verdicts.
type method struct {
	Settings
	Rules
	design result.Design
}

func (m method) sequential() bool { return m.design == result.Sequential }

func (m method) interleaved() bool { return m.sequential() || m.design == result.Paired }

// A test is a pair with what its verdict and caveats rest on.
type test struct {
	result.Pair
	evidence
	signedRank bool    // else Mann-Whitney
	level      float64 // what the smallest p of its family must be below
}

// A side is a series made ready for all its pairs.
type side struct {
	name    string
	samples []float64 // sorted
	rounds  []timings.Round
	units   []float64 // log times, sorted
	zero    bool      // the clock read nothing, so there is no ratio
}

func newSide(s *result.Series) side {
	samples := stats.Sorted(s.Samples)
	units := samples // in order already, which saves a sort
	if len(s.Rounds) > 0 {
		units = timings.Units(s)
	}
	return side{s.Candidate, samples, timings.Rounds(s), sortedLogs(units), stats.Median(samples) <= 0}
}

func sortedLogs(times []float64) []float64 {
	logs := make([]float64, len(times))
	for i, ns := range times {
		logs[i] = logTime(ns)
	}
	slices.Sort(logs)
	return logs
}

func (m method) testAll(ctx context.Context, groups []timings.Group) ([]test, error) {
	var tests []test
	for _, g := range groups {
		sides := make([]side, len(g.Series))
		for i, s := range g.Series {
			sides[i] = newSide(s)
		}
		first := len(tests)
		for i, a := range sides {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, b := range sides[i+1:] {
				tests = append(tests, m.test(g.Case, a, b))
			}
		}
		if m.Family == "case" {
			m.judge(tests[first:])
		}
	}
	if m.Family != "case" {
		m.judge(tests)
	}
	return tests, nil
}

func (m method) test(c result.Case, a, b side) test {
	t := test{Pair: result.Pair{A: a.name, B: b.name, Case: c}}
	t.U, t.Effect = stats.Dominance(a.samples, b.samples)
	as, bs := timings.Matched(a.rounds, b.rounds)
	if m.interleaved() && len(as) > 0 {
		logRatios := make([]float64, len(as))
		for i := range as {
			logRatios[i] = LogRatio(as[i], bs[i])
		}
		t.evidence, t.Units = paired(logRatios, m.Alpha, m.sequential()), [2]int{len(as), len(as)}
		t.PairedEffect = result.Finite(t.effect)
		if t.signedRank = m.sequential() || m.Test != mannWhitney; !t.signedRank {
			other := unpaired(sortedLogs(as), sortedLogs(bs), m.Alpha)
			t.shift, t.p = other.shift, other.p
		}
	} else {
		t.evidence, t.Units = unpaired(a.units, b.units, m.Alpha), [2]int{len(a.units), len(b.units)}
	}
	t.P = t.p
	if !a.zero && !b.zero {
		t.Ratio, t.RatioLow, t.RatioHigh = ratio(t.shift.Value), ratio(t.shift.Low), ratio(t.shift.High)
	}
	return t
}

// Shift returns the log of b's time over a's with its interval, as a compare
// stage estimates it. Both series must have samples.
func Shift(design result.Design, a, b *result.Series, alpha float64) stats.Estimate {
	return method{Rules: Rules{Alpha: alpha}, design: design}.test(a.Case, newSide(a), newSide(b)).shift
}

func ratio(log float64) *float64 {
	if math.IsInf(log, 0) {
		return nil
	}
	return result.Finite(math.Exp(log))
}

// judge corrects one family of tests and gives each its verdict.
func (m method) judge(family []test) {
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
