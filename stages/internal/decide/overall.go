package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A scale weighs the candidates on one metric over all the cases that count.
type scale struct {
	metric.Metric
	*evidence
	cases  []result.Case           // that count
	weight map[result.Case]float64 // of each, with that of its copies
	// geometric says that the figure is a geometric mean. With weights it is not,
	// nor where an eligible candidate's figure of zero or less would swamp all others.
	geometric bool
	sides     map[*entrant]map[result.Case]verdict.Side // made when first needed
	tests     map[[2]string]result.Overall
}

func (e *evidence) scale(m metric.Metric) *scale {
	if s := e.scales[m.Name]; s != nil {
		return s
	}
	s := &scale{Metric: m, evidence: e, geometric: e.shares == nil, sides: map[*entrant]map[result.Case]verdict.Side{}}
	s.weight = map[result.Case]float64{}
	for _, at := range e.cases {
		if e.share(at) <= 0 || e.answerless(m, at) || e.void(m, at) {
			continue
		}
		// The levels of load of one case follow each other.
		if n := len(s.cases); n == 0 || !s.copies(s.cases[n-1], at) {
			s.cases = append(s.cases, at)
		}
		s.weight[s.cases[len(s.cases)-1]] += e.share(at)
	}
	s.geometric = s.geometric && !slices.ContainsFunc(e.entrants, func(c *entrant) bool { return c.Eligible && !s.positive(c) })
	e.scales[m.Name] = s
	return s
}

// positive reports that a candidate's figures have a geometric mean.
func (s *scale) positive(c *entrant) bool {
	return !slices.ContainsFunc(s.readings(c, s.Metric), func(r reading) bool { return r.value <= 0 })
}

func (e *evidence) share(at result.Case) float64 {
	if e.shares == nil {
		return 1
	}
	return e.shares[at]
}

// shared returns the cases that count in which all the entrants have a figure.
func (s *scale) shared(entrants ...*entrant) []result.Case {
	return slices.DeleteFunc(slices.Clone(s.cases), func(at result.Case) bool {
		return slices.ContainsFunc(entrants, func(c *entrant) bool { return c.figure(s.Metric, at) == nil })
	})
}

// over returns a candidate's figure over some cases in which it has one. It is NaN over none.
func (s *scale) over(c *entrant, cases []result.Case) float64 {
	if len(cases) == 1 || len(cases) > 1 && s.IsPeak() {
		return *c.figure(s.Metric, s.highest(c, cases))
	}
	figures, shares := make([]float64, len(cases)), make([]float64, len(cases))
	for i, at := range cases {
		figures[i], shares[i] = *c.figure(s.Metric, at), s.weight[at]
	}
	return verdict.Combine(figures, shares, s.geometric && s.positive(c))
}

// highest returns the case, of some in which a candidate has a figure, with its highest.
func (s *scale) highest(c *entrant, cases []result.Case) result.Case {
	return slices.MaxFunc(cases, func(a, b result.Case) int { return cmp.Compare(*c.figure(s.Metric, a), *c.figure(s.Metric, b)) })
}

// side returns a candidate's series made ready for a test, if it can be tested.
func (s *scale) side(c *entrant, at result.Case) (verdict.Side, bool) {
	if s.sides[c] == nil {
		s.sides[c] = map[result.Case]verdict.Side{}
		for at, series := range c.series {
			if verdict.Testable(s.Metric, series) {
				s.sides[c][at] = verdict.NewSide(s.Metric, series)
			}
		}
	}
	side, ok := s.sides[c][at]
	return side, ok
}

// terms returns one for each case that both of a pair have, or none if one has only a summary.
// A peak has one term, with the highest of each.
func (s *scale) terms(a, b *entrant) (terms []verdict.Term, geometric bool) {
	cases := s.shared(a, b)
	if s.IsPeak() && len(cases) > 0 {
		x, _ := s.side(a, s.highest(a, cases))
		y, _ := s.side(b, s.highest(b, cases))
		return []verdict.Term{{A: x, B: y, Share: 1}}, false
	}
	for _, at := range cases {
		x, hasX := s.side(a, at)
		y, hasY := s.side(b, at)
		if !hasX || !hasY {
			return nil, false
		}
		terms = append(terms, verdict.Term{A: x, B: y, Share: s.weight[at]})
	}
	return terms, s.geometric && s.positive(a) && s.positive(b)
}

