package metric

import (
	"math"
	"slices"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A percentile of time is that of single calls. A series has those in one of three forms: as its
// samples, in the histograms of its turns under load, or as Singles beside samples that are batches.

// OfLatencies reports that the series' figure comes from its histograms, and not from its samples.
func (m Metric) OfLatencies(s *result.Series) bool {
	return m.quantile != nil && len(s.Turns)+len(s.Singles) > 0
}

// Hidden reports that the metric is a percentile of calls that the series has timed only in batches.
func (m Metric) Hidden(s *result.Series) bool { return m.quantile != nil && s.OnlyBatches }

// A histogram has the times of one round's calls.
type histogram struct {
	round int
	Latencies
}

// histograms returns those of a series that hold anything.
func histograms(s *result.Series) (all []histogram) {
	for _, turn := range s.Turns {
		all = append(all, histogram{turn.Round, LatenciesOf(turn)})
	}
	for _, singles := range s.Singles {
		all = append(all, histogram{singles.Round, bucketsOf(singles)})
	}
	return slices.DeleteFunc(all, func(h histogram) bool { return len(h.Latencies) == 0 })
}

// bucketsOf reads what it can of Singles, which a report's reader may have damaged.
func bucketsOf(singles result.Singles) Latencies {
	const halfStep = 0.01
	buckets := make(Latencies, 0, len(singles.NS))
	for i, ns := range singles.NS[:min(len(singles.NS), len(singles.Counts))] {
		if count := int64(singles.Counts[i]); count > 0 {
			from, to := math.Round(ns*(1-halfStep)), math.Round(ns*(1+halfStep))
			buckets = append(buckets, hdrhistogram.Bar{From: int64(from), To: int64(to), Count: count})
		}
	}
	return buckets
}

func pooled(all []histogram) (pool Latencies) {
	for _, h := range all {
		pool = pool.with(h.Latencies)
	}
	return pool
}

// Pooled returns all calls in a series' histograms, so that a stall in one round counts.
func Pooled(s *result.Series) Latencies { return pooled(histograms(s)) }

// ofHistograms returns the figure of a metric that is OfLatencies.
func (m Metric) ofHistograms(s *result.Series) *float64 {
	if m.Short(s) > 0 {
		return nil
	}
	return result.Finite(Pooled(s).Quantile(*m.quantile))
}

// Steady returns the percentile of all calls but those of the worst round: one
// slow round may be the machine's doing. The metric must be OfLatencies.
func (m Metric) Steady(s *result.Series) float64 {
	all := histograms(s)
	if values, _ := m.byHistogram(s); len(values) > 2 {
		worst := slices.Index(values, slices.Max(values))
		all = slices.Delete(all, worst, worst+1)
	}
	return pooled(all).Quantile(*m.quantile)
}

// Calm returns what a percentile of single calls would be if the machine's interruptions made it. They hit up
// to one short call in fifty, for some tens of microseconds, and the clock cannot tell them from the
// call's own work. It is false unless the percentile stands on such a step, at twice the calls below it.
func (m Metric) Calm(s *result.Series) (float64, bool) {
	const hit, longest = 0.02, 50e3
	if m.quantile == nil || *m.quantile <= 0.5 || len(s.Singles) == 0 {
		return 0, false
	}
	calls := Pooled(s)
	figure, calm := calls.Quantile(*m.quantile), calls.Quantile(*m.quantile-hit)
	return calm, figure > 2*calm && figure-calm < longest
}

// byHistogram returns the percentile in each round that timed anything, and that round.
func (m Metric) byHistogram(s *result.Series) (values []float64, rounds []int) {
	for _, h := range histograms(s) {
		values, rounds = append(values, h.Quantile(*m.quantile)), append(rounds, h.round)
	}
	return values, rounds
}

// Unproven returns how many calls a series has timed singly and how many it takes to show that a high
// percentile keeps a limit, if that is more. A tail of one call in n is missed by 3n calls one time in twenty.
// Under load a stricter rule holds: see Short.
func (m Metric) Unproven(s *result.Series) (timed, needed int) {
	if m.quantile == nil || *m.quantile <= 0.5 || *m.quantile == 1 || len(s.Turns) > 0 || s.OnlyBatches {
		return 0, 0
	}
	timed, needed = len(s.Samples), int(min(math.Ceil(3/(1-*m.quantile)-1e-6), math.MaxInt32))
	if len(s.Singles) > 0 {
		timed = int(Pooled(s).Count())
	}
	if timed >= needed {
		return 0, 0
	}
	return timed, needed
}

// Ceiling returns the most that a percentile can be, given a series' mean: no more than one call in twenty
// takes twenty times as long, and none takes longer than its batch. It is infinite for any other metric.
func (m Metric) Ceiling(s *result.Series) float64 {
	switch {
	case m.quantile == nil || len(s.Samples) == 0 || len(s.Turns) > 0:
		return math.Inf(1)
	case *m.quantile == 1:
		return slices.Max(s.Samples) * float64(max(1, s.Batch))
	}
	return stats.Mean(s.Samples) / (1 - *m.quantile)
}
