package chart

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

func (k Key) swatchWidth() vg.Length {
	if k.Mark == exhibit.Points {
		return 12
	}
	return 34
}

// order puts a legend in the palette's order, with guides last.
func (k Key) order() int {
	if k.Mark == exhibit.Guide {
		return math.MaxInt
	}
	return int(k.Style)
}

func (k Key) line() draw.LineStyle {
	if k.Mark == exhibit.Guide {
		return ruleLine
	}
	return draw.LineStyle{Color: k.Style.ink(), Width: 1.7, Dashes: k.Style.dash()}
}

func (k Key) paintSwatch(on pen, left, y vg.Length) {
	if k.Mark != exhibit.Points {
		on.segment(k.line(), left+1, y, left+k.swatchWidth()-1, y)
	}
	if k.Mark != exhibit.Guide {
		on.markers(k.Style, vg.Point{X: left + k.swatchWidth()/2, Y: y})
	}
}

// Swatch returns an svg element that shows the key's line and marker.
func (k Key) Swatch() string {
	t := tile{width: k.swatchWidth(), height: 12, paint: func(on pen) { k.paintSwatch(on, 0, 6) }}
	t.record()
	return fmt.Sprintf(`<svg aria-hidden="true" width="%.0f" height="12" fill="none" stroke-linecap="round">%s</svg>`, t.width, t.elements)
}

// legendTile sets keys in lines across a standalone picture.
func legendTile(keys []Key) *tile {
	type entry struct {
		Key
		lines     []string
		left, top vg.Length
	}
	var entries []entry
	var left, top, bottom vg.Length
	for _, k := range keys {
		lines := wrap(k.Name, wide-k.swatchWidth()-6)
		w := k.swatchWidth() + 6 + widest(lines)
		if left+w > wide {
			left, top = 0, bottom
		}
		entries = append(entries, entry{k, lines, left, top})
		left, bottom = left+w+18, max(bottom, top+heightOf(lines)+3)
	}
	height := bottom + 6
	return &tile{width: wide, height: height, paint: func(on pen) {
		for _, e := range entries {
			e.paintSwatch(on, e.left, height-e.top-lineHeight/2)
			on.paragraph(e.lines, label{at: vg.Point{X: e.left + e.swatchWidth() + 6, Y: height - e.top}, ink: textInk})
		}
	}}
}
