package timings

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// The thresholds are far above a quiet machine's figures, since a warning that
// every shared machine trips would soon go unread. Shares are of the median.
const (
	noisySpread = 0.3  // interquartile range on one input, or of the ratios
	driftStep   = 0.15 // from the first half of the rounds to the second
	driftAlpha  = 0.01 // over all cases
	modeGap     = 0.25 // between the medians of two modes
	modeClarity = 4    // that gap over the sum of their interquartile ranges
	coarseTick  = 0.02 // the clock's step
)

// Warnings returns what the samples say against the conditions of measuring:
// at most one caveat each on noise, drift, two modes and the clock's resolution.
func Warnings(t *result.Timings) []result.Reason {
	groups := ByCase(t, Sampled)
	var noisy, drifting, split, coarse suspects
	for _, g := range groups {
		for _, s := range g.Series {
			if t.Load == nil && atResolution(s.Samples) { // under load a sample is the mean of a turn
				coarse.add(s.Candidate, g.Case, 1)
			} else {
				split.add(s.Candidate, g.Case, modes(s))
			}
		}
		u := unrestOf(g, t.Design, len(groups))
		noisy.add("", g.Case, u.noise)
		drifting.add("", g.Case, u.drift)
	}
	drifted := reason.Drifted
	if !t.Design.Interleaved() {
		drifted = reason.DriftedUnmatched
	}
	split.worst++ // as a ratio
	var load []result.Reason
	if t.Load != nil {
		load = loadWarnings(t)
	}
	return slices.Concat(load, noisy.as(reason.Noisy), drifting.as(drifted), split.as(reason.TwoModes), coarse.as(reason.CoarseClock))
}

// suspects gathers where one fault shows, and how badly at worst.
type suspects struct {
	candidates []string
	cases      []result.Case
	worst      float64
}

// add notes a fault of some size; 0 is none.
func (s *suspects) add(candidate string, c result.Case, size float64) {
	if size > 0 {
		s.candidates, s.cases, s.worst = append(s.candidates, candidate), append(s.cases, c), max(s.worst, size)
	}
}

// as returns the caveat, if the fault showed anywhere.
func (s *suspects) as(kind result.Reason) []result.Reason {
	if s.cases == nil {
		return nil
	}
	names := slices.DeleteFunc(phrase.Distinct(s.candidates), func(name string) bool { return name == "" })
	return []result.Reason{kind.Of(names...).At(phrase.Distinct(s.cases)...).With(s.worst)}
}

// atResolution reports whether samples read zero, or only a few ticks of a coarse clock.
func atResolution(samples []float64) bool {
	ticks := slices.Sorted(slices.Values(samples))
	median := stats.Median(ticks)
	ticks = slices.Compact(ticks)
	if median <= 0 || len(samples) < 10 || 3*len(ticks) > len(samples) {
		return median <= 0
	}
	for i := 1; i < len(ticks); i++ {
		if ticks[i]-ticks[i-1] < coarseTick*median {
			return false
		}
	}
	return true
}

// spread returns the interquartile range as a share of the median.
func spread(x []float64) float64 {
	q := stats.Quantiles(x, 0.25, 0.5, 0.75)
	if q[1] <= 0 {
		return 0
	}
	return (q[2] - q[0]) / q[1]
}

// noise returns the spread of a case if it is high. A machine disturbs every
// candidate, so the steadiest one, or the steadiest ratio, speaks for it.
func noise(series []*result.Series, design result.Design) float64 {
	var within, between []float64
	var previous []metric.Round
	for _, s := range series {
		rounds := metric.MedianSample.Rounds(s)
		if rounds == nil {
			rounds = []metric.Round{{Samples: s.Samples}}
		}
		var spreads []float64
		for _, r := range rounds {
			if len(r.Samples) >= 4 {
				spreads = append(spreads, spread(r.Samples))
			}
		}
		if spreads != nil {
			within = append(within, stats.Median(spreads))
		}
		if as, bs := metric.Matched(previous, rounds); design != result.Forks && len(as) >= 8 && slices.Min(as) > 0 {
			for i := range as {
				bs[i] /= as[i]
			}
			between = append(between, spread(bs))
		}
		previous = rounds
	}
	// Ratios also move with the input, so they count only where rounds are too short to judge.
	if within == nil {
		within = between
	}
	if within == nil || slices.Min(within) < noisySpread {
		return 0
	}
	return slices.Min(within)
}

// drift returns how far the times of a case moved from the first half of the
// measuring to the second, if that is far and every candidate moved the same way.
// A candidate that retired early has no say.
func drift(series []*result.Series, alpha float64) float64 {
	var steps []float64
	firm := false
	for _, s := range series {
		units := metric.MedianSample.Units(s)
		if len(units) < 14 {
			continue
		}
		early, late := units[:len(units)/2], units[len(units)/2:]
		step := math.Log(stats.Median(late) / stats.Median(early))
		if result.Finite(step) == nil || math.Abs(step) < math.Log1p(driftStep) {
			return 0
		}
		steps, firm = append(steps, step), firm || stats.MannWhitney(early, late).P < alpha/float64(len(series))
	}
	if !firm || slices.Min(steps)*slices.Max(steps) < 0 {
		return 0
	}
	return math.Expm1(math.Abs(stats.Mean(steps)))
}

// modes returns how far apart the two modes of a series are, if it has two:
// among its rounds, or among its samples once each round's level is taken out.
func modes(s *result.Series) float64 {
	var levelled []float64
	for _, r := range metric.MedianSample.Rounds(s) {
		// The median would jump between modes of like size; the minimum does not.
		if level := slices.Min(r.Samples); len(r.Samples) >= 4 && level > 0 {
			for _, x := range r.Samples {
				levelled = append(levelled, x/level)
			}
		}
	}
	return max(gap(metric.MedianSample.Units(s)), gap(levelled))
}

// gap cuts values in two, with at least a fifth on each side, and returns the
// distance between the parts if they stand clear of each other.
func gap(values []float64) float64 {
	if len(values) < 20 {
		return 0
	}
	x := slices.Sorted(slices.Values(values))
	if x[0] <= 0 {
		return 0
	}
	for i := range x {
		x[i] = math.Log(x[i])
	}
	// A window, since a few stray values may lie between the modes.
	window, cut := len(x)/40, len(x)/5
	for i := cut; i <= len(x)-len(x)/5; i++ {
		if x[i+window]-x[i-1-window] > x[cut+window]-x[cut-1-window] {
			cut = i
		}
	}
	low, high := stats.Quantiles(x[:cut], 0.25, 0.5, 0.75), stats.Quantiles(x[cut:], 0.25, 0.5, 0.75)
	distance := high[1] - low[1]
	if distance < math.Log1p(modeGap) || distance < modeClarity*(low[2]-low[0]+high[2]-high[0]) {
		return 0
	}
	return math.Expm1(distance)
}
