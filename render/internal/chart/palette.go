package chart

import (
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// An ink is a colour on a light ground and its counterpart on a dark one, as
// 0xRRGGBB. Charts are drawn in the first; Palette.CSS swaps in the second.
type ink struct{ light, dark uint32 }

func (i ink) RGBA() (r, g, b, a uint32) { return i.tint(1).RGBA() }

func (i ink) tint(opacity float64) color.NRGBA {
	return color.NRGBA{R: uint8(i.light >> 16), G: uint8(i.light >> 8), B: uint8(i.light), A: uint8(255 * opacity)}
}

var (
	paperInk = ink{0xffffff, 0x14171c}
	textInk  = ink{0x1c2128, 0xe4e7ec}
	mutedInk = ink{0x59636e, 0x9ea7b3}
	axisInk  = ink{0xb4bcc6, 0x4d5663}
	gridInk  = ink{0xe8ebef, 0x272c35}

	gridLine = draw.LineStyle{Color: gridInk, Width: 1}
	axisLine = draw.LineStyle{Color: axisInk, Width: 1}
	ruleLine = draw.LineStyle{Color: mutedInk, Width: 1, Dashes: []vg.Length{4, 4}}

	// Each has a contrast of 3 to 1 or more with its ground. The first ones
	// stay apart under the common kinds of colour blindness.
	seriesInks = [...]ink{
		{0x1668b8, 0x62adf5}, {0xd2590a, 0xff9a52}, {0x0b8a68, 0x3fcfa4}, {0xb8408f, 0xf08ccb},
		{0x9c7a00, 0xe3c446}, {0x6446c2, 0xac97fa}, {0x1494b0, 0x67d9ee}, {0xbe2434, 0xfa7580},
		{0x5d8a14, 0xa5d65a}, {0x7d4e2b, 0xd1a27e}, {0x2b3f63, 0xbccbe8}, {0xd9607a, 0xffbcc9},
	}
	dashes = [...][]vg.Length{nil, {7, 4}, {1, 4}, {9, 4, 1, 4}, {3, 4}, {13, 4}}

	// Outlines of markers as x, y pairs around their centre, y upwards. The first is a circle. None is an X, which reads as "rejected".
	shapes = [...][]vg.Length{
		nil,
		{-3.2, -3.2, 3.2, -3.2, 3.2, 3.2, -3.2, 3.2},
		{-4.3, -3.3, 4.3, -3.3, 0, 4.5},
		{-4.6, 0, 0, -4.6, 4.6, 0, 0, 4.6},
		{-4.3, 3.3, 0, -4.5, 4.3, 3.3},
		{-4.5, -1.4, -1.4, -1.4, -1.4, -4.5, 1.4, -4.5, 1.4, -1.4, 4.5, -1.4, 4.5, 1.4, 1.4, 1.4, 1.4, 4.5, -1.4, 4.5, -1.4, 1.4, -4.5, 1.4},
		{-4.8, -2.1, 4.8, -2.1, 4.8, 2.1, -4.8, 2.1},
		{0, 5, -1.3, 1.8, -4.8, 1.5, -2.1, -.7, -2.9, -4, 0, -2.2, 2.9, -4, 2.1, -.7, 4.8, 1.5, 1.3, 1.8},
		{-4.5, 0, 3.3, -4.3, 3.3, 4.3},
		{4.5, 0, -3.3, 4.3, -3.3, -4.3},
		{-3.8, -4, 3.8, -4, .9, 0, 3.8, 4, -3.8, 4, -.9, 0},
		{-4, -3.8, 0, -.9, 4, -3.8, 4, 3.8, 0, .9, -4, 3.8},
	}
)

// A Style is a colour with a marker and a dash pattern. The first 144 differ.
type Style int

// grey is the style of what is no series.
const grey Style = -1

// square is the style whose marker stands for a bar in a legend.
const square Style = 1

func (s Style) ink() ink {
	if s == grey {
		return mutedInk
	}
	return seriesInks[int(s)%len(seriesInks)]
}

func (s Style) dash() []vg.Length { return dashes[max(int(s), 0)%len(dashes)] }

// DrawGlyph fills the style's marker.
func (s Style) DrawGlyph(c *draw.Canvas, _ draw.GlyphStyle, at vg.Point) { c.Fill(s.marker(at)) }

// hollow draws the outline of a style's marker.
type hollow Style

func (h hollow) DrawGlyph(c *draw.Canvas, g draw.GlyphStyle, at vg.Point) {
	outline := Style(h).marker(at)
	if s := svgOf(*c); s != nil { // one element, which has the title
		s.add(pathStyle{color: g.Color, width: 1.3, hollow: true}, outline)
		return
	}
	c.SetColor(paperInk)
	c.Fill(outline)
	c.SetLineStyle(draw.LineStyle{Color: g.Color, Width: 1.3})
	c.Stroke(outline)
}

func (s Style) marker(at vg.Point) vg.Path {
	i := max(int(s), 0)
	shape := shapes[(i+i/len(seriesInks))%len(shapes)]
	path := make(vg.Path, 0, max(len(shape)/2+1, 3))
	if shape == nil {
		const radius = 3.6
		path.Move(at.Add(vg.Point{X: radius}))
		path.Arc(at, radius, 0, 2*math.Pi)
	} else {
		path.Move(at.Add(vg.Point{X: shape[0], Y: shape[1]}))
		for j := 2; j < len(shape); j += 2 {
			path.Line(at.Add(vg.Point{X: shape[j], Y: shape[j+1]}))
		}
	}
	path.Close()
	return path
}

// A Palette gives each name one style. Once every name is added, it is safe
// for concurrent use.
type Palette map[string]Style

// Add gives name the next style, unless it has one.
func (p Palette) Add(name string) {
	if _, known := p[name]; !known && name != "" {
		p[name] = Style(len(p) % (len(seriesInks) * len(shapes)))
	}
}

// AddChart adds the names in c, in their order.
func (p Palette) AddChart(c *exhibit.Chart) {
	for _, panel := range c.Panels {
		for _, s := range panel.Series {
			if s.Mark != exhibit.Guide {
				p.Add(s.Name)
			}
		}
	}
	for _, row := range c.Rows {
		p.Add(row.Name)
		for _, part := range row.Parts {
			p.Add(part.Name)
		}
	}
	if c.Ranks != nil {
		for _, name := range c.Ranks.Names {
			p.Add(name)
		}
	}
}

func (p Palette) style(name string) Style {
	if s, known := p[name]; known {
		return s
	}
	return grey
}

// Class returns the CSS classes that put name's marker before an element's
// text, or "" for a name without a style.
func (p Palette) Class(name string) string {
	if s := p.style(name); s != grey {
		return "m m" + strconv.Itoa(int(s))
	}
	return ""
}

// CSS defines the markers of Class, and recolours what is inside an element of
// class "chart" for a dark screen.
func (p Palette) CSS() string {
	var light, dark strings.Builder
	used := min(len(p), len(seriesInks)*len(shapes))
	for s := range Style(used) {
		outline := svg{height: 10}
		outline.trace(s.marker(vg.Point{X: 5, Y: 5}))
		fmt.Fprintf(&light, `.m%d::before{background:#%06x;clip-path:path("%s")}`+"\n", s, s.ink().light, outline.data)
		fmt.Fprintf(&dark, ".m%d::before{background:#%06x}\n", s, s.ink().dark)
	}
	for _, i := range append([]ink{paperInk, textInk, mutedInk, axisInk, gridInk}, seriesInks[:min(max(used, 1), len(seriesInks))]...) {
		fmt.Fprintf(&dark, `.chart [fill="#%06[1]x"]{fill:#%06[2]x}.chart [stroke="#%06[1]x"]{stroke:#%06[2]x}`+"\n", i.light, i.dark)
	}
	return light.String() + "@media screen and (prefers-color-scheme:dark){\n" + dark.String() + "}\n"
}
