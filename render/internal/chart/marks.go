package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// mark returns a row's bar, box or whiskers, and what lies on top of those. Unless
// title is "", a pointer on the bar or the marker brings it up.
func (s *sheet) mark(r exhibit.Row, y float64, title string) (under, over layers) {
	if !s.x.shows(r.Value) {
		return nil, nil
	}
	key := s.keys.key(r.Name, exhibit.Points)
	line := draw.LineStyle{Color: key.ink(1), Width: 1.5}
	point := marker{at: plotter.XY{X: r.Value, Y: y}, glyph: key.glyph(), title: title}
	switch {
	case r.Parts != nil && !s.x.Log:
		return s.stack(r, y, title != ""), nil
	case r.Bar && !s.x.Log: // a log axis has no zero for a bar to stand on, so it gets a marker
		bar := &plotter.BarChart{Values: plotter.Values{r.Value}, XMin: y, Horizontal: true, Width: 14, Color: key.ink(0.85)}
		if r.Hollow {
			bar.Width, bar.Color, bar.LineStyle = 12, paperInk, line
		}
		return layers{titled{bar, title}}, s.whiskers(r.Interval, y, draw.LineStyle{Color: textInk, Width: 1})
	case usable(r.Box): // plotter.BoxPlot wants the samples, and has quartiles of its own
		box := []plotter.XYs{{{X: r.Box.Low, Y: y + 6}, {X: r.Box.High, Y: y + 6}, {X: r.Box.High, Y: y - 6}, {X: r.Box.Low, Y: y - 6}}}
		return layers{
			s.whiskers(r.Interval, y, line), &plotter.Polygon{XYs: box, Color: paperInk},
			&plotter.Polygon{XYs: box, Color: key.ink(0.2), LineStyle: line}, segment(line, r.Value, y-6, r.Value, y+6),
		}, layers{point}
	case r.Hollow:
		point.glyph.Shape = hollow(key.Style)
	}
	return s.whiskers(r.Interval, y, line), layers{point}
}

// titled gives a title to the first shape that a plotter draws.
type titled struct {
	plot.Plotter
	title string
}

func (t titled) Plot(c draw.Canvas, p *plot.Plot) {
	entitle(c, t.title)
	t.Plotter.Plot(c, p)
	entitle(c, "") // in case it drew none
}

// whiskers returns an interval's error bar. An end that the axis cannot show is an arrow.
func (s *sheet) whiskers(r *exhibit.Range, y float64, line draw.LineStyle) layers {
	if !usable(r) {
		return nil
	}
	from := min(max(r.Low, s.x.low), s.x.high)
	all := layers{&plotter.XErrorBars{
		XYs: plotter.XYs{{X: from, Y: y}}, XErrors: plotter.XErrors{{Low: max(from-r.Low, 0), High: max(r.High-from, 0)}},
		LineStyle: line, CapWidth: 6,
	}}
	if !s.x.shows(r.Low) {
		all = append(all, arrow{plotter.XY{X: s.x.low, Y: y}, 5, line})
	}
	if !s.x.shows(r.High) {
		all = append(all, arrow{plotter.XY{X: s.x.high, Y: y}, -5, line})
	}
	return all
}

type arrow struct {
	tip     plotter.XY
	inwards vg.Length
	line    draw.LineStyle
}

func (a arrow) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := c.X(p.X.Norm(a.tip.X)), c.Y(p.Y.Norm(a.tip.Y))
	c.StrokeLines(a.line, []vg.Point{{X: x + a.inwards, Y: y - 4}, {X: x, Y: y}, {X: x + a.inwards, Y: y + 4}})
}
