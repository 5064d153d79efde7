package gate

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Record holds a candidate's ratios to its rivals against those in earlier timings,
// so that a slower machine alone changes nothing. One rival in a case is enough to keep the limit.
// A figure that needs no rival is held against the candidate's own, and is against nobody.
type Record struct {
	Chosen  string
	Timings *result.Timings
	// Outdated says that its ratios come from a method that has since been corrected.
	Outdated bool
	// Elsewhere says that it comes from another kind of machine, so that no time of it stands alone.
	Elsewhere bool
}

func (r Record) questions(t *result.Timings, m metric.Metric, share float64) (all []question) {
	recorded, fresh := placed(r.Timings), placed(t)
	for _, own := range t.Series {
		if own.Candidate != r.Chosen {
			continue
		}
		at := place{r.Chosen, own.Case}
		if then, now := recorded[at], fresh[at]; standsAlone(m, then, now) {
			if !r.Elsewhere || m.Unit.Ticks != metric.Nanoseconds.Ticks {
				all = append(all, question{direct(m, "", then, now, share)})
			}
			continue
		}
		if r.Outdated {
			continue
		}
		var q question
		for _, rival := range t.Names {
			other := place{rival, own.Case}
			then, now := logRatios(m, recorded[other], recorded[at]), logRatios(m, fresh[other], fresh[at])
			if rival == r.Chosen || len(then) == 0 || len(now) == 0 {
				continue
			}
			q = append(q, test{
				Held: result.Held{Candidate: r.Chosen, Against: rival, Metric: m.Name, Case: own.Case, Before: typical(then), Now: typical(now)},
				judge: func(method verdict.Method, family int) verdict.Ruling {
					return method.SinceRecord(then, now, verdict.Worsening(share, m.Higher, family))
				},
			})
		}
		all = append(all, q)
	}
	return all
}

// NextRecord samples timings until they are fine enough to be a Record. It holds the
// ratios of the chosen candidate against themselves, so only their intervals count.
type NextRecord struct{ Chosen string }

// recordShare is the part of a limit within which a record must keep itself.
// The rest is left for the chance by which a later run's estimate differs.
const recordShare = 0.6

func (r NextRecord) questions(t *result.Timings, m metric.Metric, share float64) []question {
	return Record{Chosen: r.Chosen, Timings: t}.questions(t, m, recordShare*share)
}

// standsAlone reports that two series of one candidate can be held against each other
// with no rival: the figure is exact, a count, or too near zero for a ratio.
func standsAlone(m metric.Metric, then, now *result.Series) bool {
	if then == nil || now == nil || m.OfSamples() || m.Of(then) == nil || m.Of(now) == nil {
		return false
	}
	counts := m.Is(metric.Allocs) || m.Is(metric.AllocBytes)
	return counts || exact(m, then) || exact(m, now) || reachesZero(m, then) || reachesZero(m, now)
}

func exact(m metric.Metric, s *result.Series) bool {
	_, _, ok := m.Exact(s)
	return ok
}

// reachesZero reports a reading of zero or less. A time of zero is only a coarse clock.
func reachesZero(m metric.Metric, s *result.Series) bool {
	return !m.OfSamples() && slices.ContainsFunc(m.Units(s), func(x float64) bool { return x <= 0 })
}

// logRatios returns b's figure over a's in each round that both ran, as a log. There are
// none if either is missing, reaches zero or was disturbed.
func logRatios(m metric.Metric, a, b *result.Series) []float64 {
	if a == nil || b == nil || reachesZero(m, a) || reachesZero(m, b) || m.Disturbed(a) || m.Disturbed(b) {
		return nil
	}
	return verdict.LogRatios(metric.Matched(m.Rounds(a), m.Rounds(b)))
}

func typical(logRatios []float64) float64 { return math.Exp(stats.Median(logRatios)) }
