package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

type series struct {
	Key
	points []exhibit.Point // in order of X, unless they are a scatter
}

// A trace is a series in a canvas's coordinates, thinned to what can be seen.
type trace struct {
	Key
	points    []vg.Point
	low, high []vg.Point // the band's edges at each point; nil without one
}

const (
	// columnWidth is the run of pixels within which a long line keeps two points.
	columnWidth = 4
	// maxMarkers is how many points of a line may each have a marker.
	maxMarkers = 30
	// maxScatter is how many markers a scatter keeps.
	maxScatter = 1500
)

func (s series) project(c draw.Canvas, x, y *scale) trace {
	all := make([]vg.Point, len(s.points))
	for i, p := range s.points {
		all[i] = vg.Point{X: c.X(x.at(p.X)), Y: c.Y(y.at(p.Y))}
	}
	thin := thinLine
	if s.Mark == exhibit.Points {
		thin = thinScatter
	}
	banded := slices.ContainsFunc(s.points, func(p exhibit.Point) bool { return usable(p.Band) })
	kept := thin(all)
	t := trace{Key: s.Key, points: make([]vg.Point, 0, len(kept))}
	if banded {
		t.low, t.high = make([]vg.Point, 0, len(kept)), make([]vg.Point, 0, len(kept))
	}
	for _, i := range kept {
		t.points = append(t.points, all[i])
		if !banded {
			continue
		}
		low, high := all[i], all[i]
		if band := s.points[i].Band; usable(band) {
			low.Y, high.Y = c.Y(y.at(band.Low)), c.Y(y.at(band.High))
		}
		t.low, t.high = append(t.low, low), append(t.high, high)
	}
	return t
}

// thinLine returns the indexes of both ends and of the lowest and highest
// point of each column, so that no spike is lost.
func thinLine(points []vg.Point) []int {
	kept := []int{0}
	for end := 0; end < len(points); {
		start, lowest, highest := end, end, end
		for end++; end < len(points) && len(points) > maxMarkers && points[end].X < points[start].X+columnWidth; end++ {
			if points[end].Y < points[lowest].Y {
				lowest = end
			}
			if points[end].Y > points[highest].Y {
				highest = end
			}
		}
		kept = append(kept, min(lowest, highest), max(lowest, highest))
	}
	return slices.Compact(append(kept, len(points)-1))
}

// thinScatter returns the index of one point in each cell of a grid, the
// finest that leaves few enough. Outliers therefore stay.
func thinScatter(points []vg.Point) (kept []int) {
	for cell := vg.Length(1); ; cell *= 2 {
		filled := map[[2]int]bool{}
		kept = kept[:0]
		for i := 0; i < len(points) && len(kept) <= maxScatter; i++ {
			if at := [2]int{int(points[i].X / cell), int(points[i].Y / cell)}; !filled[at] {
				filled[at], kept = true, append(kept, i)
			}
		}
		if len(kept) <= maxScatter {
			return kept
		}
	}
}

// route appends to corners those of the line through points.
func (t trace) route(corners, points []vg.Point) []vg.Point {
	for i, p := range points {
		if t.Mark == exhibit.Steps && i > 0 {
			if p.Y == points[i-1].Y && i < len(points)-1 {
				continue
			}
			corners = append(corners, vg.Point{X: p.X, Y: points[i-1].Y})
		}
		corners = append(corners, p)
	}
	return corners
}

func (t trace) paintBand(on pen) {
	if t.low == nil {
		return
	}
	if t.Mark == exhibit.Points || len(t.points) == 1 {
		for i := range t.points {
			on.stroke(draw.LineStyle{Color: t.Style.ink(), Width: 1}, []vg.Point{t.low[i], t.high[i]})
		}
		return
	}
	back := t.route(make([]vg.Point, 0, 4*len(t.low)), t.low)
	slices.Reverse(back)
	on.fill(t.Style.ink().tint(0.15), t.route(back, t.high))
}

func (t trace) paint(on pen) {
	if t.Mark != exhibit.Points && len(t.points) > 1 {
		on.stroke(t.line(), t.route(make([]vg.Point, 0, 2*len(t.points)), t.points))
	}
	switch {
	case t.Mark == exhibit.Guide:
	case t.Mark == exhibit.Points, len(t.points) <= 3, t.Mark == exhibit.LinePoints && len(t.points) <= maxMarkers:
		on.markers(t.Style, t.points...)
	default:
		on.markers(t.Style, t.milestones()...)
	}
}

// milestones returns a few places along the line for markers. Each style has
// its own offset, so that lines on top of each other still show all of theirs.
func (t trace) milestones() (places []vg.Point) {
	const count = 4
	_, offset := math.Modf(0.3 + math.Phi*float64(max(t.Style, 0))) // spreads any number of styles evenly
	first, last := t.points[0], t.points[len(t.points)-1]
	i := 0
	for n := range count {
		share := vg.Length(float64(n)+offset) / count
		at := vg.Point{X: first.X + share*(last.X-first.X)}
		for i+2 < len(t.points) && t.points[i+1].X <= at.X {
			i++
		}
		a, b := t.points[i], t.points[i+1]
		at.Y = a.Y
		if t.Mark != exhibit.Steps && b.X > a.X {
			at.Y += (b.Y - a.Y) * (at.X - a.X) / (b.X - a.X)
		}
		places = append(places, at)
	}
	return places
}
