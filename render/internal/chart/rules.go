package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// rules plots reference lines from edge to edge, with their bands.
type rules []exhibit.Rule

func (all rules) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, r := range all {
		span := func(low, high float64) (x0, y0, x1, y1 vg.Length) {
			if r.Horizontal {
				return c.Min.X, y(low), c.Max.X, y(high)
			}
			return x(low), c.Min.Y, x(high), c.Max.Y
		}
		if usable(r.Band) {
			x0, y0, x1, y1 := span(r.Band.Low, r.Band.High)
			shade(c, mutedInk.tint(0.14), x0, y0, x1, y1)
		}
		x0, y0, x1, y1 := span(r.At, r.At)
		c.StrokeLine2(ruleLine, x0, y0, x1, y1)
	}
}

// levelLabels names each horizontal rule just above it or, where that place is
// taken or off the plot, below it.
type levelLabels []exhibit.Rule

func (all levelLabels) Plot(c draw.Canvas, p *plot.Plot) {
	var taken [][2]vg.Length
	for _, r := range all {
		label := wrap(r.Label, c.Size().X-8)
		if !r.Horizontal || label == "" {
			continue
		}
		y, h := c.Y(p.Y.Norm(r.At)), muted.Height(label)
		for _, top := range []vg.Length{y + h + 1, y - 1, y - 1 - lineHeight} {
			overlaps := func(t [2]vg.Length) bool { return top > t[0] && top-h < t[1] }
			if top <= c.Max.Y && top-h >= c.Min.Y && !slices.ContainsFunc(taken, overlaps) {
				shade(c, paperInk.tint(0.75), c.Min.X+2, top-h+1, c.Min.X+6+muted.Width(label), top-1)
				c.FillText(muted, vg.Point{X: c.Min.X + 4, Y: top}, label)
				taken = append(taken, [2]vg.Length{top - h, top})
				break
			}
		}
	}
}

// A flag is the label of a vertical rule, above the plot.
type flag struct {
	text           string
	x, half        vg.Length // its centre, and half its width
	depth, ceiling vg.Length // of its foot and its top
}

type flags []flag

// maxLanes bounds the lines of flags above a plot; flags beyond are dropped.
const maxLanes = 6

// stack places flags between left and right, each as high as it touches no other.
func stack(all rules, x *scale, data vg.Rectangle, left, right vg.Length) (placed flags) {
	for _, r := range all {
		lines := typesetter{}.Lines(wrap(r.Label, right-left))
		f := flag{text: strings.Join(lines[:min(len(lines), maxLanes)], "\n")}
		f.half, f.depth = muted.Width(f.text)/2, muted.Height(f.text)
		f.x = min(max(data.Min.X+vg.Length(x.at(r.At))*data.Size().X, left+f.half), right-f.half)
		for slices.ContainsFunc(placed, func(g flag) bool {
			return g.depth > f.ceiling && g.ceiling < f.depth && max(f.x-g.x, g.x-f.x) < f.half+g.half+8
		}) {
			f.depth, f.ceiling = f.depth+lineHeight, f.ceiling+lineHeight
		}
		if !r.Horizontal && f.text != "" && f.depth <= maxLanes*lineHeight {
			placed = append(placed, f)
		}
	}
	return placed
}

func (all flags) height() (h vg.Length) {
	for _, f := range all {
		h = max(h, f.depth)
	}
	return h
}

func (all flags) draw(c draw.Canvas, top vg.Length) {
	for _, f := range all {
		c.FillText(centred, vg.Point{X: f.x, Y: top - f.ceiling}, f.text)
	}
}
