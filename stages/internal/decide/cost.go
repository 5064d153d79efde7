package decide

import (
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

const (
	// material is the least factor that is worth a reviewer's attention. A test can show far smaller ones.
	material = 1.1
	// materialPeak is the least difference between two peaks of memory that is, since peaks move by whole pages.
	materialPeak = unit.MB
)

// costs returns the price of the winner, which is B in each test: the decision's own, and
// each metric beside the objective on which it is shown to be worse by enough to matter.
func (c *contest) costs(price *result.Overall) (costs []result.Overall) {
	if price != nil && price.Verdict == result.AFaster {
		costs = append(costs, *price)
	}
	for _, m := range c.measured() {
		listed := func(m metric.Metric) bool {
			return slices.ContainsFunc(costs, func(o result.Overall) bool { return o.Metric == m.Name })
		}
		if m.Is(c.first().Metric) || listed(m) || c.timings.Undirected(m.Name) || c.incidental(m) {
			continue
		}
		other, s := c.alternative(m), c.scale(m)
		if other == nil || m.Is(metric.CPUTime) && listed(metric.Time) && c.echoesTime(m) || m.Is(metric.PeakHeap) && listed(metric.PeakRSS) {
			continue
		}
		if s.tests == nil {
			s.testAll([][2]*entrant{{other, c.winner}})
		}
		o, cases := s.between(other, c.winner), s.shared(other, c.winner)
		if o.Verdict == result.AFaster && apart(m, s.over(other, cases), s.over(c.winner, cases), material) {
			costs = append(costs, o)
		}
	}
	return costs
}

// measured lists time, and the metrics beside it that any candidate has.
func (e *evidence) measured() []metric.Metric {
	return append([]metric.Metric{metric.Time}, timings.Having(e.timings)...)
}

// alternative returns what the winner's figure on a metric is a price against: the baseline
// that it replaces, or else the eligible rival that does best on it. It may be nil.
func (c *contest) alternative(m metric.Metric) (best *entrant) {
	if b := c.baseline; b != nil && b != c.winner && len(c.scale(m).shared(b, c.winner)) > 0 {
		return b
	}
	for _, rival := range c.rivals() {
		if x, ok := rival.Metrics[m.Name]; ok && (best == nil || m.Better(x, best.Metrics[m.Name])) {
			best = rival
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
