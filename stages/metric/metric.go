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
	"unicode"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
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
	// Any other metric is in the series' Readings, or only stored.
	statistic func([]float64) float64
	scale     float64 // from the unit of its Readings to Unit; 0 is 1
	// rough, for a stored figure that would vary if it were read again, says by how much at most.
	rough func(float64) float64
	// counted says that readings which all agree are exact.
	counted bool
	// quantile is set for a statistic that histograms give too.
	quantile *float64
	ofLoad   bool
}

// The metrics that Assay measures by itself.
var (
	// Time is what a call costs, with its share of any cost that comes once in many calls.
	Time   = Metric{Name: "time", Title: "Time", Unit: Nanoseconds, statistic: stats.Mean}
	Median = Metric{Name: "median", Title: "Median", Unit: Nanoseconds, statistic: stats.Median, quantile: new(0.5), stored: func(s *result.Series) *float64 { return s.Median }}
	P95    = Metric{Name: "p95", Title: "p95", Unit: Nanoseconds, statistic: quantile(0.95), quantile: new(0.95), stored: func(s *result.Series) *float64 { return s.P95 }}
	P99    = Metric{Name: "p99", Title: "p99", Unit: Nanoseconds, statistic: quantile(0.99), quantile: new(0.99)}
	P999   = Metric{Name: "p99.9", Title: "p99.9", Unit: Nanoseconds, statistic: quantile(0.999), quantile: new(0.999)}
	Mean   = Metric{Name: "mean", Title: "Mean", Unit: Nanoseconds, statistic: stats.Mean}
	Min    = Metric{Name: "min", Title: "Minimum", Unit: Nanoseconds, statistic: quantile(0), quantile: new(0.0)}
	Max    = Metric{Name: "max", Title: "Maximum", Unit: Nanoseconds, statistic: quantile(1), quantile: new(1.0)}

	CPUTime    = Metric{Name: "cpu_time", Title: "CPU time", Unit: Nanoseconds}
	Allocs     = Metric{Name: "allocs", Title: "Allocations", Unit: plain(""), counted: true}
	AllocBytes = Metric{Name: "alloc_bytes", Title: "Allocated", Unit: Bytes, counted: true}

	Setup = Metric{Name: "setup", Title: "Set-up", Unit: Nanoseconds, stored: func(s *result.Series) *float64 { return s.Setup },
		rough: func(x float64) float64 { return x / 2 }}
	// A process is watched once, and its peak moves with the collector's timing and by whole pages.
	PeakRSS = Metric{Name: "peak_rss", Title: "Peak RSS", Unit: Memory, stored: func(s *result.Series) *float64 { return float(s.PeakRSS) },
		rough: func(x float64) float64 { return min(0.15*x+512*unit.KB, x/2) }}
	PeakHeap = Metric{Name: "peak_heap", Title: "Peak heap", Unit: Memory, stored: func(s *result.Series) *float64 { return float(s.PeakHeap) },
		rough: func(x float64) float64 { return 0.15 * x }}
	Retained = Metric{Name: "retained_bytes", Title: "Retained", Unit: Bytes, stored: func(s *result.Series) *float64 { return s.Retained },
		rough: func(x float64) float64 { return x / 4 }}
	OutputBytes = Metric{Name: "output_bytes", Title: "Output", Unit: Bytes, stored: func(s *result.Series) *float64 { return float(s.OutputBytes) }}
	Quality     = Metric{Name: "quality", Title: "Quality", Unit: Share, Higher: true, stored: func(s *result.Series) *float64 { return s.Quality }}
)

// MedianSample is the median of the samples, be they calls or batches. It describes the measuring, so no study can name it.
var MedianSample = Metric{Name: "median sample", Unit: Nanoseconds, statistic: stats.Median}

// The metrics of a load stage. They give way to a study's own metric or fact of the same name.
var (
	Throughput = Metric{Name: "throughput", Title: "Throughput", Unit: PerSecond, Higher: true, ofLoad: true}
	ErrorRate  = Metric{Name: "error_rate", Title: "Errors", Unit: Unit{ParsePercent, unit.Percent, Share.Ticks}, ofLoad: true}
	Capacity   = Metric{Name: "capacity", Title: "Capacity", Unit: PerSecond, Higher: true, ofLoad: true}
)

// OfLoad reports that only a load stage measures the metric.
func (m Metric) OfLoad() bool { return m.ofLoad }

// NeedsRate reports that the metric means nothing where the generator was behind.
func (m Metric) NeedsRate() bool { return m.OfSamples() || m.ofLoad && m.Is(Throughput) }

// Contended reports that under load a metric depends on whether the clients ran side by side.
func (m Metric) Contended() bool { return m.NeedsRate() || m.Is(CPUTime) }

// Disturbed reports that the load on a series was not the one asked for, so that its figure shows nothing.
func (m Metric) Disturbed(s *result.Series) bool {
	return m.NeedsRate() && s.Behind() || m.Contended() && s.Starved()
}

