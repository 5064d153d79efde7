package check

import (
	"math"
	"slices"

	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// beaten words how an eligible rival beats the chosen candidate, unless the
// decision was made knowing that, or would stand all the same.
func (c *checker) beaten(e *evidence, rival string) string {
	now := e.overall(c.chosen, rival)
	switch {
	case !e.eligible(rival) || c.conceded(rival):
		return ""
	case len(e.decision.Objective) == 0 && e.decision.Baseline != c.chosen:
		return c.outcounted(e, rival)
	case now == nil || now.Verdict != result.BFaster:
		return ""
	case e.decision.Baseline == c.chosen && (e.decision.Winner == nil || *e.decision.Winner != rival):
		return ""
	}
	if was := c.record.overall(c.chosen, rival); c.record.eligible(rival) && was != nil && was.Metric == now.Metric && c.noNews(*was, *now) {
		return ""
	}
	return c.words().BeatenOverall(*now)
}

// noNews reports that the record knew of a defeat, or left the two level and the rival's lead
// is within the tolerance. Each new measurement of such a pair would be one more chance of an alarm.
func (c *checker) noNews(was, now result.Overall) bool {
	if was.Verdict == result.BFaster {
		return true
	}
	level := was.Verdict != result.AFaster && !c.now.timings.Imported
	return level && now.Ratio != nil && math.Abs(math.Log(*now.Ratio)) <= math.Log1p(c.Tolerance)
}

// conceded reports that the record kept the baseline, or the team's own choice,
// although a rival was ahead, be it by chance. A baseline was kept only against
// those that could have been chosen.
func (c *checker) conceded(rival string) bool {
	if basis := c.record.decision.Basis; basis != result.Chosen && (basis != result.Kept || !c.record.eligible(rival)) {
		return false
	}
	was := c.record.overall(c.chosen, rival)
	switch {
	case was == nil: // optimizers have only ranks
		ranks := c.record.ranking.Ranks
		rank, ranked := ranks[rival]
		return ranked && rank < ranks[c.chosen]
	case was.Ratio == nil:
		return was.Verdict == result.BFaster
	}
	return *was.Ratio != 1 && *was.Ratio > 1 == c.record.higher(was.Metric)
}

// price finds whether a rival that was conceded has gone further ahead over all cases, by more than the tolerance.
// A race has shown how the chosen candidate has changed, but not the rival. So after one, only a broken price is listed.
func (c *checker) price(rival string, raced bool) []Finding {
	was := c.record.overall(c.chosen, rival)
	if !c.conceded(rival) || was == nil || was.Ratio == nil || c.record.outdated != "" {
		return nil
	}
	f := Finding{Name: say.ClaimPrice(rival)}
	if !slices.Equal(c.record.decision.Weights, c.now.decision.Weights) {
		f.Skipped, f.Reason = true, say.WeightsChanged
		return []Finding{f}
	}
	fresh := first(c.now.decision.Overall, func(o result.Overall) bool {
		o = o.From(c.chosen)
		return o.A == c.chosen && o.B == rival && o.Metric == was.Metric && o.Ratio != nil
	})
	if fresh == nil { // the rival is gone
		return nil
	}
	// The ratios are to be the factors by which the rival is ahead.
	from := rival
	if c.record.higher(was.Metric) {
		from = c.chosen
	}
	before, now := was.From(from), fresh.From(from)
	held := result.Held{Against: rival, Metric: was.Metric, Before: *before.Ratio, Now: *now.Ratio, Judgement: stages.Price(before, now, c.Tolerance)}
	switch {
	case held.Answer == result.LimitBroken:
		f.Broken, f.Reason = true, c.words().Price(held)
	case raced:
		return nil
	case held.Answer == result.CannotTell:
		// Measured ratios are held case by case too, and rounds are added for those alone.
		f.InDoubt = c.now.timings.Imported || *held.Estimate > 1+c.Tolerance
		f.Skipped, f.Reason = !f.InDoubt, c.words().Price(held)
	}
	return []Finding{f}
}

// outcounted words how a rival beats the chosen candidate in more cases
// than it loses, unless the decision was made knowing all of those.
func (c *checker) outcounted(e *evidence, rival string) string {
	won, lost := e.verdicts(c.chosen, rival)
	if len(lost) <= len(won) {
		return ""
	}
	var known []result.Pair
	if c.record.eligible(rival) {
		_, known = c.record.verdicts(c.chosen, rival)
	}
	for _, p := range slices.Backward(lost) {
		switch {
		case slices.ContainsFunc(known, func(k result.Pair) bool { return k.Case == p.Case }):
		case e.ranking.Ranks != nil:
			return c.words().Outranked(rival, e.ranking.Ranks)
		default:
			return c.words().Outcounted(p, len(lost), len(won))
		}
	}
	return ""
}
