package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// A panel is one plot of series, with only the points that its axes can show.
type panel struct {
	title  string
	series []series
	rules  []exhibit.Rule
	x, y   *scale
}

func (d *Drawing) addPanels(c *exhibit.Chart, palette *Palette) {
	panels := d.measure(c, palette)
	if slices.ContainsFunc(panels, func(p *panel) bool { return p.x.refused || p.y.refused }) {
		d.Note = strings.TrimSpace(d.Note + " Values of zero or less are left out, since a logarithmic axis has no place for them.")
	}
	switch len(panels) {
	case 1:
		d.tiles, d.phone = []*tile{panels[0].tile(wide, 330, 0)}, panels[0].tile(narrow, 260, 0)
		return
	case 2, 4:
		d.columns = 2
	default:
		d.columns = 3
	}
	w := wide / vg.Length(d.columns)
	h := 160 + w/4
	if len(panels) <= 3 {
		h = 280
	}
	for row := range slices.Chunk(panels, d.columns) {
		var heading vg.Length // shared, so that the plots of a row line up
		for _, p := range row {
			heading = max(heading, heightOf(p.heading(w)))
		}
		for _, p := range row {
			d.tiles = append(d.tiles, p.tile(w, h, heading))
		}
	}
}

// measure finds the panels' ranges and the legend.
func (d *Drawing) measure(c *exhibit.Chart, palette *Palette) (panels []*panel) {
	given := limit(d, c.Panels, MaxPanels, "panels")
	if len(given) == 0 {
		given = []exhibit.Panel{{}}
	}
	var scales []*scale
	next := func(shared *scale, a exhibit.Axis) *scale {
		if shared != nil && !a.Free {
			return shared
		}
		scales = append(scales, &scale{Axis: a})
		return scales[len(scales)-1]
	}
	var x, y *scale
	listed := map[string]bool{"": true}
	for _, g := range given {
		x, y = next(x, c.X), next(y, c.Y)
		p := &panel{title: g.Title, x: x, y: y}
		for _, s := range limit(d, g.Series, MaxSeries, "series") {
			key := Key{s.Name, s.Mark, palette.style(s.Name)}
			if s.Name == "" && len(g.Series) == 1 {
				key.Style = 0
			}
			p.add(key, s.Points)
			if !listed[s.Name] {
				listed[s.Name], d.Legend = true, append(d.Legend, key)
			}
		}
		p.addRules(g.Rules)
		panels = append(panels, p)
	}
	for _, s := range scales {
		s.settle()
	}
	slices.SortStableFunc(d.Legend, func(a, b Key) int { return cmp.Compare(a.order(), b.order()) })
	return panels
}

func (p *panel) add(key Key, points []exhibit.Point) {
	s := series{Key: key, points: make([]exhibit.Point, 0, len(points))}
	for _, pt := range points {
		p.x.refused = p.x.refused || p.x.Log && pt.X <= 0
		p.y.refused = p.y.refused || p.y.Log && pt.Y <= 0
		if p.x.shows(pt.X) && p.y.shows(pt.Y) {
			s.points = append(s.points, pt)
			p.x.include(pt.X)
			p.y.include(pt.Y)
			p.y.includeRange(pt.Band)
		}
	}
	if key.Mark != exhibit.Points {
		slices.SortStableFunc(s.points, func(a, b exhibit.Point) int { return cmp.Compare(a.X, b.X) })
	}
	if len(s.points) > 0 {
		p.series = append(p.series, s)
	}
}

func (p *panel) addRules(rules []exhibit.Rule) {
	for _, r := range rules {
		s := p.x
		if r.Horizontal {
			s = p.y
		}
		if s.shows(r.At) && len(p.series) > 0 {
			s.include(r.At)
			p.rules = append(p.rules, r)
		}
	}
}

func (p *panel) heading(w vg.Length) []string { return wrap(p.title, (w-16)/boldWidth) }

// sizes returns the x values if they are a few whole numbers, as the sizes of
// a study are: ticks then mark what was measured.
func (p *panel) sizes() (xs []float64) {
	if p.x.fractions || !p.x.Log || p.x.Unit != exhibit.Number {
		return nil
	}
	for _, s := range p.series {
		for _, pt := range s.points {
			if !slices.Contains(xs, pt.X) {
				xs = append(xs, pt.X)
			}
			if len(xs) > 8 || s.Mark == exhibit.Points || s.Mark == exhibit.Steps || pt.X >= 1e6 && math.Mod(pt.X, 1e4) != 0 {
				return nil
			}
		}
	}
	slices.Sort(xs)
	return xs
}

