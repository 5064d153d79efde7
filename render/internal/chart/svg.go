package chart

import (
	"encoding/hex"
	"fmt"
	"html"
	"image/color"
	"math"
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
// tenths of a pixel, one element for a run of paths in one style, and no ids.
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
}

type pathStyle struct {
	color color.Color
	width vg.Length // 0 for a fill
	dash  string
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
	s.add(pathStyle{s.color, s.width, string(dash)}, p)
}

func (s *svg) add(style pathStyle, p vg.Path) {
	if style != s.pending {
		s.flush()
		s.pending = style
	}
	s.trace(p)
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
	if len(s.data) == 0 {
		return
	}
	style := s.pending
	s.out = append(s.out, "<path"...)
	if style.width == 0 {
		s.paint("fill", style.color)
	} else {
		s.paint("stroke", style.color)
		if style.width != 1 {
			s.attribute("stroke-width", style.width)
		}
	}
	if style.dash != "" {
		s.out = append(s.out, ` stroke-dasharray="`+style.dash+`"`...)
	}
	s.out = append(append(append(s.out, ` d="`...), s.data...), `"/>`...)
	s.data = s.data[:0]
}

func (s *svg) paint(property string, with color.Color) {
	c := color.NRGBAModel.Convert(with).(color.NRGBA)
	s.out = append(append(append(s.out, ' '), property...), `="#`...)
	s.out = append(hex.AppendEncode(s.out, []byte{c.R, c.G, c.B}), '"')
	if c.A != 255 {
		s.out = fmt.Appendf(s.out, ` opacity="%.2f"`, float64(c.A)/255)
	}
}

func (s *svg) attribute(name string, value vg.Length) {
	s.out = append(append(append(s.out, ' '), name...), `="`...)
	s.out = append(appendTenths(s.out, tenths(value)), '"')
}

// write sets text on whole pixels.
func (s *svg) write(line string, style text.Style, at vg.Point) {
	s.flush()
	s.out = append(s.out, "<text"...)
	x, y := vg.Length(math.Round(float64(at.X))), vg.Length(math.Round(float64(s.height-at.Y)))
	if style.Rotation != 0 {
		s.out = append(s.out, ` transform="rotate(-90)"`...)
		x, y = -y, x
	}
	s.attribute("x", x)
	s.attribute("y", y)
	s.paint("fill", style.Color)
	switch style.XAlign {
	case text.XCenter:
		s.out = append(s.out, ` text-anchor="middle"`...)
	case text.XRight:
		s.out = append(s.out, ` text-anchor="end"`...)
	}
	if style.Font == bold.Font {
		s.out = append(s.out, ` font-weight="700"`...)
	}
	s.out = append(append(append(s.out, '>'), escape(line)...), "</text>"...)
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
