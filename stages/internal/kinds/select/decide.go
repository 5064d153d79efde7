package selection

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A contest is the candidates in their final order, with the winner's record.
type contest struct {
	*evidence
	eligible, excluded []*entrant // best first; in the order of the study
	duels              map[string]*duel
}

// A duel is the winner's record against one other candidate. The winner is A in each pair.
type duel struct {
	rival      *entrant
	pairs      []result.Pair
	won, lost  []result.Case
	equivalent int
	absent     int // cases in which only the rival has a time
}

// beaten reports that the winner won more cases than it lost, and would have
// even by losing each one that it lacks.
func (d *duel) beaten() bool { return len(d.won) > len(d.lost)+d.absent }

func (e *evidence) decide() *result.Decision {
	c := &contest{evidence: e}
	for _, entrant := range e.entrants() {
		if entrant.Eligible {
			c.eligible = append(c.eligible, entrant)
		} else {
			c.excluded = append(c.excluded, entrant)
		}
	}
	c.score()
	c.rank()
	d := &result.Decision{Basis: result.NoWinner, Consequences: []string{}, Standings: []result.Standing{}}
	for _, entrant := range slices.Concat(c.eligible, c.excluded) {
		d.Standings = append(d.Standings, entrant.Standing)
	}
	if len(c.eligible) == 0 {
		d.Recommendation = c.noWinner()
		reason.Remark(&d.Remarks, c.caveats(nil)...)
		return d
	}
	c.fight()
	closest := c.closest()
	switch {
	case len(c.eligible) == 1:
		d.Basis = result.OnlyEligible
	case closest.beaten():
		d.Basis, d.Decisive = result.Faster, true
	default:
		d.Basis = result.Tie
	}
	d.Winner, d.Margin = &c.winner().Name, closest.margin(d.Decisive)
	d.Recommendation, d.Consequences = c.recommend(d, closest), c.consequences(closest)
	reason.Remark(&d.Remarks, c.caveats(d)...)
	return d
}

func (c *contest) winner() *entrant { return c.eligible[0] }

// score counts the verdicts among the eligible.
func (c *contest) score() {
	eligible := map[string]*entrant{}
	for _, entrant := range c.eligible {
		eligible[entrant.Name] = entrant
	}
	for _, p := range c.comparison.Pairs {
		p = p.From(p.Faster())
		if faster, slower := eligible[p.A], eligible[p.B]; p.Verdict == result.AFaster && faster != nil && slower != nil {
			faster.Wins++
			faster.Score++
			slower.Losses++
			slower.Score--
		}
	}
}

// rank orders the eligible by score, then by fewer missing cases, then by time
// at the largest size. Names come last, so the order of the study plays no part.
func (c *contest) rank() {
	byScore := func(a, b *entrant) int { return cmp.Or(b.Score-a.Score, a.Missing-b.Missing) }
	slices.SortFunc(c.eligible, byScore)
	for rest := c.eligible; len(rest) > 0; {
		n := 1
		for n < len(rest) && byScore(rest[0], rest[n]) == 0 {
			n++
		}
		cases := c.largest(rest[:n])
		times := map[*entrant]float64{}
		for _, entrant := range rest[:n] {
			times[entrant] = entrant.logTime(cases)
		}
		slices.SortFunc(rest[:n], func(a, b *entrant) int {
			return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a.Name, b.Name))
		})
		rest = rest[n:]
	}
}

// largest returns the cases of the largest size in which all the entrants have a time.
func (e *evidence) largest(entrants []*entrant) []result.Case {
	var cases []result.Case
	for _, at := range e.cases {
		switch {
		case slices.ContainsFunc(entrants, func(c *entrant) bool { return c.median(at) == nil }):
		case cases == nil || at.Size > cases[0].Size:
			cases = []result.Case{at}
		case at.Size == cases[0].Size:
			cases = append(cases, at)
		}
	}
	return cases
}

// logTime orders candidates as the geometric mean of their medians does.
func (c *entrant) logTime(cases []result.Case) float64 {
	sum := 0.0
	for _, at := range cases {
		sum += math.Log(*c.median(at))
	}
	return sum
}

// fight gathers the winner's direct results.
func (c *contest) fight() {
	c.duels = map[string]*duel{}
	for _, rival := range slices.Concat(c.eligible[1:], c.excluded) {
		d := &duel{rival: rival}
		for _, at := range c.winner().lacking {
			if rival.median(at) != nil {
				d.absent++
			}
		}
		c.duels[rival.Name] = d
	}
	for _, p := range c.comparison.Pairs {
		p = p.From(c.winner().Name)
		d := c.duels[p.B]
		if p.A != c.winner().Name || d == nil {
			continue
		}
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

// closest returns the duel that limits the claim: with the best rival that the
// winner did not beat, else with the runner-up. A winner with no eligible rival
// is set beside the excluded one that did best against it, if there is any.
func (c *contest) closest() *duel {
	for _, rival := range c.eligible[1:] {
		if d := c.duels[rival.Name]; !d.beaten() {
			return d
		}
	}
	if len(c.eligible) > 1 {
		return c.duels[c.eligible[1].Name]
	}
	var best *duel
	for _, rival := range c.excluded {
		d := c.duels[rival.Name]
		if len(d.pairs) > 0 && (best == nil ||
			cmp.Or(len(d.won)-len(d.lost)-len(best.won)+len(best.lost), cmp.Compare(rival.Name, best.rival.Name)) < 0) {
			best = d
		}
	}
	return best
}

// margin picks the comparison to quote: at the largest size, the one that
// flatters the winner least. With wonOnly it is among the cases won.
func (d *duel) margin(wonOnly bool) *result.Margin {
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
