package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

func (l *layout) paintAxis(on pen) {
	top, foot := l.y(l.linksDepth), l.y(l.end)
	gridTop := top
	if len(l.links) > 0 {
		gridTop = foot // a grid would be mistaken for the lines that hang from the links
	}
	for _, t := range l.ticks {
		on.segment(gridLine, l.along(t.Value), gridTop, l.along(t.Value), foot-4)
	}
	for i, s := range l.slots {
		if !l.rows[i].Bar { // leads the eye from a label to its mark and its value
			on.segment(gridLine, l.left, l.y(s.markDepth), l.right, l.y(s.markDepth))
		}
	}
	for _, r := range l.rules {
		if usable(r.Band) {
			on.box(ruleShade, l.place(r.Band.Low), top, l.place(r.Band.High), foot)
		}
		on.segment(ruleLine, l.place(r.At), top, l.place(r.At), foot)
	}
	on.segment(axisLine, l.left, foot, l.right, foot)
	for _, t := range l.ticks {
		half := width(t.Label)/2 + 1
		x := min(max(l.along(t.Value), half), l.width-half)
		on.paragraph([]string{t.Label}, label{at: vg.Point{X: x, Y: foot - 6}, align: centred, ink: mutedInk})
		if l.repeatAxis {
			on.write(label{text: t.Label, at: vg.Point{X: x, Y: top + 2 + baseline}, align: centred, ink: mutedInk})
		}
	}
	on.paragraph(l.axisLabel, label{at: vg.Point{X: l.along(0.5), Y: foot - 10 - lineHeight}, align: centred, ink: mutedInk})
	on.flags(l.flags, l.fullSize)
}

// paintLinks joins rows with bars above them, and hangs each row's marker from there.
func (l *layout) paintLinks(on pen) {
	if len(l.links) == 0 {
		return
	}
	for i, r := range l.rows {
		on.segment(axisLine, l.place(r.Value), l.y(l.linksDepth), l.place(r.Value), l.y(l.slots[i].markDepth))
	}
	for i, link := range l.links {
		y := l.y(l.linksDepth + linkHeight*(vg.Length(i)+0.5))
		from, to := l.place(l.rows[link[0]].Value), l.place(l.rows[link[1]].Value)
		on.segment(draw.LineStyle{Color: textInk, Width: 4}, from-2, y, to+2, y)
	}
}

func (l *layout) paintLabels(on pen, r exhibit.Row, s slot) {
	// Text that reaches over the plot is given a clear ground.
	write := func(lines []string, depth, stretch vg.Length, style label) {
		if end := 4 + widest(lines)*stretch; end > l.left {
			on.box(paperInk, l.left-1, l.y(depth), min(end, l.width), l.y(depth+heightOf(lines)))
		}
		style.at = vg.Point{X: 1, Y: l.y(depth)}
		on.paragraph(lines, style)
	}
	write(s.heading, s.headingDepth, boldWidth, label{ink: textInk, bold: true})
	write(s.label, s.textDepth, 1, label{ink: textInk})
	at := vg.Point{X: l.width - 1, Y: l.y(s.markDepth) - baseline}
	on.write(label{text: l.format(r.Value), at: at, align: flushRight, ink: mutedInk})
}

func (l *layout) paintMark(on pen, r exhibit.Row, y vg.Length) {
	if !l.x.shows(r.Value) {
		return
	}
	style, x := l.palette.style(r.Name), l.place(r.Value)
	line := draw.LineStyle{Color: style.ink(), Width: 1.5}
	switch {
	case r.Bar && !l.x.Log: // a log axis has no zero for a bar to stand on, so it gets a marker
		if r.Hollow {
			on.stroke(line, corners(l.place(0), y-6, x, y+6))
		} else {
			on.box(style.ink().tint(0.85), l.place(0), y-7, x, y+7)
		}
		l.paintInterval(on, r.Interval, y, draw.LineStyle{Color: textInk, Width: 1})
	case usable(r.Box):
		l.paintInterval(on, r.Interval, y, line)
		box := corners(l.place(r.Box.Low), y-6, l.place(r.Box.High), y+6)
		on.fill(paperInk, box)
		on.fill(style.ink().tint(0.2), box)
		on.stroke(line, box)
		on.segment(line, x, y-6, x, y+6)
		on.markers(style, vg.Point{X: x, Y: y})
	case r.Hollow:
		l.paintInterval(on, r.Interval, y, line)
		on.hollowMarker(style, vg.Point{X: x, Y: y})
	default:
		l.paintInterval(on, r.Interval, y, line)
		on.markers(style, vg.Point{X: x, Y: y})
	}
}

// paintInterval draws whiskers. An end that the axis cannot show is an arrow.
func (l *layout) paintInterval(on pen, r *exhibit.Range, y vg.Length, line draw.LineStyle) {
	if !usable(r) {
		return
	}
	on.segment(line, l.place(r.Low), y, l.place(r.High), y)
	end := func(v float64, inwards vg.Length) {
		x := l.place(v)
		if l.x.shows(v) {
			on.segment(line, x, y-3, x, y+3)
			return
		}
		on.stroke(line, []vg.Point{{X: x + inwards, Y: y - 4}, {X: x, Y: y}, {X: x + inwards, Y: y + 4}})
	}
	end(r.Low, 5)
	end(r.High, -5)
}
