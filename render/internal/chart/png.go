package chart

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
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
		p.paint(draw.NewCanvas(raster{canvas, keys}, p.width, p.height))
		canvas.Pop()
	}
	var out bytes.Buffer
	err := png.Encode(&out, index(canvas.Image().(*image.RGBA)))
	return out.Bytes(), err
}

// Unprintable lists the lines of text for which PNG's font lacks characters.
// The picture has "[1]" in place of the first, and so on.
func (d *Drawing) Unprintable() (lines []string) {
	places, _, _ := d.arrange()
	for _, p := range places {
		for _, line := range p.unprintable {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func printable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		if r <= 'ÿ' {
			return false
		}
		glyph, err := font.DefaultCache.Lookup(sans, fontSize).Face.GlyphIndex(nil, r)
		return err != nil || glyph == 0
	})
}

// A raster is a canvas of pixels that writes numbers in place of its keys.
type raster struct {
	vg.Canvas
	keys []string
}

func (r raster) write(line string, style text.Style, at vg.Point) {
	if i := slices.Index(r.keys, line); i >= 0 {
		line = fmt.Sprintf("[%d]", i+1)
	}
	face := font.DefaultCache.Lookup(style.Font, fontSize)
	r.Push()
	defer r.Pop()
	r.Translate(at)
	r.Rotate(style.Rotation)
	r.SetColor(style.Color)
	r.FillString(face, vg.Point{X: vg.Length(style.XAlign) * face.Width(line)}, line)
}

// index reduces an opaque picture to its 256 commonest colours. A chart has few
// besides its edges, and the file gets smaller and quicker to write.
func index(src *image.RGBA) *image.Paletted {
	dst := image.NewPaletted(src.Rect, nil)
	runs := func(yield func(color.RGBA, []uint8) bool) { // of one colour, with their pixels in dst
		for start, end := 0, 1; start < len(dst.Pix); start, end = end, end+1 {
			c := [4]uint8(src.Pix[4*start:])
			for end < len(dst.Pix) && [4]uint8(src.Pix[4*end:]) == c {
				end++
			}
			yield(color.RGBA{R: c[0], G: c[1], B: c[2], A: 255}, dst.Pix[start:end])
		}
	}
	counts, nearest := map[color.RGBA]int{}, map[color.RGBA]uint8{}
	var colours []color.RGBA
	for c, pixels := range runs {
		if counts[c] += len(pixels); counts[c] == len(pixels) {
			colours = append(colours, c)
		}
	}
	slices.SortStableFunc(colours, func(a, b color.RGBA) int { return counts[b] - counts[a] })
	alike := map[color.RGBA]uint8{} // rare colours that differ only in their last bits share one search
	for i, c := range colours {
		coarse := color.RGBA{R: c.R >> 2, G: c.G >> 2, B: c.B >> 2}
		n, known := alike[coarse]
		if i < 256 {
			dst.Palette, n = append(dst.Palette, c), uint8(i)
		} else if !known {
			n = uint8(dst.Palette.Index(c))
		}
		nearest[c], alike[coarse] = n, n
	}
	for c, pixels := range runs {
		for i, n := 0, nearest[c]; n != 0 && i < len(pixels); i++ {
			pixels[i] = n
		}
	}
	return dst
}
