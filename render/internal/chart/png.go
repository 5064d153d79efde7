package chart

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// pngDPI gives a PNG one and a half pixels to a CSS pixel.
const pngDPI = 108

// PNG returns the picture of SVG as pixels. That takes some hundred times as long.
func (d *Drawing) PNG() ([]byte, error) {
	places, width, height := d.arrange()
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI), vgimg.UseBackgroundColor(color.White))
	keys := d.Unprintable()
	for _, p := range places {
		canvas.Push()
		canvas.Translate(vg.Point{X: p.left, Y: height - p.top - p.height})
		p.paint(pen{draw.NewCanvas(canvas, p.width, p.height), rasterWriter{canvas, keys}, new(vg.Path)})
		canvas.Pop()
	}
	var out bytes.Buffer
	err := png.Encode(&out, index(canvas.Image().(*image.RGBA)))
	return out.Bytes(), err
}

// Unprintable lists the lines of text for which PNG's font lacks characters.
// The picture has "[1]" in place of the first, and so on.
func (d *Drawing) Unprintable() []string {
	places, _, _ := d.arrange()
	var found unprintable
	for _, p := range places {
		if !printable(p.elements) {
			p.paint(pen{draw.NewCanvas(newSVG(p.height), p.width, p.height), &found, new(vg.Path)})
		}
	}
	return found
}

type unprintable []string

func (u *unprintable) write(l label) {
	if !printable(l.text) && !slices.Contains(*u, l.text) {
		*u = append(*u, l.text)
	}
}

func printable(s string) bool {
	var buffer sfnt.Buffer
	return !strings.ContainsFunc(s, func(r rune) bool {
		if r <= 'ÿ' {
			return false
		}
		glyph, err := font.DefaultCache.Lookup(sans, fontSize).Face.GlyphIndex(&buffer, r)
		return err != nil || glyph == 0
	})
}

type rasterWriter struct {
	canvas vg.Canvas
	keys   []string
}

func (w rasterWriter) write(l label) {
	if i := slices.Index(w.keys, l.text); i >= 0 {
		l.text = fmt.Sprintf("[%d]", i+1)
	}
	style := sans
	if l.bold {
		style.Weight = xfont.WeightBold
	}
	face := font.DefaultCache.Lookup(style, fontSize)
	w.canvas.Push()
	defer w.canvas.Pop()
	w.canvas.Translate(l.at)
	if l.upright {
		w.canvas.Rotate(math.Pi / 2)
	}
	w.canvas.SetColor(l.ink)
	w.canvas.FillString(face, vg.Point{X: vg.Length(l.align) * face.Width(l.text)}, l.text)
}

// index reduces an opaque picture to its 256 commonest colours. A chart has few
// besides its edges, and the file gets smaller and quicker to write.
func index(src *image.RGBA) *image.Paletted {
	const white = 0xffffff
	rgb := func(i int) uint32 {
		return uint32(src.Pix[4*i])<<16 | uint32(src.Pix[4*i+1])<<8 | uint32(src.Pix[4*i+2])
	}
	solid := func(c uint32) color.Color {
		return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255}
	}
	dst := image.NewPaletted(src.Rect, nil)
	counts := map[uint32]int{white: math.MaxInt}
	for i := range dst.Pix {
		if c := rgb(i); c != white {
			counts[c]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for _, c := range colours[:min(256, len(colours))] {
		dst.Palette = append(dst.Palette, solid(c))
	}
	nearest := make(map[uint32]uint8, len(colours))
	for _, c := range colours {
		nearest[c] = uint8(dst.Palette.Index(solid(c)))
	}
	for i := range dst.Pix {
		if c := rgb(i); c != white {
			dst.Pix[i] = nearest[c]
		}
	}
	return dst
}
