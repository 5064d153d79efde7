package decide

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A contest is the candidates in the order of the evidence, with the winner's record.
type contest struct {
	*evidence
	eligible, excluded []*entrant // best first; in the order of the study
	winner             *entrant
	records            map[string]*record
}

// A record is the winner's results against one other candidate, case by case, on
// the first metric. The winner is A in each pair.
type record struct {
	rival      *entrant
	pairs      []result.Pair
	won, lost  []result.Case
	equivalent int
	absent     int // cases in which only the rival has a time
}

// beaten reports that the winner won more cases than it lost, and would have
// even by losing each one that it lacks.
func (d *record) beaten() bool { return len(d.won) > len(d.lost)+d.absent }

func newDecision() *result.Decision {
	return &result.Decision{
		Basis: result.NoWinner, Consequences: []string{}, Standings: []result.Standing{},
		Objective: []string{}, Overall: []result.Overall{}, Flips: []result.Flip{},
	}
}

func (e *evidence) decide() *result.Decision {
	c, d := &contest{evidence: e}, newDecision()
	if e.timings.AllUntouched() {
		return c.untouched(d)
	}
	c.rank(d)
	c.boundRuledOut(d)
	c.winner = c.pick(d)
	if c.winner == nil {
		d.Conclusion, d.Findings = c.conclude(d, nil), append(d.Findings, c.caveats(d)...)
		return d
	}
	c.gatherRecords()
	closest := c.closest()
	d.Winner, d.Basis = &c.winner.Name, c.basis()
	d.Decisive = d.Basis == result.Faster || d.Basis == result.BetterOn
	if best := c.eligible[0]; best != c.winner {
		d.Price = new(c.deciding(best, c.winner))
	}
	d.Margin = closest.margin(d.Decisive)
	if len(c.objective) > 0 && closest != nil {
		o := c.deciding(c.winner, closest.rival)
		d.Margin = &result.Margin{Rival: o.B, Ratio: o.Ratio, RatioLow: o.RatioLow, RatioHigh: o.RatioHigh}
	}
	_, doubted := c.doubt()
	_, mayMiss := c.limitInDoubt()
	unseen := c.unverified(c.winner) != nil
	if d.Decisive && doubted || d.Basis == result.OnlyEligible && (mayMiss || unseen) {
		d.Basis, d.Decisive = result.Doubtful, false
	}
	d.WorstCase = c.worstCase()
	d.Conclusion, d.Flips = c.conclude(d, closest), c.flips(d)
	d.Findings = append(d.Findings, c.caveats(d)...)
	return d
}

// rank judges, tests and orders the candidates, and notes all that in the decision.
func (c *contest) rank(d *result.Decision) {
	for _, e := range c.entrants {
		c.judge(e)
		if e.Eligible {
			c.eligible = append(c.eligible, e)
		} else {
			c.excluded = append(c.excluded, e)
		}
	}
	clear(c.scales) // their kind of mean depends on who is eligible
	for _, m := range c.decisive() {
		d.Overall = append(d.Overall, c.scale(m).testAll(allPairs(c.entrants))...)
	}
	c.score()
	if len(c.objective) == 0 {
		c.rankByCount()
	} else {
		c.rankByObjective()
	}
	for _, e := range slices.Concat(c.eligible, c.excluded) {
		e.Metrics = map[string]float64{}
		for _, m := range slices.Concat(c.decisive(), c.measured()) {
			if s := c.scale(m); len(s.cases) > 0 && len(s.shared(e)) == len(s.cases) {
				e.Metrics[m.Name] = s.over(e, s.cases)
			}
		}
		d.Standings = append(d.Standings, e.Standing)
	}
	for _, m := range c.objective {
		d.Objective = append(d.Objective, m.Name)
	}
	for _, at := range c.cases {
		if c.shares[at] > 0 {
			d.Weights = append(d.Weights, result.Weight{Case: at, Share: c.shares[at]})
		}
	}
	d.Baseline, d.Because = c.Baseline, c.Because
	if c.baseline != nil {
		d.SwitchIf = cmp.Or(c.switchIf, &c.comparison.MinDifference)
	}
	if len(c.eligible) > 0 {
		d.Best = &c.eligible[0].Name
	}
}

// first returns the scale of the metric that decides first.
func (e *evidence) first() *scale { return e.scale(e.decisive()[0]) }

