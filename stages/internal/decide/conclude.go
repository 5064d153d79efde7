package decide

import (
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// conclude returns all that the recommendation and the consequences of a decision say.
// The closest record is nil if there is no winner, or no rival.
func (c *contest) conclude(d *result.Decision, closest *record) *result.Conclusion {
	found := &result.Conclusion{Cases: len(c.cases), Alpha: c.comparison.Alpha, Untouched: len(c.timings.Untouched)}
	if c.winner == nil {
		found.Ground = c.noWinner()
		return found
	}
	switch d.Basis {
	case result.Chosen:
	case result.Kept:
		found.Ground, found.Quoted = c.kept(closest.rival, *d.SwitchIf)
	case result.Doubtful:
		found.Ground, _ = c.doubt()
		if closest != nil && closest.rival.Eligible {
			found.Quoted = c.gap(c.deciding(c.winner, closest.rival))
		}
	case result.Tie:
		found.Ground, found.Quoted = c.tie(closest, d.Margin)
	case result.OnlyEligible:
		found.Ground, found.Quoted = c.alone(closest, d.Margin)
	default:
		found.Ground, found.Quoted = c.decisively(closest, d.Margin)
	}
	if d.Price != nil {
		found.Price = c.gap(*d.Price)
	}
	if b := c.baseline; b != nil && b != c.winner && len(c.first().shared(b, c.winner)) > 0 {
		found.Gain = c.gap(c.deciding(b, c.winner))
	}
	for _, o := range c.costs(d.Price) {
		found.Costs = append(found.Costs, *c.gap(o))
	}
	found.BySize = c.bySize()
	found.Worst, found.Outlook = c.shortfall(d.WorstCase), c.consequences(closest)
	return found
}

func (c *contest) noWinner() result.Reason {
	switch chosen := c.byName[c.Choose]; {
	case chosen != nil:
		return reason.ChoiceRuledOut.Of(chosen.Name).For(chosen.Grounds...)
	case len(c.eligible) > 0 && c.dispute() != nil:
		return *c.dispute()
	case len(c.eligible) > 0:
		return reason.Unopposed.Of(c.eligible[0].Name)
	case len(c.excluded) == 0:
		return reason.NoCandidates
	case c.passed() == 0:
		return reason.NonePassed
	case c.missesUnkept() && len(c.unkept) == len(c.cases):
		return reason.RateNotKept.At(c.unkept...)
	}
	if ground, ok := c.tooFew(); ok {
		return ground
	}
	for i, r := range c.requirements {
		if !slices.ContainsFunc(c.excluded, func(e *entrant) bool { return !e.Requirements[i].Missed() }) {
			return reason.NoneMeets.Quoting(r.text)
		}
	}
	return reason.AllRuledOut
}

// passed counts the candidates that gave no wrong answer.
func (c *contest) passed() int {
	n := len(c.eligible)
	for _, e := range c.excluded {
		if !e.wrong() {
			n++
		}
	}
	return n
}

// doubt returns why the winner's time may not be that of the work, or why it may not qualify.
func (c *contest) doubt() (ground result.Reason, doubted bool) {
	switch {
	case c.verification != nil && c.verification.Empty != nil:
		return reason.NothingVerified.At(c.verification.Empty...), true
	case c.unverified(c.winner) != nil:
		return *c.unverified(c.winner), true
	case c.missesUnkept():
		return reason.RateNotKept.At(c.unkept...), true
	case c.starved() != nil:
		return reason.NoContention.At(c.starved()...), true
	case c.winner.leavesWork:
		return reason.WorkLeftRunning, true
	case c.winner.flattered != nil:
		return reason.AnswersKept.Quoting(string(c.winner.flattered.Repeats)), true
	}
	for _, e := range c.eligible {
		if e.edits != "" {
			return reason.InputEdited.Of(e.Name).Quoting(e.edits), true
		}
		if c.verification == nil && c.aloneSilent(e) {
			return reason.PrintedNothing.Of(e.Name), true
		}
	}
	return c.limitInDoubt()
}

// aloneSilent reports that a command printed nothing in a case in which a rival printed something.
func (c *contest) aloneSilent(e *entrant) bool {
	return slices.ContainsFunc(c.timings.Series, func(rival result.Series) bool {
		own := e.series[rival.Case]
		return own != nil && own.Silent() && rival.Printed != nil && !rival.Silent()
	})
}

// decisively returns how the winner beats its closest rival.
func (c *contest) decisively(closest *record, margin *result.Margin) (result.Reason, *result.Gap) {
	if len(c.objective) == 0 {
		return reason.MoreCasesWon.Of(closest.rival.Name).Counting(len(closest.won), len(closest.lost)), c.lead(margin)
	}
	gap := c.gap(c.deciding(c.winner, closest.rival))
	return reason.AheadOverall.Of(gap.Of).On(gap.Metric), gap
}

// kept returns why no rival replaces the baseline.
func (c *contest) kept(rival *entrant, switchIf float64) (result.Reason, *result.Gap) {
	o := c.deciding(c.winner, rival)
	deciding := c.scales[o.Metric]
	switch lacks := deciding.lacks(rival, c.winner); {
	case o.Verdict != result.BFaster:
		return reason.NoRivalAhead.On(c.first().described()), c.gap(o)
	case c.surelyBeats(rival, c.winner):
		return reason.GainTooSmall.Of(rival.Name).On(deciding.described()).With(switchIf), c.gap(o)
	case lacks > 0:
		return reason.RivalLacks.Of(rival.Name).On(deciding.described()).Counting(lacks), nil
	}
	return reason.RivalUnmatched.Of(rival.Name), c.gap(c.first().between(c.winner, rival))
}

// tie returns why the winner is no clear one.
func (c *contest) tie(closest *record, margin *result.Margin) (result.Reason, *result.Gap) {
	if len(c.objective) > 0 {
		return c.tieOverall(closest.rival), c.gap(c.first().between(c.winner, closest.rival))
	}
	if ahead := c.overtaker(); ahead != nil {
		return reason.Overtaken.Of(ahead.Name), nil
	}
	return c.tieByCount(closest, margin).Of(closest.rival.Name), c.lead(margin)
}

func (c *contest) tieOverall(rival *entrant) result.Reason {
	first, deciding := c.first(), c.deciding(c.winner, rival)
	switch lacks := max(first.lacks(c.winner, rival), c.scales[deciding.Metric].lacks(c.winner, rival)); {
	case lacks > 0:
		return reason.WinnerLacks.Of(rival.Name).Counting(lacks)
	case deciding.Verdict == result.BFaster:
		return reason.BarNotMet.Of(rival.Name)
	case first.between(c.winner, rival).Verdict == result.Equivalent:
		return reason.Alike.Of(rival.Name).On(first.described()).With(c.comparison.MinDifference)
	case c.outOfReach(rival):
		return c.tooFewUnits(rival)
	case c.footing(rival) != Close:
		return reason.Unconfirmed.Of(rival.Name).On(first.described())
	}
	return reason.NotSeparated.Of(rival.Name).On(first.described())
}

func (c *contest) tieByCount(d *record, margin *result.Margin) result.Reason {
	switch {
	case len(d.pairs) == 0:
		return reason.Untested
	case len(d.won) > len(d.lost):
		return reason.WinnerLacks.Counting(d.absent)
	case len(d.lost) > 0:
		return reason.CasesSplit.Counting(len(d.lost), len(d.won))
	case d.equivalent == len(d.pairs):
		return reason.Alike.With(c.comparison.MinDifference)
	case c.outOfReach(d.rival):
		return c.tooFewUnits(d.rival)
	case margin == nil || !near(margin.Ratio, margin.RatioLow, margin.RatioHigh):
		return reason.Unconfirmed
	}
	return reason.NotSeparated
}

// alone returns why the winner has no eligible rival.
func (c *contest) alone(closest *record, margin *result.Margin) (result.Reason, *result.Gap) {
	switch {
	case len(c.excluded) == 0:
		return reason.OnlyCandidate, nil
	case c.passed() < 2:
		return reason.OnlyVerified, nil
	case len(c.objective) > 0 && closest != nil:
		return reason.OnlyLeft, c.gap(c.first().between(c.winner, closest.rival))
	}
	return reason.OnlyLeft, c.lead(margin)
}
