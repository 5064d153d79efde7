package decide

import (
	"math"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Demand tells the scheduler which rounds could change the decision.
func (s *Settings) Demand(own *exec.Step, field schedule.Field) schedule.Demand {
	a := asker{step: own, field: field}
	d := schedule.Demand{Decides: true, Needs: func(*result.Timings) []schedule.Need { return nil }, Leaders: a.leaders}
	// A later verify stage may rule the leaders out, and then any pair may come to matter.
	checkedLater := own.Input(result.Checks) != field.Step.Input(result.Checks)
	if checkedLater || field.EachCase || len(s.Objective) == 0 && s.Weights == nil {
		return d
	}
	d.Overall, d.Needs, d.Sidelined = true, a.needs, a.sidelined()
	contenders := slices.DeleteFunc(slices.Clone(field.Names), func(name string) bool { return slices.Contains(d.Sidelined, name) })
	d.Opening = schedule.Among(contenders, schedule.Need{Level: level(own.Source().Config.Alpha, len(contenders), field.Cases)})
	return d
}

// level returns the p below which the test of a pair over all cases passes, whichever pair it is.
func level(alpha float64, candidates, cases int) float64 {
	return alpha / float64(max(1, candidates*(candidates-1)/2)*verdict.OverallTests(max(1, cases)))
}

// An asker decides, as its select stage will, on timings that are still being taken.
type asker struct {
	step  *exec.Step
	field schedule.Field
}

// evidence is nil if the settings have a fault, which the stage itself will report.
func (a asker) evidence(t *result.Timings) *evidence {
	e, faulty := &evidence{proposal: a.field.Proposal, verification: a.field.Verification, timings: t}, false
	e.prepare(a.step, func(string, string) { faulty = true })
	if faulty {
		return nil
	}
	return e
}

// ranked returns the contest under an alpha that is stricter by a margin, or nil.
func (a asker) ranked(t *result.Timings, margin float64) (*contest, *result.Decision) {
	e := a.evidence(t)
	if e == nil {
		return nil, nil
	}
	e.method.Alpha /= margin
	e.comparison = &result.Comparison{Alpha: e.method.Alpha, MinDifference: e.method.MinDifference}
	c, d := &contest{evidence: e}, newDecision()
	c.rank(d)
	return c, d
}

// sidelined names the candidates that cannot be chosen, whatever their times.
// A baseline is not among them, since all ratios refer to it.
func (a asker) sidelined() []string {
	e := &evidence{proposal: a.field.Proposal, verification: a.field.Verification, timings: &result.Timings{Names: a.field.Names}}
	e.prepare(a.step, func(string, string) {}) // the weights' cases are not known yet
	return slices.DeleteFunc(slices.Clone(a.field.Names), func(name string) bool {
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

// leaders names the candidate that the evidence puts first, and the one that would be picked.
func (a asker) leaders(t *result.Timings) (names []string) {
	c, d := a.ranked(t, 1)
	if c == nil || len(c.eligible) == 0 {
		return nil
	}
	if len(c.objective) == 0 { // there is no count of wins yet, so the figure over all cases stands in
		c.objective = c.decisive()
		c.rankByObjective()
	}
	names = append(names, c.eligible[0].Name)
	if winner := c.pick(d); winner != nil && winner != c.eligible[0] {
		names = append(names, winner.Name)
	}
	return names
}

// needs returns the tests that are open. Like a pair in one case, a decision must hold by
// a margin to end the sampling; the correction for several cases is a part of that.
func (a asker) needs(t *result.Timings) []schedule.Need {
	margin := float64(verdict.Margin) / float64(verdict.OverallTests(max(1, a.field.Cases)))
	needs := a.open(t, margin)
	if len(needs) == 0 || margin == 1 {
		return needs
	}
	undecided := a.open(t, 1)
	for i, need := range needs {
		same := func(other schedule.Need) bool { return other.A == need.A && other.B == need.B }
		needs[i].Narrow = !slices.ContainsFunc(undecided, same)
	}
	return needs
}

func (a asker) open(t *result.Timings, margin float64) (needs []schedule.Need) {
	c, d := a.ranked(t, margin)
	if c == nil {
		return nil
	}
	ask := func(s *scale, first, second *entrant) {
		if need, ok := s.need(first, second); ok {
			need.Level = level(c.method.Alpha*margin, len(c.eligible), len(need.Cases))
			needs = append(needs, need)
		}
	}
	for _, rival := range c.eligible {
		if open := c.unsettled(c.eligible[0], rival); open != nil {
			ask(open, c.eligible[0], rival)
		}
	}
	if c.baseline != nil && c.baseline.Eligible {
		for _, rival := range c.eligible {
			for _, open := range c.maySwitch(rival, d.SwitchIf) {
				ask(open, c.baseline, rival)
			}
			if c.replaces(rival, d.SwitchIf) {
				break // those behind it cannot be picked
			}
		}
	}
	return slices.Concat(needs, c.nearLimits(), c.moreCalls())
}

// need returns the cases of a pair's test that more rounds could tell more about, if there are any.
func (s *scale) need(a, b *entrant) (schedule.Need, bool) {
	need := schedule.Need{A: a.Name, B: b.Name}
	for _, at := range s.shared(a, b) {
		_, _, exactA := s.Exact(a.series[at])
		_, _, exactB := s.Exact(b.series[at])
		if !exactA || !exactB {
			need.Cases = append(need.Cases, at)
		}
	}
	return need, need.Cases != nil
}

// nearLimits asks for the rounds of a full race where a sampled figure is within a tenth of what is required.
func (e *evidence) nearLimits() (needs []schedule.Need) {
	for _, c := range e.entrants {
		for i, f := range c.Requirements {
			r := e.requirements[i]
			if r.fact == "" && r.OfSamples() && f.Worst != nil && f.Limit != nil && math.Abs(*f.Worst-*f.Limit) < *f.Limit/10 {
				needs = append(needs, schedule.Need{A: c.Name, Cases: []result.Case{f.Case}, Level: 1})
			}
		}
	}
	return needs
}

// unsettled returns the metric of the objective that might still part two candidates, if none does so far.
func (e *evidence) unsettled(a, b *entrant) *scale {
	for _, m := range e.objective {
		s := e.scale(m)
		_, sampled := s.need(a, b)
		switch verdict := s.between(a, b).Verdict; {
		case a == b || verdict == result.Equivalent || verdict == result.Undecided && !sampled:
		case verdict == result.Undecided:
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
