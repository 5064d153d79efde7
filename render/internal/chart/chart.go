// Package chart draws an exhibit's chart with gonum/plot: as SVG that fits a
// page of any width, and as one standalone SVG or PNG picture. Any data gives
// a valid drawing, in which no text is clipped or lies on other text.
//
// gonum/plot lays out the axes and draws lines, bands, bars, whiskers, markers,
// grids and legends. This package chooses ranges, ticks and styles, wraps text,
// and writes the SVG. A new kind of mark is one more plot.Plotter among the
// layers of a panel or a row.
package chart

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
)

// Widths of a drawing, in CSS pixels: a report's column, and that of a phone.
const (
	wide   = 840
	narrow = 350
)

// The most that one chart shows. Its Note says what was left out.
const (
	MaxRows   = 300
	MaxPanels = 120
	MaxSeries = 48 // in one panel
)

// A tile is a part of a chart that is laid out by itself.
type tile struct {
	title         string
	width, height vg.Length
	paint         func(draw.Canvas)
	elements      string   // what paint draws, as SVG
	unprintable   []string // the lines of text in it that PNG has no font for
}

// canvases keeps buffers from tile to tile. In a process as short as a cached
// run, fresh memory costs more than drawing does.
var canvases = sync.Pool{New: func() any { return &svg{out: make([]byte, 0, 32<<10)} }}

func (t *tile) record() {
	canvas := canvases.Get().(*svg)
	defer canvases.Put(canvas)
	*canvas = svg{height: t.height, out: canvas.out[:0], data: canvas.data}
	t.paint(draw.NewCanvas(canvas, t.width, t.height))
	canvas.finish()
	t.elements, t.unprintable = string(canvas.out), canvas.unprintable
}

// A Drawing is a chart, laid out and drawn.
type Drawing struct {
	Legend  []Key  // empty where the rows name themselves
	Note    string // what the chart leaves out, or ""
	Columns int    // how many of the Inline pictures stand side by side on a wide page

	alt    string
	tiles  []*tile
	phone  *tile // stands in for a single wide tile on a narrow screen
	legend *tile // for a standalone picture
}

// Draw lays out c, whose Alt must be set.
func Draw(c *exhibit.Chart, palette Palette) *Drawing {
	d := &Drawing{alt: c.Alt, Columns: 1}
	keys := keyring{palette, c.RuledOut}
	switch {
	case c.Ranks != nil:
		d.addRanks(c, keys)
	case len(c.Rows) > 0:
		d.addRows(c, keys)
	default:
		d.addPanels(c, keys)
	}
	if len(d.Legend) > 0 {
		d.legend = legendTile(d.Legend)
	}
	for _, t := range append([]*tile{d.phone, d.legend}, d.tiles...) {
		if t != nil {
			t.record()
		}
	}
	return d
}

// limit returns at most n of items, and notes it if there were more.
func limit[T any](d *Drawing, items []T, n int, what string) []T {
	if len(items) <= n {
		return items
	}
	if !strings.Contains(d.Note, what) {
		d.Note = strings.TrimSpace(fmt.Sprintf("%s The first %d of %s %s are drawn.", d.Note, n, unit.Count(len(items)), what))
	}
	return items[:n]
}

// Inline returns svg elements for a page, one for each panel. A chart that
// spans the page comes twice, with the classes "wide" and "narrow", since
// text in a picture scaled down to a phone would be unreadable.
func (d *Drawing) Inline() string {
	var b strings.Builder
	write := func(t *tile, class string) {
		b.Grow(len(t.elements) + 500)
		alt := d.alt
		if t.title != "" && len(d.tiles) > 1 {
			alt = t.title + ": " + alt
		}
		fmt.Fprintf(&b, `<svg%s role="img" aria-label="%s" viewBox="0 0 %.0f %.0f" %s>`, class, escape(alt), t.width, t.height, rootAttributes)
		b.WriteString(t.elements)
		b.WriteString("</svg>")
	}
	if d.phone != nil {
		write(d.tiles[0], ` class="wide"`)
		write(d.phone, ` class="narrow"`)
		return b.String()
	}
	for _, t := range d.tiles {
		write(t, "")
	}
	return b.String()
}

// margin surrounds a standalone picture.
const margin = 10

// A placement is a tile with the top left corner that it has in a picture.
type placement struct {
	*tile
	left, top vg.Length
}

// arrange places the legend and the tiles in one picture, and returns its size.
func (d *Drawing) arrange() (places []placement, width, height vg.Length) {
	top := vg.Length(margin)
	if d.legend != nil {
		places = append(places, placement{d.legend, margin, top})
		top += d.legend.height
	}
	for i, t := range d.tiles {
		column := i % d.Columns
		if column == 0 {
			top = max(top, height)
		}
		places = append(places, placement{t, margin + vg.Length(column)*t.width, top})
		height = max(height, top+t.height)
	}
	return places, wide + 2*margin, height + margin
}

// SVG returns the chart as a file of its own, legend included. Its ground is
// white, since it cannot know the colours of the page that will show it.
func (d *Drawing) SVG() []byte {
	places, width, height := d.arrange()
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f" %s>`+
		`<title>%s</title><rect width="100%%" height="100%%" fill="#ffffff"/>`+"\n", width, height, width, height, rootAttributes, escape(d.alt))
	for _, p := range places {
		out = fmt.Appendf(slices.Grow(out, len(p.elements)+60), `<g transform="translate(%.0f %.0f)">`, p.left, p.top)
		out = append(append(out, p.elements...), "</g>\n"...)
	}
	return append(out, "</svg>\n"...)
}
