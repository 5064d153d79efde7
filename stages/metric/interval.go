package metric

import (
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// IsPercentile reports that the metric is a percentile of single calls, the least and the most included.
func (m Metric) IsPercentile() bool { return m.quantile != nil }

// PercentileInterval returns bounds of confidence 1 - alpha for a percentile that a series has samples of.
// Calls of one round are not taken to be independent. While the percentile is Unproven, only its Ceiling bounds it.
func (m Metric) PercentileInterval(s *result.Series, alpha float64) (low, high float64) {
	q := *m.quantile
	at := func(q float64) float64 { return stats.Quantile(s.Samples, q) }
	if m.OfLatencies(s) {
		at = Pooled(s).Quantile
	}
	if q == 0 || q == 1 {
		return at(q), at(q)
	}
	counts, above := m.callsAbove(s, at(q))
	slack := stats.QuantileSlack(q, counts, above, alpha)
	low, high = at(max(0, q-slack)), at(min(1, q+slack))
	if _, needed := m.Unproven(s); needed > 0 {
		high = m.Ceiling(s)
	}
	return low, high
}

// Thin reports that the metric is a high percentile that is Unproven, or of which a typical round has no call beyond it.
func (m Metric) Thin(s *result.Series) bool {
	if m.quantile == nil || *m.quantile <= 0.5 || *m.quantile == 1 || len(s.Samples) == 0 {
		return false
	}
	counts, _ := m.callsAbove(s, 0)
	_, needed := m.Unproven(s)
	return needed > 0 || stats.Median(counts)*(1-*m.quantile) < 1
}

// callsAbove returns how many calls each round has, and how many of them took longer than a time.
func (m Metric) callsAbove(s *result.Series, ns float64) (counts, above []float64) {
	if m.OfLatencies(s) {
		for _, h := range histograms(s) {
			var n int64
			for _, bucket := range h.Latencies {
				if float64(bucket.From) > ns {
					n += bucket.Count
				}
			}
			counts, above = append(counts, float64(h.Count())), append(above, float64(n))
		}
		return counts, above
	}
	rounds := m.Rounds(s)
	if rounds == nil {
		rounds = []Round{{Samples: s.Samples}}
	}
	for _, r := range rounds {
		var n int
		for _, sample := range r.Samples {
			if sample > ns {
				n++
			}
		}
		counts, above = append(counts, float64(len(r.Samples))), append(above, float64(n))
	}
	return counts, above
}
