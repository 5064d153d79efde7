package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

const (
	// fewestSteps are needed to tell what a usual step is.
	fewestSteps = 10
	// gapSteps is how many long steps, those at the ninth decile, make a gap. Weekends are
	// none, and events at random times make one in 100,000 steps.
	gapSteps = 5
)

// stretches splits a line in time where its data stop for long, as in an outage, so that it
// shows no values that nobody recorded. Each stretch is thinned for a plot of this size.
func (s series) stretches(x, y *scale, size vg.Point) (all []series) {
	if !isCalendar(x.Unit) || len(s.points) <= fewestSteps || s.Mark != exhibit.Line && s.Mark != exhibit.LinePoints {
		return []series{s.thin(x, y, size)}
	}
	steps := make([]float64, len(s.points)-1)
	for i := range steps {
		steps[i] = s.points[i+1].X - s.points[i].X
	}
	longest := gapSteps * slices.Sorted(slices.Values(steps))[(len(steps)-1)*9/10]
	longest = max(longest, (x.high-x.low)*columnWidth/float64(size.X)) // a narrower gap cannot be seen
	start := 0
	for i := range s.points {
		if i == len(steps) || steps[i] > longest {
			all, start = append(all, series{s.Key, s.points[start : i+1]}.thin(x, y, size)), i+1
		}
	}
	return all
}
