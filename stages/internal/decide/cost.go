package decide

import (
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

const (
	// material is the least factor that is worth a reviewer's attention. A test can show far smaller ones.
	material = 1.1
	// materialPeak is the least difference between two peaks of memory that is, since peaks move by whole pages.
	materialPeak = unit.MB
)

// Material reports that a ratio, in either direction, is worth a reviewer's attention.
func Material(ratio float64) bool { return factor(ratio) >= material }

// costs returns the price of the winner, which is B in each test: the decision's own, and
// each metric beside the objective on which it is shown to be worse by enough to matter.
func (c *contest) costs(price *result.Overall) (costs []result.Overall) {
	if price != nil && price.Verdict == result.AFaster {
		costs = append(costs, *price)
	}
	// A baseline that is ruled out, or that the team gives up, may be the better on the objective too.
	if b := c.baseline; b != nil && b != c.winner && (price == nil || price.A != b.Name) {
		if o := c.first().between(b, c.winner); o.Verdict == result.AFaster {
			costs = append(costs, o)
		}
	}
	for _, m := range c.costly() {
		for _, o := range c.worseOn(m, result.AFaster) {
			listed := func(m metric.Metric) bool {
				return slices.ContainsFunc(costs, func(known result.Overall) bool { return known.Metric == m.Name && known.A == o.A })
			}
			repeats := m.Is(metric.CPUTime) && listed(metric.Time) && c.echoesTime(m) || m.Is(metric.PeakHeap) && listed(metric.PeakRSS)
			if !listed(m) && !repeats {
				costs = append(costs, o)
			}
		}
	}
	return costs
}

// costly lists the metrics beside the objective on which the winner could have a price.
func (c *contest) costly() []metric.Metric {
	return slices.DeleteFunc(c.measured(), func(m metric.Metric) bool {
		return m.Is(c.first().Metric) || c.timings.Undirected(m.Name) || c.incidental(m)
	})
}

// doubtfulCost returns an undecided test by which the winner looks worse on a metric that a reader is shown, or nil.
func (c *contest) doubtfulCost() *result.Overall {
	for _, m := range c.costly() {
		if !c.differs(m) {
			continue
		}
		if doubts := c.worseOn(m, result.Undecided); doubts != nil {
			return &doubts[0]
		}
	}
	return nil
}

// worseOn returns the tests with a verdict in which the winner's figure on a metric is worse than that of its alternatives.
// A rival is left out if it would only repeat the figure of one before it.
func (c *contest) worseOn(m metric.Metric, verdict string) (costs []result.Overall) {
	s, others := c.scale(m), c.alternatives(m)
	if s.tests == nil && others != nil {
		var pairs [][2]*entrant
		for _, other := range others {
			pairs = append(pairs, [2]*entrant{other, c.winner})
		}
		s.testAll(pairs)
	}
	var named []float64
	for _, other := range others {
		o, cases := s.between(other, c.winner), s.shared(other, c.winner)
		if o.Verdict != verdict || len(cases) == 0 {
			continue
		}
		theirs, own := s.over(other, cases), s.over(c.winner, cases)
		if !m.Better(theirs, own) || !apart(m, theirs, own, material) {
			continue
		}
		if other == c.baseline || !slices.ContainsFunc(named, func(x float64) bool { return !apart(m, x, theirs, material) }) {
			costs, named = append(costs, o), append(named, theirs)
		}
	}
	return costs
}

// suspect returns the undecided case in which an eligible rival leads the winner by most, if that is by far.
func (c *contest) suspect() (worst *result.Margin) {
	if c.winner == nil || len(c.cases) < 2 {
		return nil
	}
	most := metric.Lopsided
	for _, p := range c.first().byCase(c.winner) {
		if !c.byName[p.B].Eligible || p.Verdict != result.Undecided || p.Ratio == nil {
			continue
		}
		if c.first().Better(*p.Ratio, 1) && factor(*p.Ratio) > most {
			most, worst = factor(*p.Ratio), &result.Margin{Rival: p.B, Case: p.Case, Ratio: p.Ratio, RatioLow: p.RatioLow, RatioHigh: p.RatioHigh}
		}
	}
	return worst
}

// measured lists time, and the metrics beside it that any candidate has.
func (e *evidence) measured() []metric.Metric {
	return append([]metric.Metric{metric.Time}, timings.Having(e.timings)...)
}

// alternatives returns what the winner's figure on a metric is a price against. First comes the best
// on it of the rivals that the winner does not beat, since the price is what a reader chooses between
// them by. Then comes the baseline that it replaces, or else the runner-up, which
// the gain is against, and then the best of all eligible rivals.
func (c *contest) alternatives(m metric.Metric) []*entrant {
	level := slices.DeleteFunc(c.rivals(), func(rival *entrant) bool { return c.footing(rival) == Ahead })
	others := []*entrant{bestOn(m, level)}
	if b := c.baseline; b != nil && b != c.winner && len(c.scale(m).shared(b, c.winner)) > 0 {
		others = append(others, b)
	} else if rivals := c.rivals(); len(rivals) > 0 {
		others = append(others, bestOn(m, rivals[:1]), bestOn(m, rivals))
	}
	return slices.DeleteFunc(phrase.Distinct(others), func(e *entrant) bool { return e == nil })
}

// bestOn returns the entrant with the best figure over all cases, or nil.
func bestOn(m metric.Metric, entrants []*entrant) (best *entrant) {
	for _, e := range entrants {
		if x, ok := e.Metrics[m.Name]; ok && (best == nil || m.Better(x, best.Metrics[m.Name])) {
			best = e
		}
	}
	return best
}

// apart reports that two figures of a metric differ by at least a factor.
func apart(m metric.Metric, x, y, factor float64) bool {
	if m.IsPeak() && math.Abs(x-y) < materialPeak {
		return false
	}
	return x != y && math.Abs(x-y) >= (factor-1)*min(math.Abs(x), math.Abs(y))
}

// echoesTime reports that a metric tells nothing that time does not, for any eligible candidate.
func (c *contest) echoesTime(m metric.Metric) bool {
	return m.Is(metric.CPUTime) && !slices.ContainsFunc(c.eligible, func(e *entrant) bool {
		return apart(m, e.Metrics[m.Name], e.Metrics[metric.Time.Name], metric.Lopsided)
	})
}

// selfReported reports that the objective is a figure which the candidates' commands write themselves.
func (e *evidence) selfReported() bool {
	return e.proposal != nil && e.timings.Load == nil && slices.ContainsFunc(e.proposal.Metrics, func(d result.DeclaredMetric) bool {
		return d.Name == e.first().Name && d.Code == nil
	}) && !e.proposal.OfBenches()
}

// incidental reports that a metric describes the script that measures a candidate, and not the candidate.
func (e *evidence) incidental(m metric.Metric) bool {
	ofProcess := slices.ContainsFunc([]metric.Metric{metric.Time, metric.CPUTime, metric.PeakRSS, metric.OutputBytes}, m.Is)
	return ofProcess && e.selfReported() && !slices.ContainsFunc(e.decisive(), m.Is)
}

// differs reports that a metric sets the eligible candidates and the baseline well apart.
func (c *contest) differs(m metric.Metric) bool {
	var figures []float64
	for _, e := range c.entrants {
		if x, ok := e.Metrics[m.Name]; ok && (e.Eligible || e == c.baseline) {
			figures = append(figures, x)
		}
	}
	if figures == nil || c.incidental(m) || c.echoesTime(m) {
		return false
	}
	return apart(m, slices.Min(figures), slices.Max(figures), metric.Lopsided)
}
