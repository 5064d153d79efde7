package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// newPlot returns a plot in a report's theme, as yet without ticks.
func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor, p.Legend.TextStyle = nil, body
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Tick.Marker = plot.ConstantTicks(nil)
		a.Label.Padding, a.Label.TextStyle = 4, centred
		a.Label.TextStyle.YAlign = draw.YBottom
		// A plot takes a label to stand at the mean of the axis's ends. On a log
		// axis that is near the edge, so it would shrink to make room there.
		a.Label.TextStyle.Handler = typesetter{unmeasured: true}
	}
	p.X.LineStyle, p.X.Padding = axisLine, -axisLine.Width/2
	p.X.Tick.LineStyle, p.X.Tick.Length, p.X.Tick.Label = axisLine, 5, centred
	p.Y.Width, p.Y.Padding, p.Y.Tick.Width, p.Y.Tick.Label = 0, 6, 0, aside
	return p
}

// dataArea returns the part of r that lies inside p's axes.
func dataArea(p *plot.Plot, r vg.Rectangle) vg.Rectangle {
	return p.DataCanvas(draw.Canvas{Rectangle: r}).Rectangle
}

func within(c draw.Canvas, r vg.Rectangle) draw.Canvas {
	return draw.Canvas{Canvas: c.Canvas, Rectangle: r}
}

// layers plots each of its plotters over those before. It hides their ranges and
// glyph boxes from the plot, as a scale has set the range and left room already.
type layers []plot.Plotter

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	for _, layer := range l {
		layer.Plot(c, p)
	}
}

func segment(style draw.LineStyle, x0, y0, x1, y1 float64) *plotter.Line {
	return &plotter.Line{XYs: plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y1}}, LineStyle: style}
}

func shade(c draw.Canvas, with color.Color, x0, y0, x1, y1 vg.Length) {
	c.FillPolygon(with, []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}})
}
