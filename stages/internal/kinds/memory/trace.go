package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/result"
)

// traceLength is the number of points in a stored trace, and of cells in a sparkline.
const traceLength = 48

// A stretch is a time during which RSS is taken to be constant.
type stretch struct {
	rss int64
	ns  float64
}

// resident describes calls as if each began when the one before it ended.
func resident(readings []reading) result.Resident {
	out := result.Resident{Trace: []int64{}}
	var all []stretch
	for _, r := range readings {
		for _, rss := range r.Samples {
			all = append(all, stretch{rss, r.Span / float64(len(r.Samples))})
		}
		out.Span, out.Floor = out.Span+r.Span, max(out.Floor, r.Floor)
		out.Untraced = out.Untraced || r.Untraced
	}
	if all == nil {
		return out
	}
	out.Trace = thin(all, out.Span)
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Compare(a.rss, b.rss) })
	out.Peak, out.P95, out.Median = new(all[len(all)-1].rss), new(level(all, 0.95*out.Span)), new(level(all, 0.5*out.Span))
	return out
}

// thin keeps the highest reading of each equal part of the span, so no peak is lost.
func thin(all []stretch, span float64) []int64 {
	const slack = 1e-6 // of a part, against rounding
	trace := make([]int64, traceLength)
	var from float64
	for _, s := range all {
		to := from + traceLength*s.ns/span
		first := min(int(from+slack), traceLength-1)
		for i := first; i <= max(first, min(int(to-slack), traceLength-1)); i++ {
			trace[i] = max(trace[i], s.rss)
		}
		from = to
	}
	return trace
}

// level returns the least RSS that was not passed for ns of the time. It is always
// a reading, so a call of fewer than twenty has its peak as its P95.
func level(sorted []stretch, ns float64) int64 {
	for _, s := range sorted {
		if ns -= s.ns; ns <= s.ns*1e-6 {
			return s.rss
		}
	}
	return sorted[len(sorted)-1].rss
}

// sparkline draws a trace from zero to top, so that steady use looks flat. It
// stops short of the full block, which would join the line above.
func sparkline(trace []int64, top int64) string {
	cells := make([]rune, len(trace))
	for i, rss := range trace {
		cells[i] = '▁' + rune(math.Round(6*float64(rss)/float64(top)))
	}
	return string(cells)
}
