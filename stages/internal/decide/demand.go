package decide

import (
	"math"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Demand tells the scheduler which rounds could change the decision.
func (s *Settings) Demand(own *exec.Step, field schedule.Field) schedule.Demand {
	a := asker{step: own, field: field}
	d := schedule.Demand{Decides: true, Needs: a.limits, Leaders: a.leaders}
	// A later verify stage may rule the leaders out, and then any pair may come to matter.
	checkedLater := own.Input(result.Checks) != field.Step.Input(result.Checks)
	if checkedLater || field.EachCase || s.namesWins() {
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
			return f.Missed() && (f.Worst != nil || r.fact != "")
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
	for _, rival := range c.eligible {
		if open := c.unsettled(c.eligible[0], rival); open != nil {
			for _, need := range c.ask(open, c.eligible[0], rival, margin) {
				need.Faint = open.restsOnMix(c.eligible[0], rival)
				needs = append(needs, need)
			}
		}
	}
	for _, rival := range c.eligible {
		needs = append(needs, c.maySwitch(rival, d.SwitchIf, margin)...)
		if c.baseline != nil && c.baseline.Eligible && c.replaces(rival, d.SwitchIf) {
			break // those behind it cannot be picked
		}
	}
	winner := c.pick(d)
	for _, e := range c.entrants {
		// Whether one qualifies does not matter while the winner beats it anyway.
		if winner == nil || e == winner || e == c.baseline || !c.surelyBeats(winner, e) {
			needs = append(needs, c.openLimits(e)...)
		}
	}
	return needs
}

// limits returns the needs of every candidate's limits, for a decision whose leaders the rounds alone do not show.
func (a asker) limits(t *result.Timings) (needs []schedule.Need) {
	c, d := a.ranked(t, 1)
	if c == nil {
		return nil
	}
	for _, e := range c.entrants {
		needs = slices.Concat(needs, c.openLimits(e), c.maySwitch(e, d.SwitchIf, 1))
	}
	return needs
}

// ask returns the need of a pair's test over all cases, unless its figures are exact.
func (c *contest) ask(s *scale, a, b *entrant, margin float64) []schedule.Need {
	need, sampled := s.need(a, b)
	if !sampled {
		return nil
	}
	need.Level = level(c.method.Alpha*margin, len(c.eligible), len(need.Cases))
	return []schedule.Need{need}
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

// rounds returns how many units a pair's test over all cases has, or 0 if its figures are exact.
func (s *scale) rounds(a, b *entrant) (fewest int) {
	need, _ := s.need(a, b)
	for i, at := range need.Cases {
		if n := min(len(s.Units(a.series[at])), len(s.Units(b.series[at]))); i == 0 || n < fewest {
			fewest = n
		}
	}
	return fewest
}

// openLimits asks for the requirements of a candidate that more rounds could settle, unless it is out whatever they show.
func (e *evidence) openLimits(c *entrant) (needs []schedule.Need) {
	// A figure that is missing may yet come.
	mayPass := []string{reason.Misses.Kind, reason.NoFigure.Kind, reason.ShortOfOperations.Kind}
	if slices.ContainsFunc(c.Grounds, func(ground result.Reason) bool { return !slices.Contains(mayPass, ground.Kind) }) {
		return nil
	}
	for i, r := range e.requirements {
		if r.fact != "" && !c.Requirements[i].Met {
			return nil
		}
		against := ""
		if r.relative {
			against = e.Baseline
		}
		for _, t := range c.trials[r.text] {
			if t.Answer == result.LimitBroken && !t.Open {
				return nil
			}
			needs = append(needs, schedule.ForLimit(t.Ruling, r.Name, c.Name, against, t.Case)...)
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

// restsOnMix reports that the study gives no mix of cases, and that each of a pair leads in some case by far
// more than either can lead over all. Which is ahead then depends on the cases that the author happened
// to list, and more rounds would only add digits to that.
func (s *scale) restsOnMix(a, b *entrant) bool {
	const (
		slight  = 1.2 // the most by which either may lead over all
		farMore = 4   // times the log of that
	)
	o := s.between(a, b)
	if s.shares != nil || !s.geometric || o.RatioLow == nil || o.RatioHigh == nil {
		return false
	}
	var aLeads, bLeads float64
	for _, at := range s.shared(a, b) {
		lead := verdict.LogRatio(*a.figure(s.Metric, at), *b.figure(s.Metric, at))
		aLeads, bLeads = max(aLeads, lead), max(bLeads, -lead)
	}
	room := max(math.Log(*o.RatioHigh), -math.Log(*o.RatioLow))
	return room < math.Log(slight) && farMore*room < min(aLeads, bLeads)
}

// maySwitch asks for the metrics on which switch_if lies within the interval of a rival's gain on the baseline.
func (c *contest) maySwitch(rival *entrant, switchIf *float64, margin float64) (needs []schedule.Need) {
	if c.baseline == nil || !c.baseline.Eligible || !rival.Eligible || rival == c.baseline {
		return nil
	}
	for _, m := range c.decisive() {
		if s := c.scale(m); c.switchRuling(s, rival, *switchIf).Open {
			for _, need := range c.ask(s, c.baseline, rival, margin) {
				need.Metric = m.Name
				needs = append(needs, need)
			}
		}
	}
	return needs
}