// deciding returns the first test of the objective that separates two candidates,
// or else that of its first metric. Too few measurements for an interval are no
// tie, so no later metric breaks it.
func (e *evidence) deciding(a, b *entrant) result.Overall {
	for _, m := range e.decisive() {
		if o := e.scale(m).between(a, b); o.Verdict == result.AFaster || o.Verdict == result.BFaster {
			return o
		} else if o.Verdict == result.Undecided && o.RatioLow == nil && o.RatioHigh == nil {
			break
		}
	}
	return e.first().between(a, b)
}

// surelyBeats reports that the objective puts a ahead of b, that up to the metric which
// does so a lacks no case, and that it trails on none by more than min_difference.
func (e *evidence) surelyBeats(a, b *entrant) bool {
	o := e.deciding(a, b)
	for _, m := range e.decisive() {
		s := e.scale(m)
		if s.lacks(a, b) > 0 {
			return false
		}
		if m.Name == o.Metric {
			break
		}
		if r := s.between(a, b).Ratio; r != nil && s.leads(b, a) && math.Abs(math.Log(*r)) > math.Log1p(e.comparison.MinDifference) {
			return false
		}
	}
	return o.Verdict == result.AFaster
}

// rankByObjective takes the metrics in turn, each among those whom none beats on
// the one before. Their figure on the first, and then their names, settle the rest.
func (c *contest) rankByObjective() {
	first := c.first()
	cases, figures := first.shared(c.eligible...), map[*entrant]float64{}
	for _, e := range c.eligible {
		figures[e] = first.over(e, cases)
		if first.Higher {
			figures[e] = -figures[e]
		}
	}
	rest := slices.SortedFunc(slices.Values(c.eligible), func(a, b *entrant) int {
		return cmp.Or(cmp.Compare(figures[a], figures[b]), a.Missing-b.Missing, cmp.Compare(a.Name, b.Name))
	})
	for c.eligible = nil; len(rest) > 0; {
		leaders := rest
		for _, m := range c.objective {
			unbeaten := slices.DeleteFunc(slices.Clone(leaders), func(e *entrant) bool {
				return slices.ContainsFunc(leaders, func(rival *entrant) bool {
					o := c.deciding(rival, e)
					return o.Metric == m.Name && o.Verdict == result.AFaster
				})
			})
			if len(unbeaten) > 0 { // verdicts over different cases can go round in a ring
				leaders = unbeaten
			}
		}
		c.eligible = append(c.eligible, leaders...)
		rest = slices.DeleteFunc(slices.Clone(rest), func(e *entrant) bool { return slices.Contains(leaders, e) })
	}
}

// pick returns the winner, or nil.
func (c *contest) pick(d *result.Decision) *entrant {
	switch chosen := c.byName[c.Choose]; {
	case len(c.eligible) == 0 || c.Choose != "" && (chosen == nil || !chosen.Eligible):
		return nil
	case c.Choose != "":
		return chosen
	case c.dispute() != nil, c.unopposed(c.eligible[0]):
		return nil
	case c.baseline == nil || !c.baseline.Eligible:
		return c.eligible[0]
	}
	for _, rival := range c.eligible {
		if c.replaces(rival, d.SwitchIf) {
			return rival
		}
	}
	return c.baseline
}

// replaces reports whether a rival is surely better than an eligible baseline by switch_if.
func (c *contest) replaces(rival *entrant, switchIf *float64) bool {
	return slices.ContainsFunc(c.gains(rival), func(s *scale) bool {
		if s.between(c.baseline, rival).Ratio == nil {
			return verdict.Limit{Line: *switchIf, Floor: true}.Exactly(c.sureGain(s, rival)).Answer == result.LimitKept
		}
		return c.switchRuling(s, rival, *switchIf).Answer == result.LimitKept
	})
}

// gains returns the metrics on which a rival that beats the baseline is better, up to the first on which it is worse.
func (c *contest) gains(rival *entrant) (scales []*scale) {
	if !c.surelyBeats(rival, c.baseline) {
		return nil
	}
	for _, m := range c.decisive() {
		switch s := c.scale(m); s.between(c.baseline, rival).Verdict {
		case result.AFaster:
			return scales
		case result.BFaster:
			scales = append(scales, s)
		}
	}
	return scales
}

// sureGain returns the share by which a rival is better than the baseline at the near end of the interval.
func (c *contest) sureGain(s *scale, rival *entrant) float64 {
	switch o := s.between(c.baseline, rival); {
	case o.Ratio == nil: // a figure is zero or less
		cases := s.shared(c.baseline, rival)
		return min(math.Abs(s.over(rival, cases)/s.over(c.baseline, cases)-1), math.MaxFloat64)
	case s.Higher:
		return *cmp.Or(o.RatioLow, new(1.0)) - 1
	default:
		return 1 - *cmp.Or(o.RatioHigh, new(1.0))
	}
}

