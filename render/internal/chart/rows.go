package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// A sheet is a chart of labelled rows over one axis.
type sheet struct {
	rows   []exhibit.Row
	rules  []exhibit.Rule
	x      *scale
	keys   keyring
	format func(float64) string // for the value at the end of a row
	links  [][2]int             // runs of rows to join with a bar
	pairs  [][2]int             // rows to join with a dashed line, which says nothing of those between
}

func (d *Drawing) addRows(c *exhibit.Chart, keys keyring) {
	s := &sheet{rows: slices.Clone(c.Rows), rules: c.Rules, x: &scale{Axis: c.X}, keys: keys}
	s.format = func(v float64) string { return Format(v, c.X.Unit) }
	s.noteRuledOut()
	s.hoistLabel()
	d.addSheet(s)
}

// hoistLabel says once, at the axis, a label that every row has. The groups
// then name the rows, in half the height.
func (s *sheet) hoistLabel() {
	shared := s.rows[0].Label
	for i, r := range s.rows {
		if r.Label != shared || r.Group == "" || i > 0 && r.Group == s.rows[i-1].Group {
			return
		}
	}
	for i := range s.rows {
		s.rows[i].Label, s.rows[i].Group = s.rows[i].Group, ""
	}
	if s.x.Label != "" && shared != "" {
		s.x.Label += ": "
	}
	s.x.Label += shared
}

// addRanks sets a critical-difference diagram as rows, which unlike the usual
// two-sided form has room for long names on a narrow page.
func (d *Drawing) addRanks(c *exhibit.Chart, keys keyring) {
	axis := exhibit.Axis{Label: cmp.Or(c.X.Label, "Mean rank (1 is best)")}
	s := &sheet{x: &scale{Axis: axis}, keys: keys, links: c.Ranks.Bars, pairs: c.Ranks.Pairs, format: hundredths}
	for i, name := range c.Ranks.Names[:min(len(c.Ranks.Names), len(c.Ranks.Means))] {
		s.rows = append(s.rows, exhibit.Row{Label: name, Name: name, Value: c.Ranks.Means[i]})
	}
	s.noteRuledOut()
	s.x.include(1)
	s.x.include(float64(max(len(s.rows), 2)))
	d.addSheet(s)
}

func (d *Drawing) addSheet(s *sheet) {
	s.rows = limit(d, s.rows, MaxRows, "rows")
	outside := func(l [2]int) bool { return l[0] < 0 || l[0] >= l[1] || l[1] >= len(s.rows) }
	s.links, s.pairs = slices.DeleteFunc(slices.Clone(s.links), outside), slices.DeleteFunc(slices.Clone(s.pairs), outside)
	s.rules = slices.DeleteFunc(slices.Clone(s.rules), func(r exhibit.Rule) bool { return !s.x.shows(r.At) })
	for _, r := range s.rows {
		s.x.include(r.Value)
		s.x.includeRange(r.Interval)
		s.x.includeRange(r.Box)
		s.x.Zero = s.x.Zero || r.Bar
	}
	for i, r := range s.rules {
		s.rules[i].Horizontal = false // rows have no other axis
		s.x.include(r.At)
		s.x.includeRange(r.Band)
	}
	d.addParts(s)
	s.x.settle()
	d.tiles, d.phone = []*tile{s.tile(wide)}, s.tile(narrow)
}

// noteRuledOut says who is ruled out: straight after the name, if a label starts with that.
func (s *sheet) noteRuledOut() {
	for i, r := range s.rows {
		if !s.keys.key(r.Name, exhibit.Points).ruledOut {
			continue
		}
		s.rows[i].Label += ruledOutNote
		if rest, named := strings.CutPrefix(r.Label, r.Name); named {
			s.rows[i].Label = r.Name + ruledOutNote + rest
		}
	}
}

const (
	rowGap     = 6
	linkHeight = 9
)

// tile lays the sheet out at one width. Its y axis counts pixels downwards.
func (s *sheet) tile(w vg.Length) *tile {
	var labels, values vg.Length
	for _, r := range s.rows {
		labels = max(labels, body.Width(wrap(r.Label, math.MaxInt16)))
		values = max(values, aside.Width(cmp.Or(r.Reading, s.format(r.Value))))
	}
	room := min(labels, 0.38*w)
	left, right := room+18, w-values-14
	stacked := w == narrow && labels > room // labels stand above their marks, for want of room beside them
	if stacked {
		room, left = w-4, 10
	}
	ticks := ruler{scale: s.x, length: right - left - 16}.ticks()
	if len(ticks) > 0 { // a plot makes room for its last tick's label, but not for its first
		left = max(left, width(ticks[0].Label)/2+1-vg.Length(s.x.at(ticks[0].Value))*(right-left))
	}
	frame := newPlot()
	s.x.apply(&frame.X, right-left)
	frame.X.Tick.Marker = ticks

	under, over, depth := s.layers(w, room, stacked)
	frame.Add(under, rules(s.rules), over)
	frame.Y.Min, frame.Y.Max, frame.Y.Padding = 0, float64(depth), 0
	frame.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	whole := vg.Rectangle{Min: vg.Point{X: left, Y: 2}, Max: vg.Point{X: right, Y: depth}}
	data := dataArea(frame, whole)
	whole.Max.Y = data.Min.Y + depth
	data.Max.Y = whole.Max.Y

	flags := stack(s.rules, s.x, data, 2, w-2)
	top := whole.Max.Y + flags.height() + 2
	if len(s.rows) > 16 { // the chart is tall, so its ticks are also named on top
		top += lineHeight + 2
	} else {
		ticks = nil
	}
	return &tile{width: w, height: top, paint: func(c draw.Canvas) {
		flags.draw(c, top)
		inside := within(c, data)
		for _, t := range ticks {
			c.FillText(centred, vg.Point{X: inside.X(s.x.at(t.Value)), Y: data.Max.Y + lineHeight + 2}, t.Label)
		}
		frame.Draw(within(c, whole))
	}}
}

