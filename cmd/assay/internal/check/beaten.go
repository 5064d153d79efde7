package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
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
	reason := fmt.Sprintf("%s is now decisively beaten by %s on %s over all cases", c.chosen, rival, now.Metric)
	if now.Ratio != nil {
		reason += fmt.Sprintf(", where its figure is %s the rival's", times(1 / *now.Ratio))
	}
	return reason + "."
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

// price finds whether a rival that was conceded has gone further ahead over all
// cases: by more than the tolerance, and clear of the record's interval.
func (c *checker) price(rival string) []Finding {
	was := c.record.overall(c.chosen, rival)
	if !c.conceded(rival) || was == nil || was.Ratio == nil || c.record.outdated != "" {
		return nil
	}
	// lead returns the log of the factor by which the rival is ahead, with its interval.
	lead := func(o result.Overall) (low, x, high float64) {
		if !c.record.higher(o.Metric) {
			o = o.From(rival)
		}
		return math.Log(*cmp.Or(o.RatioLow, new(0.0))), math.Log(*o.Ratio), math.Log(*cmp.Or(o.RatioHigh, new(math.Inf(1))))
	}
	_, before, most := lead(*was)
	risen := func(e *evidence) string {
		for _, o := range e.decision.Overall {
			if o = o.From(c.chosen); o.A != c.chosen || o.B != rival || o.Metric != was.Metric || o.Ratio == nil {
				continue
			}
			if least, now, _ := lead(o); now-before > math.Log1p(c.Tolerance) && least > most {
				return fmt.Sprintf("The price of %s has risen by %s: %s was %s better on %s, and is now %s better; the tolerance is %s.",
					c.chosen, fmt.Sprintf("%.1f%%", 100*math.Expm1(now-before)), rival, times(math.Exp(before)), was.Metric, times(math.Exp(now)), unit.Percent(c.Tolerance))
			}
		}
		return ""
	}
	if !slices.Equal(c.record.decision.Weights, c.now.decision.Weights) {
		return []Finding{{Name: "keeps its price against " + rival, Skipped: true, Reason: "The weights have changed since the record."}}
	}
	return []Finding{brokenBy("keeps its price against "+rival, risen(c.now))}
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
			return fmt.Sprintf("%s is now decisively beaten by %s, with a mean rank of %s against %s.",
				c.chosen, rival, unit.Number(e.ranking.Ranks[c.chosen]), unit.Number(e.ranking.Ranks[rival]))
		default:
			reason := fmt.Sprintf("%s is now decisively beaten by %s (cases lost: %d, won: %d)", c.chosen, rival, len(lost), len(won))
			if p.Ratio != nil {
				reason += fmt.Sprintf("; at %s it takes %s as long", p.Label(), times(1 / *p.Ratio))
			}
			return reason + "."
		}
	}
	return ""
}
