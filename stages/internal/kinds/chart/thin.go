package chart

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
)

// runLength returns of how many points in a row two are kept, or 1 if all are.
func runLength(points int) int {
	if points <= maxPoints {
		return 1
	}
	return (2*points + maxPoints - 1) / maxPoints
}

// hidden counts the points that a log axis cannot show.
func (p *plot) hidden(points ...point) (n int) {
	for _, pt := range points {
		if p.LogX && pt.X <= 0 || p.LogY && pt.Y <= 0 {
			n++
		}
	}
	return n
}

// reach returns a point's band or, if it has none, its value.
func (pt point) reach() interval {
	if pt.Band != nil {
		return *pt.Band
	}
	return interval{pt.Y, pt.Y}
}

// keepExtremes appends the lowest and the highest of a run and of its band, so that no outlier is lost.
// The run may lie in kept's spare room.
func (p *plot) keepExtremes(kept, run []point) []point {
	if len(run) == 0 {
		return kept
	}
	var low, high, bottom, top int
	for i, pt := range run {
		if pt.Y < run[low].Y {
			low = i
		} else if pt.Y >= run[high].Y {
			high = i
		}
		if pt.reach().Low < run[bottom].reach().Low {
			bottom = i
		}
		if pt.reach().High >= run[top].reach().High {
			top = i
		}
	}
	var extremes []point
	for _, i := range slices.Compact(slices.Sorted(slices.Values([]int{low, high, bottom, top}))) {
		extremes = append(extremes, run[i])
	}
	p.dropped.points += len(run) - len(extremes)
	p.dropped.hidden += p.hidden(run...) - p.hidden(extremes...)
	return append(kept, extremes...)
}

// thin keeps of too many points the extremes of each short run in a series, unless
// that has been done, and notes those that a log axis hides.
func (p *plot) thin() {
	all := p.out.Points
	total := len(all) + p.dropped.points
	if hidden := p.hidden(all...) + p.dropped.hidden; hidden > 0 {
		p.out.Notes = append(p.out.Notes, fmt.Sprintf("Not shown, since a log axis needs values above 0: %s of %s points.", unit.Count(hidden), unit.Count(total)))
	}
	run := runLength(total)
	if run == 1 || p.distribution() {
		return
	}
	p.out.Notes = append(p.out.Notes, fmt.Sprintf("Of %s points, the lowest and highest of every %s are drawn.", unit.Count(total), unit.Count(run)))
	if p.dropped.points > 0 {
		return
	}
	p.out.Points = nil
	for start := 0; start < len(all); {
		end := start + 1
		for end < min(start+run, len(all)) && all[end].Series == all[start].Series && all[end].Panel == all[start].Panel {
			end++
		}
		p.out.Points, start = p.keepExtremes(p.out.Points, all[start:end]), end
	}
}