// test tests a pair over its terms, if it has any.
func (s *scale) test(a, b *entrant) (t verdict.Test, ok bool) {
	terms, geometric := s.terms(a, b)
	if terms == nil {
		return t, false
	}
	return s.method.Overall(terms, geometric), true
}

// testAll tests some pairs. Those of eligible candidates, on which the decision rests, are a family, and the rest another.
func (s *scale) testAll(pairs [][2]*entrant) []result.Overall {
	var family []verdict.Test
	for _, eligible := range []bool{true, false} {
		from := len(family)
		for _, pair := range pairs {
			if (pair[0].Eligible && pair[1].Eligible) != eligible {
				continue
			}
			if t, ok := s.test(pair[0], pair[1]); ok {
				family = append(family, t)
			}
		}
		s.method.Judge(family[from:])
	}
	all := make([]result.Overall, len(family))
	s.tests = map[[2]string]result.Overall{}
	for i, t := range family {
		all[i] = s.keep(t)
	}
	return all
}

// keep notes a test that has been judged.
func (s *scale) keep(t verdict.Test) result.Overall {
	o := result.Overall{A: t.A, B: t.B, Metric: s.Name, Ratio: t.Ratio, RatioLow: t.RatioLow, RatioHigh: t.RatioHigh, PAdjusted: t.PAdjusted, Verdict: t.Verdict}
	s.tests[[2]string{t.A, t.B}] = o
	return o
}

// boundRuledOut judges alone each pair that has no interval in its family, and holds a candidate
// that is ruled out. Measuring stops early for those, and no decision rests on their tests.
func (c *contest) boundRuledOut(d *result.Decision) {
	for i, o := range d.Overall {
		a, b, s := c.byName[o.A], c.byName[o.B], c.scales[o.Metric]
		if a.Eligible && b.Eligible || o.Ratio == nil || o.RatioLow != nil && o.RatioHigh != nil {
			continue
		}
		t, _ := s.test(a, b)
		s.method.JudgeAlone(&t)
		d.Overall[i] = s.keep(t)
	}
}

// between returns the test of two candidates with the first as A. A pair that
// was not tested is undecided, and has no ratio.
func (s *scale) between(a, b *entrant) result.Overall {
	for _, pair := range [][2]string{{a.Name, b.Name}, {b.Name, a.Name}} {
		if o, ok := s.tests[pair]; ok {
			return o.From(a.Name)
		}
	}
	return result.Overall{A: a.Name, B: b.Name, Metric: s.Name, PAdjusted: 1, Verdict: result.Undecided}
}

// leads reports that a's figure is the better one over the cases that both have, be it by chance.
func (s *scale) leads(a, b *entrant) bool {
	if o := s.between(a, b); o.Ratio != nil {
		return s.Better(1, *o.Ratio)
	}
	cases := s.shared(a, b)
	return len(cases) > 0 && s.Better(s.over(a, cases), s.over(b, cases))
}

// lacks counts the cases that count in which only b has a figure.
func (s *scale) lacks(a, b *entrant) int { return len(s.shared(b)) - len(s.shared(a, b)) }

// byCase returns the tests of a candidate, as A, against each other in each case.
// The compare stage has them for most metrics; the rest are made as it would.
func (s *scale) byCase(c *entrant) (pairs []result.Pair) {
	known := s.comparison.Pairs
	if !s.Is(metric.Time) {
		known = slices.DeleteFunc(slices.Clone(s.comparison.MetricPairs), func(p result.Pair) bool { return p.Metric != s.Name })
	}
	if len(known) == 0 {
		var family []verdict.Test
		for _, rival := range s.entrants {
			for _, at := range s.evidence.cases {
				a, hasA := s.side(c, at)
				if b, hasB := s.side(rival, at); hasA && hasB && rival != c {
					family = append(family, s.method.Test(a, b))
				}
			}
		}
		s.method.Judge(family)
		for _, t := range family {
			known = append(known, t.Pair)
		}
	}
	for _, p := range known {
		p = p.From(c.Name)
		if p.A == c.Name && !s.void(s.Metric, p.Case) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// allPairs lists each pair of entrants, in the order of the study.
func allPairs(entrants []*entrant) (pairs [][2]*entrant) {
	for i, a := range entrants {
		for _, b := range entrants[i+1:] {
			pairs = append(pairs, [2]*entrant{a, b})
		}
	}
	return pairs
}