func (c *contest) basis() string {
	switch {
	case c.Choose != "":
		return result.Chosen
	case len(c.eligible) == 1:
		return result.OnlyEligible
	case !slices.ContainsFunc(c.rivals(), func(rival *entrant) bool { return !c.beats(rival) }):
		if c.deciding(c.winner, c.rivals()[0]).Metric != metric.Time.Name {
			return result.BetterOn
		}
		return result.Faster
	case c.winner == c.baseline:
		return result.Kept
	}
	return result.Tie
}

// rivals returns the eligible candidates other than the winner, best first.
func (c *contest) rivals() []*entrant {
	return slices.DeleteFunc(slices.Clone(c.eligible), func(e *entrant) bool { return e == c.winner })
}

// beats reports that the evidence puts the winner ahead of a rival.
func (c *contest) beats(rival *entrant) bool {
	if len(c.objective) > 0 {
		return c.surelyBeats(c.winner, rival)
	}
	return c.records[rival.Name].beaten() && !c.first().leads(rival, c.winner)
}

// overtaker returns a rival that loses by the count of cases, and yet is ahead over all of them, or nil.
func (c *contest) overtaker() *entrant {
	for _, rival := range c.rivals() {
		if len(c.objective) == 0 && c.records[rival.Name].beaten() && !c.beats(rival) {
			return rival
		}
	}
	return nil
}

func (c *contest) gatherRecords() {
	c.records = map[string]*record{}
	for _, rival := range slices.Concat(c.rivals(), c.excluded) {
		d := &record{rival: rival}
		for _, at := range c.winner.lacking {
			if rival.figure(metric.Time, at) != nil {
				d.absent++
			}
		}
		c.records[rival.Name] = d
	}
	for _, p := range c.first().byCase(c.winner) {
		d := c.records[p.B]
		d.pairs = append(d.pairs, p)
		switch p.Verdict {
		case result.AFaster:
			d.won = append(d.won, p.Case)
		case result.BFaster:
			d.lost = append(d.lost, p.Case)
		case result.Equivalent:
			d.equivalent++
		}
	}
}

// closest returns the record that limits the claim: with the best rival that the
// winner did not beat, else with the runner-up. A winner with no eligible rival
// is set beside the excluded one that did best against it, if there is any.
func (c *contest) closest() *record {
	if rivals := c.rivals(); len(rivals) > 0 {
		return c.records[rivals[max(0, slices.IndexFunc(rivals, func(rival *entrant) bool { return !c.beats(rival) }))].Name]
	}
	var best *record
	for _, rival := range c.excluded {
		d := c.records[rival.Name]
		if len(d.pairs) > 0 && (best == nil ||
			cmp.Or(len(d.won)-len(d.lost)-len(best.won)+len(best.lost), cmp.Compare(rival.Name, best.rival.Name)) < 0) {
			best = d
		}
	}
	return best
}

// worstCase returns the case in which an eligible rival beats the winner by most, or nil.
func (c *contest) worstCase() (worst *result.Margin) {
	most, m := 0.0, c.first().Metric
	for _, rival := range c.rivals() {
		for _, p := range c.records[rival.Name].pairs {
			if p.Verdict != result.BFaster {
				continue
			}
			gap := math.Abs(verdict.LogRatio(*c.winner.figure(m, p.Case), *rival.figure(m, p.Case)))
			if p.Ratio != nil {
				gap = math.Abs(math.Log(*p.Ratio))
			}
			if gap > most {
				most, worst = gap, &result.Margin{Rival: p.B, Case: p.Case, Ratio: p.Ratio, RatioLow: p.RatioLow, RatioHigh: p.RatioHigh}
			}
		}
	}
	return worst
}

// margin picks the comparison to quote: at the largest size, the one that
// flatters the winner least. With wonOnly it is among the cases won.
func (d *record) margin(wonOnly bool) *result.Margin {
	if d == nil {
		return nil
	}
	var m *result.Margin
	for _, p := range d.pairs {
		if p.Ratio == nil || wonOnly && p.Verdict != result.AFaster {
			continue
		}
		if m == nil || p.Size > m.Size || p.Size == m.Size && *p.Ratio < *m.Ratio {
			m = &result.Margin{Rival: p.B, Case: p.Case, Ratio: p.Ratio, RatioLow: p.RatioLow, RatioHigh: p.RatioHigh}
		}
	}
	return m
}
