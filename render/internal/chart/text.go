package chart

import (
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/internal/plain"
)

// All text has one size. A line's baseline lies this far above its foot.
const (
	fontSize   = 12
	lineHeight = 16
	baseline   = 4
)

// boldWidth is at least how much wider bold text is than regular.
const boldWidth = 1.12

var (
	sans     = font.Font{Typeface: "Liberation", Variant: "Sans"}
	boldSans = font.Font{Typeface: "Liberation", Variant: "Sans", Weight: xfont.WeightBold}

	body    = text.Style{Color: textInk, Font: sans, YAlign: text.YTop, Handler: typesetter{}}
	bold    = text.Style{Color: textInk, Font: boldSans, YAlign: text.YTop, Handler: typesetter{}}
	muted   = text.Style{Color: mutedInk, Font: sans, YAlign: text.YTop, Handler: typesetter{}}
	centred = text.Style{Color: mutedInk, Font: sans, XAlign: text.XCenter, YAlign: text.YTop, Handler: typesetter{}}
	aside   = text.Style{Color: mutedInk, Font: sans, XAlign: text.XRight, YAlign: text.YCenter, Handler: typesetter{}}
)

var asciiWidths = sync.OnceValue(func() (widths [utf8.RuneSelf]vg.Length) {
	face := font.DefaultCache.Lookup(sans, fontSize)
	for r := ' '; r <= '~'; r++ {
		widths[r] = face.Width(string(r))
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
func wrap(s string, room vg.Length) string {
	var lines []string
	for s = strings.TrimSpace(plain.Line(s)); s != ""; {
		n := plain.Fitting(s, room, width)
		if n < len(s) && len(lines) == maxLines-1 {
			s = s[:plain.Fitting(s, room-width("…"), width)] + "…"
			n = len(s)
		} else if gap := strings.LastIndexAny(s[:n], " -_/,"); n < len(s) && s[n] != ' ' && gap > n/3 {
			n = gap + 1
		}
		lines, s = append(lines, strings.TrimSpace(s[:n])), strings.TrimSpace(s[n:])
	}
	return strings.Join(lines, "\n")
}

// A typesetter is the text.Handler of all charts. gonum's own measures only
// what its font has, and leaves a canvas no way to anchor a line at its middle.
type typesetter struct {
	unmeasured bool // the text claims no width
}

func (typesetter) Cache() *font.Cache { return font.DefaultCache }

func (typesetter) Lines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, "\n")
}

func (typesetter) Extents(font.Font) font.Extents {
	return font.Extents{Ascent: lineHeight, Height: lineHeight}
}

// Box rounds up, so that plots start on whole pixels, which take fewer digits.
func (t typesetter) Box(s string, f font.Font) (w, height, depth vg.Length) {
	if !t.unmeasured {
		w = width(s)
	}
	if f.Weight == xfont.WeightBold {
		w *= boldWidth
	}
	return vg.Length(math.Ceil(float64(w))), lineHeight, 0
}

// A writer is a canvas that sets a line of text, anchored on its baseline.
type writer interface {
	write(line string, style text.Style, at vg.Point)
}

// Draw knows one rotation, a quarter turn to read upwards.
func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	switch c := c.(type) {
	case *draw.Canvas:
		t.Draw(c.Canvas, s, style, at)
	case draw.Canvas:
		t.Draw(c.Canvas, s, style, at)
	case writer:
		lines := t.Lines(s)
		for i, line := range lines {
			rise := lineHeight*(vg.Length(1+style.YAlign)*vg.Length(len(lines))-vg.Length(i+1)) + baseline
			if style.Rotation != 0 {
				c.write(line, style, at.Add(vg.Point{X: -rise}))
			} else {
				c.write(line, style, at.Add(vg.Point{Y: rise}))
			}
		}
	}
}
