// Package metric says what can be known of a candidate in a case: each metric's
// name, unit and direction, and how it is read from a series. Stages and
// exhibits work on a Metric, so none of them lists the metrics that there are.
//
// The package is Assay's own; its API may change in any release.
package metric

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Metric is a figure that a candidate has in each case. It is sampled by
// round, or exact: one figure for the whole series.
type Metric struct {
	Name   string // as a study writes it
	Title  string // as a table's head does
	Unit   Unit
	Higher bool // more is better

	// stored reads the figure if a series has a field for it.
	stored func(*result.Series) *float64
	// statistic, for a metric of the timed samples, turns some into its figure.
	statistic func([]float64) float64
}

// The metrics that Assay measures by itself.
var (
	// Time is what a call costs, and what verdicts are on.
	Time   = Metric{Name: "time", Title: "Time", Unit: Nanoseconds, statistic: stats.Median, stored: Median.stored}
	Median = Metric{Name: "median", Title: "Median", Unit: Nanoseconds, statistic: stats.Median, stored: func(s *result.Series) *float64 { return s.Median }}
	P95    = Metric{Name: "p95", Title: "p95", Unit: Nanoseconds, statistic: quantile(0.95), stored: func(s *result.Series) *float64 { return s.P95 }}
	Mean   = Metric{Name: "mean", Title: "Mean", Unit: Nanoseconds, statistic: stats.Mean}
	Min    = Metric{Name: "min", Title: "Minimum", Unit: Nanoseconds, statistic: quantile(0)}
	Max    = Metric{Name: "max", Title: "Maximum", Unit: Nanoseconds, statistic: quantile(1)}

	Setup       = Metric{Name: "setup", Title: "Set-up", Unit: Nanoseconds, stored: func(s *result.Series) *float64 { return s.Setup }}
	PeakRSS     = Metric{Name: "peak_rss", Title: "Peak RSS", Unit: Memory, stored: func(s *result.Series) *float64 { return float(s.PeakRSS) }}
	PeakHeap    = Metric{Name: "peak_heap", Title: "Peak heap", Unit: Memory, stored: func(s *result.Series) *float64 { return float(s.PeakHeap) }}
	OutputBytes = Metric{Name: "output_bytes", Title: "Output", Unit: Bytes, stored: func(s *result.Series) *float64 { return float(s.OutputBytes) }}
	Quality     = Metric{Name: "quality", Title: "Quality", Unit: Share, Higher: true, stored: func(s *result.Series) *float64 { return s.Quality }}
)

// Beside lists the metrics that are not of the timed samples, in the order in
// which a report shows them.
func Beside() []Metric { return []Metric{PeakRSS, PeakHeap, Setup, OutputBytes, Quality} }

func quantile(q float64) func([]float64) float64 {
	return func(samples []float64) float64 { return stats.Quantile(samples, q) }
}

func float(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

// Named returns the metric that a study means by a name, in any letter case.
func Named(written string) (Metric, error) {
	all := append([]Metric{Median, P95, Mean, Min, Max}, Beside()...)
	name := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(written))
	if name == "p50" { // a summary has it too
		return Median, nil
	}
	if i := slices.IndexFunc(all, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return all[i], nil
	}
	if digits, ok := strings.CutPrefix(name, "p"); ok {
		if p, err := strconv.ParseFloat(digits, 64); err == nil {
			if !(0 <= p && p <= 100) {
				return Metric{}, errors.New("a percentile is at most 100; write p99 or p99.9")
			}
			return Metric{Name: name, Title: name, Unit: Nanoseconds, statistic: quantile(p / 100)}, nil
		}
	}
	names := make([]string, len(all))
	for i, m := range all {
		names[i] = m.Name
	}
	return Metric{}, fmt.Errorf("unknown figure %.40q; %s", written, doc.Suggest(name, names))
}

// Is reports whether two metrics are the same.
func (m Metric) Is(other Metric) bool { return m.Name == other.Name }

// Of returns the figure of a series, or nil if it has none. It is never NaN.
func (m Metric) Of(s *result.Series) *float64 {
	if m.stored != nil {
		return m.stored(s)
	}
	return result.Finite(m.statistic(s.Samples))
}
