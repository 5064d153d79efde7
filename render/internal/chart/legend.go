package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
)

// A Key is one entry of a legend.
type Key struct {
	Name  string
	Mark  exhibit.Mark
	Style Style

	ruledOut bool
}

// ruledOutNote follows the name of a candidate that is ruled out.
const ruledOutNote = " (ruled out)"

// A keyring gives the names of one chart their keys.
type keyring struct {
	Palette
	ruledOut []string
}

func (r keyring) key(name string, mark exhibit.Mark) Key {
	return Key{plain.Line(name), mark, r.style(name), mark != exhibit.Guide && slices.Contains(r.ruledOut, name)}
}

// ink returns the key's colour at some opacity, and fainter if it is ruled out.
func (k Key) ink(opacity float64) color.Color {
	if k.ruledOut {
		opacity *= 0.42
	}
	return k.Style.ink().tint(opacity)
}

func (k Key) glyph() draw.GlyphStyle { return draw.GlyphStyle{Color: k.ink(1), Shape: k.Style} }

// order puts a legend in the palette's order, with those ruled out and then guides last.
func (k Key) order() int {
	if k.Mark == exhibit.Guide {
		return math.MaxInt
	}
	if k.ruledOut {
		return math.MaxInt/2 + int(k.Style)
	}
	return int(k.Style)
}

// plotters returns the key's line and markers, without data. Either may be nil.
func (k Key) plotters() (*plotter.Line, *plotter.Scatter) {
	markers := &plotter.Scatter{GlyphStyle: k.glyph()}
	switch k.Mark {
	case exhibit.Guide:
		return &plotter.Line{LineStyle: ruleLine}, nil
	case exhibit.Points:
		return nil, markers
	case exhibit.Bins:
		markers.Shape = square
		return nil, markers
	}
	return &plotter.Line{LineStyle: draw.LineStyle{Color: k.ink(1), Width: 1.7, Dashes: k.Style.dash()}}, markers
}

// legend returns a legend of k alone, under this name.
func (k Key) legend(name string) *plot.Legend {
	l := &plot.Legend{TextStyle: body, Top: true, Left: true, XOffs: 1, YPosition: draw.PosBottom, ThumbnailWidth: 32}
	l.TextStyle.YAlign = draw.YBottom
	switch line, markers := k.plotters(); {
	case line == nil:
		l.ThumbnailWidth = 10
		l.Add(name, markers)
	case markers == nil:
		l.Add(name, line)
	default:
		l.Add(name, line, markers)
	}
	return l
}

// Swatch returns an svg element that shows the key's line and marker.
func (k Key) Swatch() template.HTML {
	l := k.legend("")
	l.YOffs = -6
	t := tile{width: l.ThumbnailWidth + 2, height: 12, paint: l.Draw}
	t.record()
	return template.HTML(fmt.Sprintf(`<svg aria-hidden="true" width="%.0f" height="12" fill="none" stroke-linecap="round">%s</svg>`, t.width, t.elements))
}

// legendTile sets keys in lines across a standalone picture. A plot.Legend is a
// column, so each key has its own.
func legendTile(keys []Key) *tile {
	var legends []*plot.Legend
	var left, top, bottom vg.Length
	for _, k := range keys {
		l := k.legend(wrap(k.Name, wide-40))
		size := l.Rectangle(draw.Canvas{}).Size()
		if left+size.X > wide {
			left, top = 0, bottom
		}
		l.XOffs, l.YOffs = left+1, -top
		legends, left, bottom = append(legends, l), left+size.X+22, max(bottom, top+size.Y+3)
	}
	return &tile{width: wide, height: bottom + 6, paint: func(c draw.Canvas) {
		for _, l := range legends {
			l.Draw(c)
		}
	}}
}
