package timings

import (
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// MarkFlattered sets Remembers for each series that may be ahead of a rival only because
// its input had to repeat: their first calls put the two the other way round, and it
// gains far more from repeating than the rival does.
func MarkFlattered(t *result.Timings) {
	// A process's first call also meets a heap that has still to grow, which costs less than this.
	const leastGain = 1.5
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
				s.Remembers = s.Remembers || turned && gainsMore
			}
		}
	}
}

// coldStart returns the nanoseconds by which any first call may exceed later ones, since
// its code and data are in no cache. More code takes longer to fetch, up to a point.
func coldStart(call float64) float64 {
	const least, factor, most = 2e3, 30, 40e3
	return least + min(factor*call, most)
}
