package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

// A sheet is a chart of labelled rows over one axis.
type sheet struct {
	rows    []exhibit.Row
	rules   []exhibit.Rule
	x       *scale
	palette *Palette
	format  func(float64) string // for the value at the end of a row
	links   [][2]int             // runs of rows to join with a bar
}

func rowSheet(c *exhibit.Chart, palette *Palette) *sheet {
	s := &sheet{
		rows: c.Rows, rules: c.Rules, x: &scale{Axis: c.X}, palette: palette,
		format: func(v float64) string { return Format(v, c.X.Unit) },
	}
	s.hoistLabel()
	return s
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
	s.rows = slices.Clone(s.rows)
	for i := range s.rows {
		s.rows[i].Label, s.rows[i].Group = s.rows[i].Group, ""
	}
	if s.x.Label != "" && shared != "" {
		s.x.Label += ": "
	}
	s.x.Label += shared
}

// rankSheet sets a critical-difference diagram as rows, which unlike the usual
// two-sided form has room for long names on a narrow page.
func rankSheet(c *exhibit.Chart, palette *Palette) *sheet {
	s := &sheet{
		x: &scale{Axis: exhibit.Axis{Label: c.X.Label}}, palette: palette, links: c.Ranks.Bars,
		format: hundredths,
	}
	if s.x.Label == "" {
		s.x.Label = "Mean rank (1 is best)"
	}
	for i, name := range c.Ranks.Names[:min(len(c.Ranks.Names), len(c.Ranks.Means))] {
		s.rows = append(s.rows, exhibit.Row{Label: name, Name: name, Value: c.Ranks.Means[i]})
	}
	s.x.include(1)
	s.x.include(float64(max(len(s.rows), 2)))
	return s
}

func (d *Drawing) addRows(s *sheet) {
	s.rows = limit(d, s.rows, MaxRows, "rows")
	s.links = slices.DeleteFunc(slices.Clone(s.links), func(l [2]int) bool { return l[0] < 0 || l[0] >= l[1] || l[1] >= len(s.rows) })
	s.rules = slices.DeleteFunc(slices.Clone(s.rules), func(r exhibit.Rule) bool { return !s.x.shows(r.At) })
	for _, r := range s.rows {
		s.x.include(r.Value)
		s.x.includeRange(r.Interval)
		s.x.includeRange(r.Box)
		s.x.Zero = s.x.Zero || r.Bar
	}
	for _, r := range s.rules {
		s.x.include(r.At)
		s.x.includeRange(r.Band)
	}
	s.x.settle()
	d.tiles, d.phone = []*tile{s.layout(wide).tile()}, s.layout(narrow).tile()
}

// A layout places a sheet's parts at one width. Depths are measured from the top.
type layout struct {
	*sheet
	width       vg.Length
	left, right vg.Length // the ends of the axis
	stacked     bool      // labels stand above their marks, for want of room beside them
	ticks       []plot.Tick
	flags       []flag
	axisLabel   []string
	slots       []slot

	repeatAxis           bool // the chart is tall, so its ticks are also named on top
	linksDepth           vg.Length
	start, end, fullSize vg.Length // depths of the first row, the axis and the foot
}

// A slot is the place of one row.
type slot struct {
	heading, label          []string
	headingDepth, textDepth vg.Length
	markDepth               vg.Length
}

const (
	rowGap     = 6
	linkHeight = 9
)

func (s *sheet) layout(w vg.Length) *layout {
	l := &layout{sheet: s, width: w}
	var labels, values vg.Length
	for _, r := range s.rows {
		labels = max(labels, widest(wrap(r.Label, math.MaxInt16)))
		values = max(values, width(s.format(r.Value)))
	}
	room := min(labels, 0.38*w)
	l.left, l.right = room+18, w-values-14
	if l.stacked = w == narrow && labels > room; l.stacked {
		room, l.left = w-4, 10
	}
	l.ticks = s.x.ticks(ruler{length: l.right - l.left - 16}, nil)
	l.axisLabel = wrap(s.x.Label, l.right-l.left)
	for _, r := range s.rules {
		l.flags = append(l.flags, flag{text: r.Label, x: l.place(r.At)})
	}
	var lanes int
	l.flags, lanes = stack(l.flags, 2, w-2)

	l.linksDepth = lineHeight*vg.Length(lanes) + 2
	if l.repeatAxis = len(s.rows) > 16; l.repeatAxis {
		l.linksDepth += lineHeight + 2
	}
	l.start = l.linksDepth + linkHeight*vg.Length(len(s.links))
	l.end = l.placeRows(room) + 2
	l.fullSize = l.end + 6 + lineHeight + 4 + heightOf(l.axisLabel) + 2
	return l
}

// placeRows gives each row its slot, and returns the depth below the last.
func (l *layout) placeRows(labelRoom vg.Length) vg.Length {
	depth := l.start + 2
	for i, r := range l.rows {
		s := slot{label: wrap(r.Label, labelRoom)}
		if i == 0 || r.Group != l.rows[i-1].Group {
			s.heading = wrap(r.Group, (l.width-4)/boldWidth)
			if i > 0 {
				depth += rowGap
			}
		}
		s.headingDepth = depth
		s.textDepth = depth + heightOf(s.heading) + rowGap/2
		h := max(heightOf(s.label), lineHeight)
		s.markDepth = s.textDepth + h/2
		if l.stacked {
			h += lineHeight
			s.markDepth = s.textDepth + h - lineHeight/2
		}
		depth = s.textDepth + h + rowGap/2
		l.slots = append(l.slots, s)
	}
	return depth
}

func (l *layout) place(v float64) vg.Length { return l.along(l.x.at(v)) }

func (l *layout) along(share float64) vg.Length { return l.left + vg.Length(share)*(l.right-l.left) }

func (l *layout) y(depth vg.Length) vg.Length { return l.fullSize - depth }

func (l *layout) tile() *tile {
	return &tile{width: l.width, height: l.fullSize, paint: func(on pen) {
		l.paintAxis(on)
		l.paintLinks(on)
		for i, r := range l.rows {
			l.paintLabels(on, r, l.slots[i])
			l.paintMark(on, r, l.y(l.slots[i].markDepth))
		}
	}}
}
