package decide

import (
	"math"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Overall returns the select stages that rest on a step's timings, if each decides
// by a figure over all cases, among candidates that are known by then. Otherwise
// every case must speak for itself, and it returns nil.
func Overall(timing *exec.Step) []*exec.Step {
	var found []*exec.Step
	for steps := timing.Readers(); len(steps) > 0; steps = append(steps[1:], steps[0].Readers()...) {
		s := kind.Settings[Settings](steps[0])
		if s == nil || steps[0].Input(result.Times) != timing || slices.Contains(found, steps[0]) {
			continue
		}
		if checkedLater := steps[0].Input(result.Checks) != timing.Input(result.Checks); checkedLater || len(s.Objective) == 0 && s.Weights == nil {
			return nil
		}
		found = append(found, steps[0])
	}
	return found
}

// RuledOut names the candidates that none of those stages can choose, whatever their
// times. A baseline is not among them, since all ratios refer to it.
func RuledOut(steps []*exec.Step, p *result.Proposal, v *result.Verification) (names []string) {
	if steps == nil {
		return nil
	}
	for _, c := range p.Candidates {
		names = append(names, c.Name)
	}
	for _, step := range steps {
		e := &evidence{proposal: p, verification: v, timings: &result.Timings{Names: names}}
		e.prepare(step, func(string, string) {}) // the weights' cases are not known yet
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			c := e.byName[name]
			misses := func(r requirement) bool {
				if r.relative || r.fact == "" && !r.Is(metric.Quality) {
					return false
				}
				f := e.find(c, r)
				return !f.Met && (f.Worst != nil || r.fact != "")
			}
			return c == e.baseline || e.failure(c) == nil && e.lowQuality(c) == nil && !slices.ContainsFunc(e.requirements, misses)
		})
	}
	return names
}

// InDoubt returns the cases in which more rounds could change the decision of one of
// those stages. Like a pair in a race, a decision must hold by a margin to end the sampling.
func InDoubt(step *exec.Step, p *result.Proposal, v *result.Verification, t *result.Timings) []result.Case {
	e := &evidence{proposal: p, verification: v, timings: t}
	faulty := false // the stage itself will say how
	if e.prepare(step, func(string, string) { faulty = true }); faulty {
		return nil
	}
	e.method.Alpha /= verdict.Margin
	e.comparison = &result.Comparison{Alpha: e.method.Alpha, MinDifference: e.method.MinDifference}
	c, d := &contest{evidence: e}, newDecision()
	c.rank(d)
	doubted := c.nearLimits()
	for _, rival := range c.eligible {
		if open := c.unsettled(c.eligible[0], rival); open != nil {
			doubted = append(doubted, open.wanting(c.eligible[0], rival)...)
		}
	}
	if c.baseline == nil || !c.baseline.Eligible {
		return doubted
	}
	for _, rival := range c.eligible {
		for _, open := range c.maySwitch(rival, d.SwitchIf) {
			doubted = append(doubted, open.wanting(c.baseline, rival)...)
		}
		if c.replaces(rival, d.SwitchIf) {
			break // those behind it cannot be picked
		}
	}
	return doubted
}

// wanting returns the cases whose further rounds would do most for a pair's test: those with fewer rounds than any that is
// not brief, since the shortest sets its units, and the noisier brief ones, while together those hold a third of its variance.
func (s *scale) wanting(a, b *entrant) (cases []result.Case) {
	terms, geometric := s.terms(a, b)
	shared := s.shared(a, b)
	if terms == nil {
		return shared
	}
	variances, rounds, units := make([]float64, len(terms)), make([]int, len(terms)), math.MaxInt
	var briefs, reducible, fixed float64
	for i, t := range terms {
		variances[i], rounds[i] = s.method.Noise(t, geometric)
		if slices.ContainsFunc(s.timings.Effort, func(e result.Effort) bool { return e.Brief && e.Case == shared[i] }) {
			briefs, reducible = briefs+1, reducible+variances[i]
		} else if rounds[i] > 0 {
			units, fixed = min(units, rounds[i]), fixed+variances[i]
		}
	}
	for i, at := range shared {
		if rounds[i] < units || 2*reducible >= fixed && briefs*variances[i] >= reducible {
			cases = append(cases, at)
		}
	}
	return cases
}

// nearLimits returns the cases in which a sampled figure is within a tenth of what is required.
func (e *evidence) nearLimits() (cases []result.Case) {
	for _, c := range e.entrants {
		for i, f := range c.Requirements {
			if r := e.requirements[i]; r.fact == "" && r.OfSamples() && f.Worst != nil && f.Limit != nil && math.Abs(*f.Worst-*f.Limit) < *f.Limit/10 {
				cases = append(cases, f.Case)
			}
		}
	}
	return cases
}

// unsettled returns the metric of the objective that might still part two candidates, if none does so far.
func (e *evidence) unsettled(a, b *entrant) *scale {
	for _, m := range e.objective {
		switch s := e.scale(m); {
		case a == b || s.between(a, b).Verdict == result.Equivalent:
		case s.between(a, b).Verdict == result.Undecided:
			return s
		default:
			return nil
		}
	}
	return nil
}

// maySwitch returns the metrics on which switch_if lies within the interval of a rival's gain on the baseline.
func (c *contest) maySwitch(rival *entrant, switchIf *float64) (open []*scale) {
	if rival == c.baseline {
		return nil
	}
	for _, m := range c.objective {
		o, line := c.scale(m).between(c.baseline, rival), 1-*switchIf
		if m.Higher {
			line = 1 + *switchIf
		}
		low, high := 0.0, math.Inf(1)
		if o.RatioLow != nil && o.RatioHigh != nil {
			low, high = *o.RatioLow, *o.RatioHigh
		}
		if o.Ratio != nil && low < line && line < high {
			open = append(open, c.scale(m))
		}
	}
	return open
}