// Objective returns what decides under load, if the study does not say.
func Objective(axis string) Metric {
	if axis == result.ClientsAxis {
		return Throughput
	}
	return P99
}

// Taken reports that a new metric or fact cannot have a name.
func Taken(name string, declared []result.Metric) bool {
	m, err := Named(name, declared)
	return err == nil && !m.ofLoad
}

// Beside lists the metrics that are not of the timed samples, in the order in
// which a report shows them: the built-in ones, and then the declared ones.
func Beside(declared []result.Metric) []Metric {
	all := []Metric{CPUTime, Allocs, AllocBytes, PeakRSS, PeakHeap, Retained, Setup, OutputBytes, Quality}
	for _, d := range declared {
		m := Metric{Name: d.Name, Title: d.Name, Higher: d.Better == result.Higher}
		m.Unit, m.scale = unitNamed(d.Unit)
		all = append(all, m)
	}
	for _, m := range []Metric{Throughput, ErrorRate, Capacity} {
		if !slices.ContainsFunc(declared, func(d result.Metric) bool { return strings.EqualFold(d.Name, m.Name) }) {
			all = append(all, m)
		}
	}
	return all
}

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
func Named(written string, declared []result.Metric) (Metric, error) {
	all := append([]Metric{Time, Median, P95, Mean, Min, Max}, Beside(declared)...)
	if i := slices.IndexFunc(all, func(m Metric) bool { return m.Name == written }); i >= 0 {
		return all[i], nil
	}
	name := strings.Map(func(r rune) rune {
		if r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return '_'
	}, written)
	if name == "p50" { // a summary has it too
		return Median, nil
	}
	if i := slices.IndexFunc(all, func(m Metric) bool { return strings.EqualFold(m.Name, name) }); i >= 0 {
		return all[i], nil
	}
	if digits, ok := strings.CutPrefix(name, "p"); ok {
		if p, err := strconv.ParseFloat(digits, 64); err == nil {
			if !(0 <= p && p <= 100) {
				return Metric{}, errors.New("a percentile is at most 100; write p99 or p99.9")
			}
			return Metric{Name: name, Title: name, Unit: Nanoseconds, statistic: quantile(p / 100), quantile: new(p / 100)}, nil
		}
	}
	names := make([]string, len(all))
	for i, m := range all {
		names[i] = m.Name
	}
	return Metric{}, fmt.Errorf("unknown metric %.40q; %s", written, doc.Suggest(name, names))
}

// Is reports whether two metrics are the same.
func (m Metric) Is(other Metric) bool { return m.Name == other.Name }

// IsPeak reports that the figure over several cases is the highest of them, and no mean.
func (m Metric) IsPeak() bool { return m.Is(PeakRSS) || m.Is(PeakHeap) }

// OfSamples reports that the metric is a statistic of the timed samples.
func (m Metric) OfSamples() bool { return m.statistic != nil }

// Of returns the figure of a series, or nil if it has none. It is never NaN.
func (m Metric) Of(s *result.Series) *float64 {
	switch known, figured := s.Metrics[m.Name]; {
	case m.Hidden(s):
		return nil
	case m.OfLatencies(s) && (m.stored == nil || len(s.Turns) > 0):
		return m.ofHistograms(s)
	case m.stored != nil:
		return m.stored(s)
	case figured:
		return &known
	case m.Is(Time) && len(s.Samples) == 0:
		return s.Median
	case m.OfSamples() && !m.Is(Time):
		return result.Finite(m.statistic(s.Samples))
	}
	units := m.Units(s)
	if m.ofLoad && m.Is(ErrorRate) { // errors in a few rounds count
		return result.Finite(stats.Mean(units))
	}
	median := stats.Median(units)
	// One slow round may be the machine's doing. More are the candidate's, and count.
	if n := float64(len(units)); m.Summed() && n > 2 && (n*stats.Mean(units)-slices.Max(units))/(n-1) > Lopsided*median {
		return result.Finite(stats.Mean(units))
	}
	return result.Finite(median)
}

// Lopsided is the factor from which a mean and a typical figure tell different stories.
const Lopsided = 1.25

// Summed reports that the figure stands for a total over many calls, so that a
// few costly ones must count for all that they cost.
func (m Metric) Summed() bool {
	return m.Is(Mean) || m.Is(Time) || m.Is(CPUTime)
}

// Exact returns the least and the most that a figure can be, if it is known
// without sampling. For most such figures the two are the same.
func (m Metric) Exact(s *result.Series) (low, high float64, ok bool) {
	x := m.Of(s)
	r, read := s.Readings[m.Name]
	switch {
	case x == nil || m.OfSamples():
		return 0, 0, false
	case read:
		return *x, *x, r.Exact || m.counted && len(r.Values) > 1 && slices.Min(r.Values) == slices.Max(r.Values)
	case m.rough != nil:
		return *x - m.rough(*x), *x + m.rough(*x), true
	}
	return *x, *x, true
}

// Better reports whether x is a better figure than y.
func (m Metric) Better(x, y float64) bool { return x != y && x > y == m.Higher }