// tile lays the panel out: its title, the labels of vertical rules, and a plot
// that is h high with its axes.
func (p *panel) tile(w, h, headingHeight vg.Length) *tile {
	heading := p.heading(w)
	headingHeight = max(headingHeight, heightOf(heading)) + 4
	xLabel, yLabel := wrap(p.x.Label, w-110), wrap(p.y.Label, h-70)
	h += lineHeight * vg.Length(max(len(xLabel)-1, 0))
	area := draw.Canvas{Rectangle: vg.Rectangle{Min: vg.Point{X: 2, Y: 6}, Max: vg.Point{X: w - 16, Y: h}}}

	frame := newFrame(xLabel, yLabel)
	yTicks := p.y.ticks(ruler{h - 46 - heightOf(xLabel), true}, nil)
	frame.Y.Tick.Marker = plot.ConstantTicks(yTicks)
	data := frame.DataCanvas(area)
	xTicks := p.x.ticks(ruler{data.Size().X - 12, false}, p.sizes())
	frame.X.Tick.Marker = plot.ConstantTicks(xTicks)
	data = frame.DataCanvas(area)

	var flags []flag
	for _, r := range p.rules {
		if !r.Horizontal {
			flags = append(flags, flag{text: r.Label, x: data.X(p.x.at(r.At))})
		}
	}
	flags, lanes := stack(flags, data.Min.X, w-4)
	top := h + lineHeight*vg.Length(lanes) + 2

	return &tile{title: p.title, width: w, height: top + headingHeight, paint: func(on pen) {
		left := min(data.Min.X, w-8-widest(heading)*boldWidth)
		on.paragraph(heading, label{at: vg.Point{X: left, Y: top + heightOf(heading) + 2}, ink: textInk, bold: true})
		on.flags(flags, top)
		drawn := *frame
		setTypesetter(&drawn, typesetter{on})
		drawn.Add(plotter{p, on, xTicks, yTicks})
		drawn.Draw(draw.Canvas{Canvas: on.Canvas.Canvas, Rectangle: area.Rectangle})
	}}
}

// newFrame returns a plot whose axes run from 0 to 1 and draw only their text.
func newFrame(xLabel, yLabel []string) *plot.Plot {
	frame := plot.New()
	frame.BackgroundColor = nil
	for _, a := range []*plot.Axis{&frame.X, &frame.Y} {
		a.Min, a.Max = 0, 1
		a.Width, a.Tick.Width = 0, 0
		a.Label.Padding = 4
		a.Tick.Marker = plot.ConstantTicks(nil)
	}
	frame.X.Padding, frame.Y.Padding = 8, 3
	frame.X.Label.Text, frame.Y.Label.Text = strings.Join(xLabel, "\n"), strings.Join(yLabel, "\n")
	setTypesetter(frame, typesetter{})
	return frame
}

func setTypesetter(frame *plot.Plot, h text.Handler) {
	frame.X.Label.TextStyle.Handler, frame.X.Tick.Label.Handler = h, h
	frame.Y.Label.TextStyle.Handler, frame.Y.Tick.Label.Handler = h, h
	frame.Legend.TextStyle.Handler = h
}

// A plotter draws what lies inside a panel's axes.
type plotter struct {
	*panel
	pen            pen
	xTicks, yTicks []plot.Tick
}

func (p plotter) Plot(c draw.Canvas, _ *plot.Plot) {
	on := pen{c, p.pen.writer, p.pen.path}
	for _, t := range p.yTicks {
		on.segment(gridLine, c.Min.X, c.Y(t.Value), c.Max.X, c.Y(t.Value))
	}
	for _, t := range p.xTicks {
		on.segment(axisLine, c.X(t.Value), c.Min.Y, c.X(t.Value), c.Min.Y-4)
	}
	on.segment(axisLine, c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	if len(p.series) == 0 {
		on.write(label{text: "No values to show", at: c.Center(), align: centred, ink: mutedInk})
	}
	traces := make([]trace, len(p.series))
	for i, s := range p.series {
		traces[i] = s.project(c, p.x, p.y)
		traces[i].paintBand(on)
	}
	p.paintRules(on)
	for _, t := range traces {
		t.paint(on)
	}
	p.labelLevels(on)
}

func (p *panel) paintRules(on pen) {
	for _, r := range p.rules {
		span := func(low, high float64) (x0, y0, x1, y1 vg.Length) {
			if r.Horizontal {
				return on.Min.X, on.Y(p.y.at(low)), on.Max.X, on.Y(p.y.at(high))
			}
			return on.X(p.x.at(low)), on.Min.Y, on.X(p.x.at(high)), on.Max.Y
		}
		if usable(r.Band) {
			x0, y0, x1, y1 := span(r.Band.Low, r.Band.High)
			on.box(ruleShade, x0, y0, x1, y1)
		}
		x0, y0, x1, y1 := span(r.At, r.At)
		on.segment(ruleLine, x0, y0, x1, y1)
	}
}

// labelLevels names each horizontal rule just above it or, where that place is
// taken or off the plot, below it.
func (p *panel) labelLevels(on pen) {
	var taken []exhibit.Range
	for _, r := range p.rules {
		lines := wrap(r.Label, on.Size().X-8)
		if !r.Horizontal || len(lines) == 0 {
			continue
		}
		y, h := on.Y(p.y.at(r.At)), heightOf(lines)
		for _, top := range []vg.Length{y + h + 1, y - 1, y - 1 - lineHeight} {
			overlaps := func(t exhibit.Range) bool { return float64(top) > t.Low && float64(top-h) < t.High }
			if top <= on.Max.Y && top-h >= on.Min.Y && !slices.ContainsFunc(taken, overlaps) {
				on.box(paperInk.tint(0.75), on.Min.X+2, top-h+1, on.Min.X+6+widest(lines), top-1)
				on.paragraph(lines, label{at: vg.Point{X: on.Min.X + 4, Y: top}, ink: mutedInk})
				taken = append(taken, exhibit.Range{Low: float64(top - h), High: float64(top)})
				break
			}
		}
	}
}
