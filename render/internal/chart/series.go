package chart

import (
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

type series struct {
	Key
	points []exhibit.Point // in order of X, unless they are a scatter
}

const (
	// columnWidth is the run of pixels within which a long line keeps two points.
	columnWidth = 4
	// maxMarkers is how many points of a line may each have a marker.
	maxMarkers = 30
	// maxScatter is how many markers a scatter keeps.
	maxScatter = 1500
)

// thin keeps of the series what can be seen in a plot of this size.
func (s series) thin(x, y *scale, size vg.Point) series {
	switch {
	case s.Mark == exhibit.Points:
		s.points = thinScatter(s.points, x, y, size)
	case len(s.points) > maxMarkers:
		s.points = thinLine(s.points, x.stride(float64(columnWidth/size.X)))
	}
	return s
}

// thinLine keeps both ends and the lowest and highest point of each column and of
// its band, so that no spike is lost.
func thinLine(points []exhibit.Point, next func(x float64) float64) []exhibit.Point {
	kept := []exhibit.Point{points[0]}
	for end := 0; end < len(points); {
		lowest, highest, bottom, top, edge := end, end, end, end, next(points[end].X)
		for end++; end < len(points) && points[end].X <= edge; end++ {
			if points[end].Y < points[lowest].Y {
				lowest = end
			}
			if points[end].Y > points[highest].Y {
				highest = end
			}
			if edges(points[end]).Low < edges(points[bottom]).Low {
				bottom = end
			}
			if edges(points[end]).High > edges(points[top]).High {
				top = end
			}
		}
		extremes := []int{lowest, highest, bottom, top}
		slices.Sort(extremes)
		for _, i := range extremes {
			kept = append(kept, points[i])
		}
	}
	return slices.Compact(append(kept, points[len(points)-1]))
}

// thinScatter keeps one point in each cell of a grid, the finest that leaves
// few enough. Outliers therefore stay.
func thinScatter(points []exhibit.Point, x, y *scale, size vg.Point) (kept []exhibit.Point) {
	for cell := 1.0; kept == nil || len(kept) > maxScatter; cell *= 2 {
		filled := map[[2]int]bool{}
		kept = kept[:0]
		for i := 0; i < len(points) && len(kept) <= maxScatter; i++ {
			at := [2]int{int(x.at(points[i].X) * float64(size.X) / cell), int(y.at(points[i].Y) * float64(size.Y) / cell)}
			if !filled[at] {
				filled[at], kept = true, append(kept, points[i])
			}
		}
	}
	return kept
}

func edges(p exhibit.Point) exhibit.Range {
	if usable(p.Band) {
		return *p.Band
	}
	return exhibit.Range{Low: p.Y, High: p.Y}
}

// route appends the corners of a line through the points, at the heights that
// y gives. A line and its band get their steps here, without the corners of a level run.
func (s series) route(corners plotter.XYs, y func(exhibit.Point) float64) plotter.XYs {
	for i, p := range s.points {
		if s.Mark == exhibit.Steps && i > 0 {
			before := y(s.points[i-1])
			if y(p) == before && i < len(s.points)-1 {
				continue
			}
			corners = append(corners, plotter.XY{X: p.X, Y: before})
		}
		corners = append(corners, plotter.XY{X: p.X, Y: y(p)})
	}
	return corners
}

// band shades the points' intervals or, where no line joins them, draws a stroke for each.
func (s series) band() (band layers) {
	if s.Mark == exhibit.Points || len(s.points) == 1 {
		for _, p := range s.points {
			if usable(p.Band) {
				band = append(band, segment(draw.LineStyle{Color: s.ink(1), Width: 1}, p.X, p.Band.Low, p.X, p.Band.High))
			}
		}
	} else if slices.ContainsFunc(s.points, func(p exhibit.Point) bool { return usable(p.Band) }) {
		ring := s.route(make(plotter.XYs, 0, 2*len(s.points)), func(p exhibit.Point) float64 { return edges(p).Low })
		slices.Reverse(ring)
		ring = s.route(ring, func(p exhibit.Point) float64 { return edges(p).High })
		band = layers{&plotter.Polygon{XYs: []plotter.XYs{ring}, Color: s.ink(0.15)}}
	}
	return band
}

// line returns the series's line, if it has one.
func (s series) line() layers {
	line, _ := s.plotters()
	if line == nil {
		return nil
	}
	line.XYs = s.route(make(plotter.XYs, 0, len(s.points)), func(p exhibit.Point) float64 { return p.Y })
	return layers{line}
}

// markers returns one for each point or, on a long line, a few milestones.
func (s series) markers(x, y *scale) (markers []marker) {
	if s.Mark == exhibit.Guide {
		return nil
	}
	name := brief(s.Name)
	mark := func(p exhibit.Point) marker {
		whose := strings.TrimSpace(name + " at " + x.exact(p.X))
		title := reading(whose, p.Y, p.Band, y.exact)
		return marker{plotter.XY{X: p.X, Y: p.Y}, s.glyph(), title, s.Mark != exhibit.LinePoints}
	}
	if n := len(s.points); s.Mark == exhibit.Points || n <= 3 || s.Mark == exhibit.LinePoints && n <= maxMarkers {
		for _, p := range s.points {
			markers = append(markers, mark(p))
		}
		return markers
	}
	// Each style has its own offset, so that lines on top of each other still show all of theirs.
	const count = 4
	_, offset := math.Modf(0.3 + math.Phi*float64(max(s.Style, 0))) // spreads any number of styles evenly
	first, last := x.at(s.points[0].X), x.at(s.points[len(s.points)-1].X)
	for n := range count {
		at := first + (float64(n)+offset)/count*(last-first)
		after := sort.Search(len(s.points)-1, func(i int) bool { return x.at(s.points[i].X) > at })
		m := mark(s.points[max(after-1, 0)])
		if s.Mark == exhibit.Steps { // the value holds there too
			m.at.X = x.stride(at)(x.low)
		}
		if len(markers) == 0 || markers[len(markers)-1].at != m.at {
			markers = append(markers, m)
		}
	}
	return markers
}
