package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
)

// A marker is a glyph, with the words that a pointer on it brings up.
type marker struct {
	at    plotter.XY
	glyph draw.GlyphStyle
	title string
	tied  bool // its X is a measurement, so when it is moved aside a thread leads back
}

func (m marker) place(c draw.Canvas, p *plot.Plot) vg.Point {
	return vg.Point{X: c.X(p.X.Norm(m.at.X)), Y: c.Y(p.Y.Norm(m.at.Y))}
}

func (m marker) Plot(c draw.Canvas, p *plot.Plot) { m.draw(c, m.place(c, p)) }

func (m marker) draw(c draw.Canvas, at vg.Point) {
	entitle(c, m.title)
	c.DrawGlyphNoClip(m.glyph, at)
}

// entitle gives a title to the next shape on c, if it is an SVG.
func entitle(c draw.Canvas, title string) {
	if s := svgOf(c); s != nil {
		s.title = title
	}
}

// svgOf returns the SVG that c draws on, or nil.
func svgOf(c vg.Canvas) *svg {
	switch c := c.(type) {
	case draw.Canvas:
		return svgOf(c.Canvas)
	case *svg:
		return c
	}
	return nil
}

const (
	// markerGap is the least distance at which two markers can both be made out.
	markerGap = 7.5
	// maxAside is how many such gaps a marker may be moved.
	maxAside = 6
	// maxParted bounds the markers of a plot that are kept apart. More make a cloud.
	maxParted = 400
	// maxTitled bounds those that have a title, which makes a marker three times as large in a page.
	maxTitled = 1500
)

// A crowd plots the markers of several series. One that would hide that of an
// earlier series is moved aside, and keeps its height.
type crowd [][]marker

func (all crowd) Plot(c draw.Canvas, p *plot.Plot) {
	count := 0
	for _, markers := range all {
		count += len(markers)
	}
	var places []vg.Point
	for _, markers := range all {
		earlier := places
		for _, m := range markers {
			home := m.place(c, p)
			at := home
			if count <= maxParted {
				at = free(home, earlier, c.Min.X-markerGap/2, c.Max.X+markerGap)
			}
			if m.tied && at != home {
				c.StrokeLine2(draw.LineStyle{Color: m.glyph.Color, Width: 1}, home.X, home.Y, at.X, at.Y)
			}
			places = append(places, at)
		}
	}
	for _, markers := range all {
		for _, m := range markers {
			if count > maxTitled {
				m.title = ""
			}
			m.draw(c, places[0])
			places = places[1:]
		}
	}
}

// free returns the nearest place beside home that is clear of those taken, or else home.
func free(home vg.Point, taken []vg.Point, left, right vg.Length) vg.Point {
	for step := range 4*maxAside + 1 {
		at := home
		at.X += vg.Length((step+1)/2*(1-step%2*2)) * markerGap / 2
		hides := func(t vg.Point) bool { return math.Hypot(float64(t.X-at.X), float64(t.Y-at.Y)) < markerGap-0.01 }
		if at.X >= left && at.X <= right && !slices.ContainsFunc(taken, hides) {
			return at
		}
	}
	return home
}

// reading writes whose value a marker shows, the value, and its interval if it has one.
func reading(whose string, v float64, r *exhibit.Range, format func(float64) string) string {
	text := format(v)
	if usable(r) {
		if low, high := format(r.Low), format(r.High); low != text || high != text {
			text += " (" + low + " to " + high + ")"
		}
	}
	if whose == "" {
		return text
	}
	return whose + ": " + text
}

// brief cuts a name to the length that a title, of which a chart has many, can afford.
func brief(name string) string {
	name = plain.Line(name)
	if n := plain.Fitting(name, vg.Length(400), width); n < len(name) {
		return name[:n] + "…"
	}
	return name
}
