package chart

import (
	"encoding/hex"
	"fmt"
	"html"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/internal/plain"
)

// rootAttributes are what every element of a chart inherits. The three fonts
// share their metrics, so text is as wide as it was laid out.
const rootAttributes = `fill="none" stroke-linecap="round" stroke-linejoin="round" font-size="12" ` +
	`font-family="Arial,Helvetica,Liberation Sans,sans-serif"`

// An svg is a vg.Canvas that writes compact SVG: relative coordinates in
// tenths of a pixel, one element for a run of paths in one style, one group for
// all text in one style, and no ids.
// gonum's own spends 135 bytes on a marker and cannot anchor text.
type svg struct {
	// Canvas is nil: its transforms, images and fonts are not used by charts.
	vg.Canvas

	height      vg.Length
	out         []byte
	unprintable []string

	color color.Color
	width vg.Length
	dash  []vg.Length

	pending pathStyle // of the path being gathered
	data    []byte    // its "d" attribute
	x, y    int       // the current point, in tenths

	title   string // of the next path, which is then an element of its own
	grouped bool   // the group of such elements in the pending style is open
	texts   []textRun
}

// A textRun is all the text elements that share their attributes.
type textRun struct {
	attributes string
	elements   []byte
}

type pathStyle struct {
	color  color.Color
	width  vg.Length // 0 for a fill
	dash   string
	hollow bool // the stroke is filled with the paper's colour
}

func (s *svg) SetColor(c color.Color)                 { s.color = c }
func (s *svg) SetLineWidth(w vg.Length)               { s.width = w }
func (s *svg) SetLineDash(d []vg.Length, _ vg.Length) { s.dash = d }
func (s *svg) Fill(p vg.Path)                         { s.add(pathStyle{color: s.color}, p) }

func (s *svg) Stroke(p vg.Path) {
	if s.width <= 0 {
		return
	}
	var dash []byte
	for _, length := range s.dash {
		dash = appendTenths(dash, tenths(length))
	}
	s.add(pathStyle{color: s.color, width: s.width, dash: string(dash)}, p)
}

func (s *svg) add(style pathStyle, p vg.Path) {
	if style != s.pending || s.grouped != (s.title != "") {
		s.flush()
		s.pending = style
	}
	s.trace(p)
	if s.title == "" {
		return
	}
	if !s.grouped {
		s.out, s.grouped = append(style.append(append(s.out, "<g"...)), '>'), true
	}
	s.out = fmt.Appendf(s.out, `<path d="%s"><title>%s</title></path>`, s.data, escape(s.title))
	s.data, s.title = s.data[:0], ""
}

// trace appends p to the pending path. An arc is taken for a full circle that
// starts at its rightmost point.
func (s *svg) trace(p vg.Path) {
	for _, part := range p {
		x, y := tenths(part.Pos.X), tenths(s.height-part.Pos.Y)
		switch part.Type {
		case vg.MoveComp:
			s.command('M', x, y)
		case vg.LineComp:
			s.line(x-s.x, y-s.y)
		case vg.ArcComp:
			r := tenths(part.Radius)
			s.command('a', r, r, 0, 10, 0, -2*r, 0, r, r, 0, 10, 0, 2*r, 0)
		case vg.CloseComp:
			s.command('z')
		}
		s.x, s.y = x, y
	}
}

func (s *svg) line(dx, dy int) {
	switch {
	case dx == 0 && dy == 0:
	case dy == 0:
		s.command('h', dx)
	case dx == 0:
		s.command('v', dy)
	default:
		s.command('l', dx, dy)
	}
}

func (s *svg) command(letter byte, numbers ...int) {
	s.data = append(s.data, letter)
	for _, n := range numbers {
		s.data = appendTenths(s.data, n)
	}
}

func (s *svg) flush() {
	if s.grouped {
		s.out, s.grouped = append(s.out, "</g>"...), false
	}
	if len(s.data) > 0 {
		s.out = s.pending.append(append(s.out, "<path"...))
		s.out = append(append(append(s.out, ` d="`...), s.data...), `"/>`...)
		s.data = s.data[:0]
	}
}

// finish writes what is pending, and the text on top.
func (s *svg) finish() {
	s.flush()
	for _, run := range s.texts {
		s.out = fmt.Appendf(s.out, "<g%s>%s</g>", run.attributes, run.elements)
	}
}

// append appends the style's attributes.
func (p pathStyle) append(b []byte) []byte {
	if p.width == 0 {
		return appendPaint(b, "fill", p.color)
	}
	if p.hollow {
		b = appendPaint(b, "fill", paperInk)
	}
	if b = appendPaint(b, "stroke", p.color); p.width != 1 {
		b = appendAttribute(b, "stroke-width", p.width)
	}
	if p.dash != "" {
		b = append(b, ` stroke-dasharray="`+p.dash+`"`...)
	}
	return b
}

func appendPaint(b []byte, property string, with color.Color) []byte {
	c := color.NRGBAModel.Convert(with).(color.NRGBA)
	b = append(append(append(b, ' '), property...), `="#`...)
	b = append(hex.AppendEncode(b, []byte{c.R, c.G, c.B}), '"')
	if c.A != 255 {
		b = fmt.Appendf(b, ` opacity="%.2f"`, float64(c.A)/255)
	}
	return b
}

func appendAttribute(b []byte, name string, value vg.Length) []byte {
	b = append(append(append(b, ' '), name...), `="`...)
	return append(appendTenths(b, tenths(value)), '"')
}

// write sets text on whole pixels.
func (s *svg) write(line string, style text.Style, at vg.Point) {
	shared := appendPaint(make([]byte, 0, 80), "fill", style.Color)
	x, y := vg.Length(math.Round(float64(at.X))), vg.Length(math.Round(float64(s.height-at.Y)))
	if style.Rotation != 0 {
		shared = append(shared, ` transform="rotate(-90)"`...)
		x, y = -y, x
	}
	switch style.XAlign {
	case text.XCenter:
		shared = append(shared, ` text-anchor="middle"`...)
	case text.XRight:
		shared = append(shared, ` text-anchor="end"`...)
	}
	if style.Font == bold.Font {
		shared = append(shared, ` font-weight="700"`...)
	}
	i := slices.IndexFunc(s.texts, func(run textRun) bool { return run.attributes == string(shared) })
	if i < 0 {
		i, s.texts = len(s.texts), append(s.texts, textRun{attributes: string(shared)})
	}
	b := appendAttribute(appendAttribute(append(s.texts[i].elements, "<text"...), "x", x), "y", y)
	s.texts[i].elements = append(append(append(b, '>'), escape(line)...), "</text>"...)
	if !printable(line) {
		s.unprintable = append(s.unprintable, line)
	}
}

func escape(s string) string { return html.EscapeString(plain.Line(s)) }

func tenths(l vg.Length) int { return int(math.Round(float64(l) * 10)) }

// appendTenths appends n/10 with no leading zero, after a space where one is
// needed to part it from a number before.
func appendTenths(b []byte, n int) []byte {
	if n < 0 {
		b, n = append(b, '-'), -n
	} else if len(b) > 0 && strings.IndexByte("0123456789", b[len(b)-1]) >= 0 {
		b = append(b, ' ')
	}
	if n == 0 || n >= 10 {
		b = strconv.AppendInt(b, int64(n/10), 10)
	}
	if n%10 != 0 {
		b = append(b, '.', byte('0'+n%10))
	}
	return b
}
