package decide

import (
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// maxAlike is how many candidates get a caveat of one sort each. The rest share one.
const maxAlike = 6

// caveats returns what a reader must know beside the decision.
func (c *contest) caveats(d *result.Decision) (caveats []result.Reason) {
	switch n := c.passed(); {
	case n < 2 && (c.verification != nil || n < len(c.entrants)):
		caveats = append(caveats, reason.TooFewVerified.Counting(n, len(c.eligible)+len(c.excluded)))
	case n < 2:
		caveats = append(caveats, reason.TooFewCandidates.Counting(n))
	}
	if c.verification == nil {
		caveats = append(caveats, reason.Unverified)
	}
	for _, m := range c.objective {
		caveats = append(caveats, timings.TooFew(c.timings, m)...)
	}
	caveats = append(caveats, each(c.excluded, reason.MoreRuledOut, func(e *entrant) (result.Reason, bool) {
		return c.ahead(reason.RuledOut.For(e.Grounds...), e), true
	})...)
	if d.Winner == nil {
		return caveats
	}
	if s := c.growing(c.winner); s != nil {
		caveats = append(caveats, reason.WinnerGrows.Of(c.winner.Name).At(s.Case).With(*s.Retained))
	}
	switch behind := c.overtaker(); {
	case d.Basis == result.Tie && behind != nil:
		caveats = append(caveats, reason.Behind.Of(behind.Name, c.winner.Name))
	case d.Basis == result.Tie:
		caveats = append(caveats, c.tieBreak(d.Margin))
	case d.Decisive:
		caveats = append(caveats, c.tieBroken()...)
	}
	return slices.Concat(caveats, c.limitsInDoubt(), c.switchInDoubt(d),
		each(c.rivals(), reason.MoreAhead.On(c.first().described()), func(e *entrant) (result.Reason, bool) {
			r := c.ahead(reason.Ahead, e)
			return r, r.Cases != nil
		}),
		each(c.eligible, reason.MoreLacking, func(e *entrant) (result.Reason, bool) {
			return reason.Lacking.Of(e.Name).At(e.lacking...), e.lacking != nil
		}))
}

// each returns the caveat, if any, on each entrant. Past a few it only names them, in more.
func each(entrants []*entrant, more result.Reason, caveat func(*entrant) (result.Reason, bool)) (caveats []result.Reason) {
	for _, e := range entrants {
		switch r, ok := caveat(e); {
		case !ok:
		case len(caveats) < maxAlike:
			caveats = append(caveats, r)
		default:
			more.Candidates = append(more.Candidates, e.Name)
		}
	}
	if more.Candidates != nil {
		caveats = append(caveats, more)
	}
	return caveats
}

// ahead gives a reason a rival, and the cases in which it beats the winner, if any.
func (c *contest) ahead(r result.Reason, e *entrant) result.Reason {
	if d := c.records[e.Name]; d != nil && d.lost != nil {
		return r.Of(e.Name, c.winner.Name).At(d.lost...).On(c.first().described())
	}
	return r.Of(e.Name)
}

// tieBreak names the rivals that the winner did not beat, and what put it first.
func (c *contest) tieBreak(margin *result.Margin) result.Reason {
	first, second := c.winner, c.rivals()[0]
	tied := []string{first.Name}
	for _, rival := range c.rivals() {
		if !c.beats(rival) {
			tied = append(tied, rival.Name)
		}
	}
	if len(tied) > 1 && c.outOfReach(c.byName[tied[1]]) {
		return reason.OrderUnproven.Of(tied...).Quoting(c.timings.Design.Unit())
	}
	if len(c.objective) > 0 && len(tied) > 1 && c.first().restsOnMix(first, c.byName[tied[1]]) {
		return reason.TieOfMix.Of(tied[:2]...)
	}
	cases := c.largest([]*entrant{first, second})
	tie, why := reason.Tie, reason.ByName
	switch {
	case len(c.objective) > 0:
		if s := c.scales[c.deciding(first, second).Metric]; s.leads(first, second) || s.leads(second, first) {
			why = reason.ByFigure.Quoting(s.Name)
		}
	case first.Score > second.Score:
		why = reason.ByScore
	case first.Missing < second.Missing:
		why = reason.ByCoverage
	case first.logTime(cases) < second.logTime(cases) && cases[0].Size == 0:
		why = reason.ByMedian
	case first.logTime(cases) < second.logTime(cases):
		why = reason.ByLargest
	}
	if margin == nil || margin.RatioLow == nil || margin.RatioHigh == nil || max(factor(*margin.RatioLow), factor(*margin.RatioHigh)) > metric.Lopsided {
		tie = reason.TieUntested
	}
	return tie.Of(tied...).For(why)
}

// tieBroken says where a later metric of the objective decided for want of evidence on the first.
func (c *contest) tieBroken() []result.Reason {
	names, later := []string{c.winner.Name}, ""
	for _, rival := range c.rivals() {
		if len(c.objective) > 1 && c.first().between(c.winner, rival).Verdict == result.Undecided {
			names, later = append(names, rival.Name), c.deciding(c.winner, rival).Metric
		}
	}
	if later == "" {
		return nil
	}
	return []result.Reason{reason.TieBroken.Of(names...).Quoting(c.first().Name, later)}
}
