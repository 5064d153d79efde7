// Package timings summarises, groups, checks and shows timed samples, whether
// Assay measured or imported them. All that it gives follows from the samples alone.
package timings

import (
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Summarize sets a series' median, quartiles and p95 from its samples or turns. A series
// with no samples keeps what it has.
func Summarize(s *result.Series) {
	if len(s.Samples) == 0 {
		return
	}
	if len(s.Turns) > 0 {
		pool := metric.LatenciesOf(s.Turns...)
		s.Q1, s.Median, s.Q3 = result.Finite(pool.Quantile(0.25)), result.Finite(pool.Quantile(0.5)), result.Finite(pool.Quantile(0.75))
		s.P95 = metric.P95.Of(s)
		return
	}
	q := stats.Quantiles(s.Samples, 0.25, 0.5, 0.75, 0.95)
	s.Q1, s.Median, s.Q3, s.P95 = result.Finite(q[0]), result.Finite(q[1]), result.Finite(q[2]), result.Finite(q[3])
}

// Figure sets the Metrics of each series that has a result.
func Figure(t *result.Timings) {
	all := append([]metric.Metric{metric.Time, metric.Median, metric.Mean, metric.P95}, metric.Beside(t.Metrics)...)
	if t.Load != nil {
		all = append(all, metric.P99, metric.P999)
	}
	for i := range t.Series {
		s := &t.Series[i]
		s.Metrics = nil
		if s.Status != result.OK {
			continue
		}
		s.Metrics = map[string]float64{}
		for _, m := range all {
			if x := m.Of(s); x != nil {
				s.Metrics[m.Name] = *x
			}
		}
	}
}

// Having lists the metrics beside time of which some series has a figure.
func Having(t *result.Timings) []metric.Metric {
	return slices.DeleteFunc(metric.Beside(t.Metrics), func(m metric.Metric) bool {
		return !slices.ContainsFunc(t.Series, func(s result.Series) bool { return s.Status == result.OK && m.Of(&s) != nil })
	})
}

// Timed reports whether a series has a time, be it only a summary.
func Timed(s *result.Series) bool { return s.Status == result.OK && s.Median != nil }

// Sampled reports whether a series has samples that count.
func Sampled(s *result.Series) bool { return s.Status == result.OK && len(s.Samples) > 0 }

// A Group is the series of one case, in the order of the study.
type Group struct {
	result.Case
	Series []*result.Series
}

// ByCase groups the series that keep accepts. Cases with none are left out.
func ByCase(t *result.Timings, keep func(*result.Series) bool) []Group {
	var groups []Group
	index := map[result.Case]int{}
	for i := range t.Series {
		s := &t.Series[i]
		if !keep(s) {
			continue
		}
		at, ok := index[s.Case]
		if !ok {
			at, index[s.Case] = len(groups), len(groups)
			groups = append(groups, Group{Case: s.Case})
		}
		groups[at].Series = append(groups[at].Series, s)
	}
	return groups
}
