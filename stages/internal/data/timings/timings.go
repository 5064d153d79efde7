// Package timings summarises, groups, checks and shows timed samples, whether
// Assay measured or imported them. All that it gives follows from the samples alone.
package timings

import (
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Summarize sets a series' median, quartiles and p95 from its single calls. A series
// with no samples keeps what it has.
func Summarize(s *result.Series) {
	switch {
	case len(s.Samples) == 0:
	case s.OnlyBatches:
		s.Q1, s.Median, s.Q3, s.P95 = nil, result.Finite(stats.Median(s.Samples)), nil, nil
	case metric.Median.OfLatencies(s):
		pool := metric.Pooled(s)
		at := func(q float64) *float64 { return result.Finite(pool.Quantile(q)) }
		s.Q1, s.Median, s.Q3, s.P95 = at(0.25), at(0.5), at(0.75), at(0.95)
		if metric.P95.Short(s) > 0 {
			s.P95 = nil
		}
	default:
		q := stats.Quantiles(s.Samples, 0.25, 0.5, 0.75, 0.95)
		s.Q1, s.Median, s.Q3, s.P95 = result.Finite(q[0]), result.Finite(q[1]), result.Finite(q[2]), result.Finite(q[3])
	}
}

// HiddenError is the error for a study that asks for a percentile which is Hidden in a series.
func HiddenError(m metric.Metric, s *result.Series) error {
	return fmt.Errorf("%s is a figure of single calls, and those of %s%s cannot be timed singly: "+
		"they are too short for the clock, or run only in batches, as in a Go benchmark; use time, which is their mean",
		m.Name, s.Candidate, phrase.At(s.Case))
}

// AllHidden returns a HiddenError if that is why no series has a figure of the metric.
func AllHidden(t *result.Timings, m metric.Metric) (err error) {
	for i := range t.Series {
		if s := &t.Series[i]; m.Hidden(s) {
			err = HiddenError(m, s)
		} else if Timed(s) {
			return nil
		}
	}
	return err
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

// Having lists the metrics beside time of which some series has a figure. That nothing is retained goes without saying.
func Having(t *result.Timings) []metric.Metric {
	return slices.DeleteFunc(metric.Beside(t.Metrics), func(m metric.Metric) bool {
		if m.Is(metric.Retained) {
			return !slices.ContainsFunc(t.Series, result.Series.Grows)
		}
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
