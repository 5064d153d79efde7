package decide

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// flips lists what would change the decision, as far as that can be computed.
func (c *contest) flips(d *result.Decision) []result.Flip {
	flips := []result.Flip{}
	for _, rival := range c.rivals() {
		if d.Basis == result.Kept {
			flips = append(flips, c.bySwitch(rival)...)
		}
		flips = append(flips, c.byWeight(rival)...)
	}
	for _, rival := range c.excluded {
		flips = append(flips, c.byRequirement(rival)...)
	}
	return flips
}

func (c *contest) bySwitch(rival *entrant) []result.Flip {
	scales := c.gains(rival)
	if scales == nil {
		return nil
	}
	var gain float64
	for _, s := range scales {
		gain = max(gain, c.sureGain(s, rival))
	}
	return []result.Flip{{Kind: result.FlipSwitch, Rival: rival.Name, By: &gain}}
}

// byWeight finds, for each case that a rival wins, the share of the calls at which
// the weighted means meet, with the other cases in their present proportions.
func (c *contest) byWeight(rival *entrant) (flips []result.Flip) {
	s := c.first()
	if s.IsPeak() { // it is the highest, however rare its case
		return nil
	}
	lead := func(at result.Case) (float64, bool) { // the winner's, in the metric's unit
		own, other := c.winner.figure(s.Metric, at), rival.figure(s.Metric, at)
		if own == nil || other == nil {
			return 0, false
		}
		if s.Higher {
			return *own - *other, true
		}
		return *other - *own, true
	}
	var sum, total float64
	for _, at := range c.cases {
		if x, ok := lead(at); ok {
			sum, total = sum+c.share(at)*x, total+c.share(at)
		}
	}
	for _, at := range c.records[rival.Name].lost {
		here, _ := lead(at)
		rest := (sum - c.share(at)*here) / (total - c.share(at))
		if weight := rest / (rest - here); here < 0 && rest > 0 && 0 < weight && weight < 1 {
			flips = append(flips, result.Flip{Kind: result.FlipWeight, Rival: rival.Name, Case: at, Weight: &weight})
		}
	}
	slices.SortStableFunc(flips, func(a, b result.Flip) int { return cmp.Compare(*a.Weight, *b.Weight) })
	return flips[:min(len(flips), maxAlike)]
}

// byRequirement names the requirement that alone keeps out a candidate that beats the winner.
func (c *contest) byRequirement(rival *entrant) []result.Flip {
	o := c.deciding(c.winner, rival)
	unconfirmed := o.Verdict == result.Undecided && o.Ratio != nil && o.RatioLow == nil &&
		c.first().leads(rival, c.winner) && Material(*o.Ratio)
	if len(rival.Grounds) != 1 || rival.Grounds[0].Kind != reason.Misses.Kind || o.Verdict != result.BFaster && !unconfirmed {
		return nil
	}
	i := slices.IndexFunc(rival.Requirements, result.Finding.Missed)
	f := rival.Requirements[i]
	flip := result.Flip{Kind: result.FlipRequirement, Rival: rival.Name, Case: f.Case, Requirement: f.Text, Worst: f.Worst, Limit: f.Limit, AheadOn: o.Metric}
	flip.Unconfirmed = unconfirmed
	switch j := f.Judged; {
	case f.Worst == nil || *f.Limit == 0 || !c.requirements[i].bounds():
	case j != nil && j.Relative && j.Estimate != nil:
		flip.By = result.Finite(math.Abs(*j.Estimate/j.Limit - 1))
	default:
		flip.By = result.Finite(math.Abs(*f.Worst / *f.Limit - 1))
	}
	return []result.Flip{flip}
}
