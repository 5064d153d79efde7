package timings

import (
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// MarkFlattered sets Remembers for each series that may be ahead of a rival only because
// its input had to repeat: their first calls put the two the other way round, and it
// gains far more from repeating than the rival does.
func MarkFlattered(t *result.Timings) {
	// A process's first call also meets a heap that has still to grow, which costs less than this.
	const leastGain = 1.5
	const farAhead = 3
	compared := func(s *result.Series) bool {
		return Sampled(s) && len(s.Firsts) > 0 && s.Repeats != result.RepeatAsked
	}
	for _, group := range ByCase(t, compared) {
		repeated, fresh := make([]float64, len(group.Series)), make([]float64, len(group.Series))
		for i, s := range group.Series {
			repeated[i] = *metric.Time.Of(s)
			fresh[i] = max(repeated[i], stats.Median(s.Firsts)-coldStart(repeated[i]))
		}
		for i, s := range group.Series {
			for rival := range group.Series {
				turned := repeated[i] < repeated[rival] && fresh[i] > fresh[rival]
				gainsMore := fresh[i]*repeated[rival] > leastGain*fresh[rival]*repeated[i]
				// A cold start hides the miss of a cache of quick answers. But that stores its answer, and then does next to nothing.
				stored := s.StoresOnce && repeated[rival] > farAhead*repeated[i] && stats.Median(s.Firsts) > stats.Median(group.Series[rival].Firsts)
				s.Remembers = s.Remembers || turned && gainsMore || stored
			}
		}
	}
}

// Repeated returns the caveats on inputs that repeat: who was flattered, and that the study asked for it.
func Repeated(t *result.Timings) (found []result.Reason) {
	for _, name := range t.Names {
		remembers := reason.Remembers.Of(name)
		for _, s := range t.Series {
			if s.Candidate == name && s.Remembers && s.Edits == "" { // an edit has a caveat of its own
				remembers = remembers.At(append(remembers.Cases, s.Case)...).Quoting(string(s.Repeats))
			}
		}
		if remembers.Cases != nil {
			found = append(found, remembers)
		}
	}
	if slices.ContainsFunc(t.Series, func(s result.Series) bool { return s.Repeats == result.RepeatAsked }) {
		found = append(found, reason.OneInput)
	}
	return found
}

// coldStart returns the nanoseconds by which any first call may exceed later ones, since
// its code and data are in no cache. More code takes longer to fetch, up to a point.
func coldStart(call float64) float64 {
	const least, factor, most = 2e3, 30, 40e3
	return least + min(factor*call, most)
}
