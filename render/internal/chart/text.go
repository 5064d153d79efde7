package chart

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/internal/plain"
)

// All text has one size. A line's baseline lies this far above its foot.
const (
	fontSize   = 12
	lineHeight = 16
	baseline   = 4
)

const (
	flushLeft  = text.XLeft
	centred    = text.XCenter
	flushRight = text.XRight

	// boldWidth is at least how much wider bold text is than regular.
	boldWidth = 1.12
)

// A label is one line of text, anchored on its baseline.
type label struct {
	text    string
	at      vg.Point
	align   text.XAlignment
	ink     ink
	bold    bool
	upright bool // reads upwards
}

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

var asciiWidths = sync.OnceValue(func() (widths [utf8.RuneSelf]vg.Length) {
	face := font.DefaultCache.Lookup(sans, fontSize).Face
	var buffer sfnt.Buffer
	for r := ' '; r <= '~'; r++ {
		widths[r] = fontSize
		if glyph, err := face.GlyphIndex(&buffer, r); err == nil {
			if advance, err := face.GlyphAdvance(&buffer, glyph, fixed.I(fontSize), xfont.HintingNone); err == nil {
				widths[r] = vg.Length(advance) / 64
			}
		}
	}
	return widths
})

// width is exact for ASCII. Other characters may come from any font that the
// reader has, so they are given as much room as they could need.
func width(s string) (w vg.Length) {
	widths := asciiWidths()
	for s != "" {
		if s[0] < utf8.RuneSelf {
			w, s = w+widths[s[0]], s[1:]
			continue
		}
		cluster, rest, cells, _ := uniseg.FirstGraphemeClusterInString(s, -1)
		switch r, _ := utf8.DecodeRuneInString(cluster); {
		case r < 0xc0 || r == '×' || r == '−':
			w += 0.6 * fontSize
		case r >= 0x1f000 || cells > 1 && r < 0x2e80: // emoji
			w += 1.4 * fontSize
		case r < 0x530: // Latin, Greek, Cyrillic
			w += 0.8 * fontSize
		default:
			w += 1.03 * fontSize
		}
		s = rest
	}
	return w
}

// maxLines bounds a label; a longer one ends in an ellipsis.
const maxLines = 8

// wrap breaks s into lines no wider than room, between words where it can.
func wrap(s string, room vg.Length) (lines []string) {
	s = strings.TrimSpace(plain.Line(s))
	for s != "" {
		if len(lines) == maxLines-1 {
			if n := fitting(s, room); n < len(s) {
				s = s[:fitting(s, room-width("…"))] + "…"
			}
			return append(lines, s)
		}
		n := fitting(s, room)
		if gap := strings.LastIndexAny(s[:n], " -_/,"); n < len(s) && s[n] != ' ' && gap > n/3 {
			n = gap + 1
		}
		lines = append(lines, strings.TrimSpace(s[:n]))
		s = strings.TrimSpace(s[n:])
	}
	return lines
}

// fitting returns the length of the longest start of s that fits in room, but
// at least that of one character.
func fitting(s string, room vg.Length) (n int) {
	for n < len(s) {
		cluster := s[n : n+1]
		if s[n] >= utf8.RuneSelf || n+1 < len(s) && s[n+1] >= utf8.RuneSelf {
			cluster, _, _, _ = uniseg.FirstGraphemeClusterInString(s[n:], -1)
		}
		if room -= width(cluster); room < -0.01 && n > 0 {
			break
		}
		n += len(cluster)
	}
	return n
}

func widest(lines []string) (w vg.Length) {
	for _, line := range lines {
		w = max(w, width(line))
	}
	return w
}

func heightOf(lines []string) vg.Length { return lineHeight * vg.Length(len(lines)) }

// A typesetter lets a plot.Plot measure and write the text of its axes with
// this package's widths and labels.
type typesetter struct{ pen pen }

func (typesetter) Cache() *font.Cache      { return font.DefaultCache }
func (typesetter) Lines(s string) []string { return strings.Split(s, "\n") }

func (typesetter) Extents(font.Font) font.Extents {
	return font.Extents{Ascent: lineHeight, Height: lineHeight}
}

func (typesetter) Box(s string, _ font.Font) (w, height, depth vg.Length) {
	return width(s), lineHeight, 0
}

func (t typesetter) Draw(_ vg.Canvas, s string, style text.Style, at vg.Point) {
	lines := t.Lines(s)
	for i, line := range lines {
		rise := vg.Length(style.YAlign)*heightOf(lines) + heightOf(lines[i+1:]) + baseline
		l := label{text: line, at: at.Add(vg.Point{Y: rise}), align: style.XAlign, ink: mutedInk}
		if style.Rotation != 0 {
			l.at, l.upright = at.Add(vg.Point{X: -rise}), true
		}
		t.pen.write(l)
	}
}
