package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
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

func (d *Drawing) addPanels(c *exhibit.Chart, keys keyring) {
	panels := d.measure(c, keys)
	if slices.ContainsFunc(panels, func(p *panel) bool { return p.x.refused || p.y.refused }) {
		d.Note = strings.TrimSpace(d.Note + " Values of zero or less are left out, since a logarithmic axis has no place for them.")
	}
	switch len(panels) {
	case 1:
		d.tiles, d.phone = []*tile{panels[0].tile(wide, 330, 0)}, panels[0].tile(narrow, 260, 0)
		return
	case 2, 4:
		d.Columns = 2
	default:
		d.Columns = 3
	}
	w := wide / vg.Length(d.Columns)
	h := 160 + w/4
	if len(panels) <= 3 {
		h = 280
	}
	for row := range slices.Chunk(panels, d.Columns) {
		var heading vg.Length // shared, so that the plots of a row line up
		for _, p := range row {
			heading = max(heading, bold.Height(p.heading(w)))
		}
		for _, p := range row {
			d.tiles = append(d.tiles, p.tile(w, h, heading))
		}
	}
}

// measure finds the panels' ranges and the legend.
func (d *Drawing) measure(c *exhibit.Chart, keys keyring) (panels []*panel) {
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
			key := keys.key(s.Name, s.Mark)
			if c.Lone || s.Name == "" && len(g.Series) == 1 {
				key.Style = 0
			}
			p.add(key, s.Points)
			if !listed[s.Name] && !c.Lone {
				if key.ruledOut {
					key.Name += ruledOutNote
				}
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
			p.x.includeRange(pt.Span)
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

func (p *panel) heading(w vg.Length) string { return wrap(p.title, (w-16)/boldWidth) }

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
			if len(xs) > 8 || s.Mark == exhibit.Points || s.Mark == exhibit.Steps || s.Mark == exhibit.Bins || pt.X >= 1e6 && math.Mod(pt.X, 1e4) != 0 {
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
	frame := newPlot()
	p.x.apply(&frame.X, w-110)
	p.y.apply(&frame.Y, h-70)
	h += max(muted.Height(frame.X.Label.Text)-lineHeight, 0)
	whole := vg.Rectangle{Min: vg.Point{X: 2, Y: 6}, Max: vg.Point{X: w - 16, Y: h}}
	frame.Y.Tick.Marker = ruler{p.y, h - 46 - muted.Height(frame.X.Label.Text), true, nil}.ticks()
	frame.X.Tick.Marker = ruler{p.x, dataArea(frame, whole).Size().X - 12, false, p.sizes()}.ticks()
	data := dataArea(frame, whole)

	var bands, lines layers
	var eligible, ruledOut crowd // the first keep their places
	for _, s := range p.series {
		if s.Mark == exhibit.Bins {
			bands = append(bands, s.bins(p.x, p.y))
			continue
		}
		var markers []marker
		for _, part := range s.stretches(p.x, p.y, data.Size()) {
			bands, lines = append(bands, part.band()), append(lines, part.line())
			markers = append(markers, part.markers(p.x, p.y)...)
		}
		if s.ruledOut {
			ruledOut = append(ruledOut, markers)
		} else {
			eligible = append(eligible, markers)
		}
	}
	frame.Add(bands, rules(p.rules), lines, append(eligible, ruledOut...), levelLabels(p.rules))
	flags := stack(p.rules, p.x, data, data.Min.X, w-4)
	top := h + flags.height() + 2
	heading := p.heading(w)

	return &tile{title: p.title, width: w, height: top + max(headingHeight, bold.Height(heading)) + 4, paint: func(c draw.Canvas) {
		c.FillText(bold, vg.Point{X: min(data.Min.X, w-8-bold.Width(heading)), Y: top + bold.Height(heading) + 2}, heading)
		flags.draw(c, top)
		if len(p.series) == 0 {
			c.FillText(centred, data.Min.Add(data.Size().Scale(0.5)), "No values to show")
		}
		(&plotter.Grid{Horizontal: gridLine}).Plot(within(c, data), frame) // beneath the axis
		frame.Draw(within(c, whole))
	}}
}
