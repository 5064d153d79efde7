package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A trial is a candidate's figure in one case, held against a requirement.
type trial struct {
	reading
	limit float64 // in the metric's unit
	verdict.Ruling
}

// gravity orders the answers from best to worst.
func gravity(answer string) int {
	return slices.Index([]string{result.LimitKept, result.CannotTell, result.LimitBroken}, answer)
}

// rule judges a requirement with a function that judges one bound. To equal a limit is to keep it from both sides.
func (r requirement) rule(family int, judge func(verdict.Limit) verdict.Ruling) verdict.Ruling {
	if r.bounds() {
		return judge(verdict.Limit{Line: r.limit, Floor: !r.capped(), Strict: len(r.operator) == 1, Family: family})
	}
	equal := slices.MaxFunc([]verdict.Ruling{
		judge(verdict.Limit{Line: r.limit, Family: family}), judge(verdict.Limit{Line: r.limit, Floor: true, Family: family}),
	}, func(a, b verdict.Ruling) int { return gravity(a.Answer) - gravity(b.Answer) })
	if r.operator == "!=" {
		opposite := map[string]string{result.LimitKept: result.LimitBroken, result.LimitBroken: result.LimitKept}
		equal.Answer = cmp.Or(opposite[equal.Answer], equal.Answer)
	}
	return equal
}

// holds reports that an exact figure keeps a limit.
func (r requirement) holds(x, limit float64) bool {
	r.limit = limit
	return r.rule(1, func(l verdict.Limit) verdict.Ruling { return l.Exactly(x) }).Answer == result.LimitKept
}

// try holds one of a candidate's figures against a requirement. If that is relative, the baseline must have the figure too.
func (e *evidence) try(c *entrant, r requirement, own reading) trial {
	t := trial{reading: own, limit: r.limit}
	judge := func(l verdict.Limit) verdict.Ruling {
		return e.limits.Figure(verdict.NewSide(r.Metric, c.series[own.Case]), l)
	}
	switch {
	case r.relative:
		t.limit *= *e.baseline.figure(r.Metric, own.Case)
		judge = func(l verdict.Limit) verdict.Ruling {
			return e.limits.Ratio(verdict.NewSide(r.Metric, e.baseline.series[own.Case]), verdict.NewSide(r.Metric, c.series[own.Case]), l)
		}
	case r.Is(metric.Quality), r.OfLoad() && r.Is(metric.ErrorRate):
		// A wrong answer or a failed operation is no noise of the machine's, so their shares count as they are.
		judge = func(l verdict.Limit) verdict.Ruling { return l.Exactly(own.value) }
	}
	t.Ruling = r.rule(e.family(), judge)
	return t
}

// family counts the trials of which any one can rule a candidate out by chance.
func (e *evidence) family() (n int) {
	for _, r := range e.requirements {
		if r.fact == "" {
			n += len(e.cases)
		}
	}
	return n
}

// worst returns the trial with the gravest answer, and of those the one furthest to the wrong side.
func (r requirement) worst(trials []trial) trial {
	return slices.MaxFunc(trials, func(a, b trial) int {
		return cmp.Or(gravity(a.Answer)-gravity(b.Answer), cmp.Compare(r.excess(a.value, a.limit), r.excess(b.value, b.limit)))
	})
}

// finding returns what a requirement's worst trial says.
func (e *evidence) finding(r requirement, t trial) result.Finding {
	j := schedule.Judgement(t.Ruling, e.timings, t.Case)
	f := result.Finding{Text: r.text, Met: j.Answer == result.LimitKept, Worst: &t.value, Limit: &t.limit, Case: t.Case, Judged: &j}
	var bounds []float64
	if j.Low != nil && j.High != nil {
		bounds = []float64{*j.Low, *j.High}
	}
	switch exact := bounds != nil && bounds[0] == bounds[1]; {
	case j.Relative && !exact && j.Estimate != nil:
		f.Found = reason.WorstRatio.With(append([]float64{t.value, *j.Estimate}, bounds...)...)
	case f.InDoubt():
		f.Found = reason.FigureInDoubt.With(append([]float64{t.value}, bounds...)...)
	case r.relative:
		f.Found = reason.WorstFigure.With(t.value, t.limit)
	default:
		f.Found = reason.WorstFigure.With(t.value)
	}
	f.Found = f.Found.On(e.described(r.Metric)).At(t.Case)
	return f
}

// limitInDoubt returns the ground for doubting a winner that is not shown to meet a requirement.
func (c *contest) limitInDoubt() (ground result.Reason, doubted bool) {
	i := slices.IndexFunc(c.winner.Requirements, result.Finding.InDoubt)
	if i < 0 {
		return ground, false
	}
	f := c.winner.Requirements[i]
	ground = reason.LimitInDoubt
	if _, needed := c.unproven(i); needed > 0 {
		ground = reason.LimitUnproven
	}
	return ground.At(f.Case).Quoting(f.Text), true
}

// limitsInDoubt returns a caveat for each requirement that the winner is not shown to meet.
func (c *contest) limitsInDoubt() (caveats []result.Reason) {
	for i, f := range c.winner.Requirements {
		switch timed, needed := c.unproven(i); {
		case !f.InDoubt():
		case needed > 0:
			caveats = append(caveats, reason.TooFewCalls.Of(c.winner.Name).At(f.Case).Quoting(f.Text).Counting(timed, needed))
		default:
			caveats = append(caveats, reason.RequirementInDoubt.Of(c.winner.Name).Quoting(f.Text).For(append([]result.Reason{f.Found}, remedy(*f.Judged)...)...))
		}
	}
	return caveats
}

// remedy returns what would settle a doubt, if anything would.
func remedy(j result.Judgement) []result.Reason {
	switch {
	case j.Budget > 0:
		return []result.Reason{reason.MoreBudget.Quoting(unit.Duration(j.Budget).String())}
	case j.Enough > 0:
		return []result.Reason{reason.MoreRounds.Quoting(unit.Count(j.Enough))}
	}
	return nil
}

// switchRuling judges switch_if on the interval of a rival's test against the baseline, which is the one that a report shows.
func (c *contest) switchRuling(s *scale, rival *entrant, switchIf float64) verdict.Ruling {
	gain := verdict.Worsening(-switchIf, s.Higher, 1)
	return gain.Tested(s.between(c.baseline, rival), s.rounds(c.baseline, rival))
}

// switchInDoubt returns a caveat on the best rival that may be good enough to replace a baseline that is kept.
func (c *contest) switchInDoubt(d *result.Decision) []result.Reason {
	if d.Basis != result.Kept || c.switchIf == nil {
		return nil
	}
	for _, rival := range c.rivals() {
		for _, m := range c.decisive() {
			s := c.scale(m)
			if r := c.switchRuling(s, rival, *d.SwitchIf); r.Answer == result.CannotTell && r.Estimate != nil {
				doubt := reason.SwitchInDoubt.Of(rival.Name).On(s.described()).Quoting(unit.Percent(*d.SwitchIf))
				if c.timings.Imported && r.Low == nil { // the test says how many runs it takes
					return []result.Reason{doubt}
				}
				return []result.Reason{doubt.For(remedy(schedule.Judgement(r, c.timings, s.cases...))...)}
			}
			if s.between(c.baseline, rival).Verdict == result.AFaster {
				break // no later metric makes up for that
			}
		}
	}
	return nil
}