// layers returns what lies under the rules and over them, and its whole depth.
func (s *sheet) layers(w, room vg.Length, stacked bool) (under, over layers, depth vg.Length) {
	joins := len(s.links) + len(s.pairs)
	if joins == 0 { // a grid would be mistaken for the lines that hang from the links
		under = layers{&plotter.Grid{Vertical: gridLine}}
	}
	var hangers layers
	var names []string
	marks := map[string][2]layers{} // by name, since paths of one style in a run make one element
	depth = linkHeight*vg.Length(joins) + 2
	for i, r := range s.rows {
		text := rowText{label: wrap(r.Label, room), value: cmp.Or(r.Reading, s.format(r.Value)), width: w, style: body}
		if s.keys.key(r.Name, exhibit.Points).ruledOut {
			text.style = muted
		}
		if i == 0 || r.Group != s.rows[i-1].Group {
			text.heading = wrap(r.Group, (w-4)/boldWidth)
			depth += rowGap * vg.Length(min(i, 1))
		}
		text.top = depth
		h := max(body.Height(text.label), lineHeight)
		depth += bold.Height(text.heading) + h + rowGap
		text.mark = depth - (h+rowGap)/2
		if stacked {
			text.mark, depth = depth+(lineHeight-rowGap)/2, depth+lineHeight
		}
		y := float64(text.mark)
		if !r.Bar { // leads the eye from a label to its mark and its value
			under = append(under, segment(gridLine, s.x.low, y, s.x.high, y))
		}
		if joins > 0 {
			hangers = append(hangers, segment(axisLine, r.Value, 0, r.Value, y))
		}
		title := ""
		if w == wide { // a phone has no pointer, and the value stands beside the row
			title = reading(brief(r.Name), r.Value, cmp.Or(r.Interval, r.Box), s.format)
		}
		own, known := marks[r.Name]
		if !known {
			names = append(names, r.Name)
		}
		below, above := s.mark(r, y, title)
		over, marks[r.Name] = append(over, text), [2]layers{append(own[0], below), append(own[1], above)}
	}
	for _, name := range names {
		over = append(over, marks[name][0], marks[name][1])
	}
	for i, link := range s.links {
		y := linkHeight * (float64(i) + 0.5)
		overhang := (s.x.high - s.x.low) * 3 / float64(w) // so that equal ranks have a bar too
		from, to := s.rows[link[0]].Value-overhang, s.rows[link[1]].Value+overhang
		hangers = append(hangers, segment(draw.LineStyle{Color: textInk, Width: 4}, from, y, to, y))
	}
	for i, pair := range s.pairs {
		y := linkHeight * (float64(len(s.links)+i) + 0.5)
		from, to := s.rows[pair[0]].Value, s.rows[pair[1]].Value
		end := draw.LineStyle{Color: textInk, Width: 4}
		hangers = append(hangers, segment(draw.LineStyle{Color: textInk, Width: 1.5, Dashes: []vg.Length{3, 4}}, from, y, to, y),
			segment(end, from, y-1, from, y+1), segment(end, to, y-1, to, y+1))
	}
	return append(under, hangers), over, depth + 2
}

// A rowText plots the words of a row, on both sides of the axis.
type rowText struct {
	heading, label, value string
	top, mark             vg.Length      // depths
	width                 vg.Length      // of the tile
	style                 draw.TextStyle // of the label
}

func (r rowText) Plot(c draw.Canvas, _ *plot.Plot) {
	top := c.Max.Y - r.top
	write := func(style draw.TextStyle, lines string) {
		foot := top - style.Height(lines)
		if end := 4 + style.Width(lines); end > c.Min.X { // text that reaches over the plot gets a clear ground
			shade(c, paperInk, c.Min.X-1, top, min(end, r.width), foot)
		}
		c.FillText(style, vg.Point{X: 1, Y: top}, lines)
		top = foot - rowGap/2
	}
	write(bold, r.heading)
	write(r.style, r.label)
	c.FillText(aside, vg.Point{X: r.width - 1, Y: c.Max.Y - r.mark}, r.value)
}
