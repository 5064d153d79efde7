package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A writer sets labels on a canvas.
type writer interface{ write(label) }

// A pen draws on a tile. As everywhere in gonum/plot, y grows upwards.
type pen struct {
	draw.Canvas
	writer
	path *vg.Path // reused for every shape, since a path takes 80 bytes a corner
}

// through returns the path through points. It is valid until the next shape.
func (p pen) through(points []vg.Point) vg.Path {
	*p.path = slices.Grow((*p.path)[:0], len(points)+1)
	p.path.Move(points[0])
	for _, at := range points[1:] {
		p.path.Line(at)
	}
	return *p.path
}

func (p pen) stroke(style draw.LineStyle, points []vg.Point) {
	p.SetLineStyle(style)
	p.Stroke(p.through(points))
}

func (p pen) segment(style draw.LineStyle, x0, y0, x1, y1 vg.Length) {
	p.stroke(style, []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y1}})
}

func (p pen) fill(c color.Color, points []vg.Point) {
	p.SetColor(c)
	outline := p.through(points)
	outline.Close()
	p.Fill(outline)
}

var (
	gridLine  = draw.LineStyle{Color: gridInk, Width: 1}
	axisLine  = draw.LineStyle{Color: axisInk, Width: 1}
	ruleLine  = draw.LineStyle{Color: mutedInk, Width: 1, Dashes: []vg.Length{4, 4}}
	ruleShade = mutedInk.tint(0.14)
)

// paragraph writes lines downwards, taking first.at for the top of the first.
func (p pen) paragraph(lines []string, first label) {
	first.at.Y += baseline
	for _, first.text = range lines {
		first.at.Y -= lineHeight
		p.write(first)
	}
}

func (p pen) box(c color.Color, x0, y0, x1, y1 vg.Length) {
	p.fill(c, corners(x0, y0, x1, y1))
}

func corners(x0, y0, x1, y1 vg.Length) []vg.Point {
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}, {X: x0, Y: y0}}
}

func (p pen) markers(s Style, points ...vg.Point) {
	p.SetColor(s.ink())
	for _, at := range points {
		*p.path = s.marker(*p.path, at)
		p.Fill(*p.path)
	}
}

func (p pen) hollowMarker(s Style, at vg.Point) {
	*p.path = s.marker(*p.path, at)
	p.SetColor(paperInk)
	p.Fill(*p.path)
	p.SetLineStyle(draw.LineStyle{Color: s.ink(), Width: 1.3})
	p.Stroke(*p.path)
}

// A flag is a label that points at a place on the x axis.
type flag struct {
	text string
	x    vg.Length // the place, and after stack the label's centre
	lane int       // counted from the top
}

// maxLanes bounds the lines of flags above a plot; flags beyond are dropped.
const maxLanes = 6

// stack moves flags between left and right, and into lanes where none touches another.
func stack(flags []flag, left, right vg.Length) (placed []flag, lanes int) {
	for _, f := range flags {
		lines := wrap(f.text, right-left)
		if len(lines) == 0 {
			continue
		}
		half := widest(lines) / 2
		f.x = min(max(f.x, left+half), right-half)
		touches := func(other flag) bool {
			apart := max(f.x-other.x, other.x-f.x)
			return other.lane >= f.lane && other.lane < f.lane+len(lines) && apart < half+width(other.text)/2+8
		}
		for slices.ContainsFunc(placed, touches) {
			f.lane++
		}
		for i, line := range lines {
			if f.lane+i < maxLanes {
				placed = append(placed, flag{line, f.x, f.lane + i})
				lanes = max(lanes, f.lane+i+1)
			}
		}
	}
	return placed, lanes
}

func (p pen) flags(flags []flag, top vg.Length) {
	for _, f := range flags {
		at := vg.Point{X: f.x, Y: top - lineHeight*vg.Length(f.lane+1) + baseline}
		p.write(label{text: f.text, at: at, align: centred, ink: mutedInk})
	}
}
