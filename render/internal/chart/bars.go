package chart

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/assay/assay/render/exhibit"
)

// bins returns the bars of a histogram. Those of several series show through each other.
func (s series) bins(x, y *scale) (bars layers) {
	for _, p := range s.points {
		if !usable(p.Span) {
			continue
		}
		bar := &plotter.Histogram{
			Bins:      []plotter.HistogramBin{{Min: p.Span.Low, Max: p.Span.High, Weight: p.Y}},
			FillColor: s.ink(0.45),
		}
		whose := strings.TrimSpace(brief(s.Name) + " from " + x.exact(p.Span.Low) + " to " + x.exact(p.Span.High))
		bars = append(bars, titled{bar, reading(whose, p.Y, nil, y.exact)})
	}
	outline := &plotter.Histogram{LineStyle: draw.LineStyle{Color: s.ink(1), Width: 1}}
	for _, p := range s.points {
		if usable(p.Span) {
			outline.Bins = append(outline.Bins, plotter.HistogramBin{Min: p.Span.Low, Max: p.Span.High, Weight: p.Y})
		}
	}
	return append(bars, outline)
}

// addParts makes room for stacked bars, and names their parts in the legend.
func (d *Drawing) addParts(s *sheet) {
	for _, r := range s.rows {
		var reach exhibit.Range
		for _, part := range r.Parts {
			if s.x.shows(part.Value) {
				reach.Low, reach.High = reach.Low+min(part.Value, 0), reach.High+max(part.Value, 0)
			}
			key := s.keys.key(part.Name, exhibit.Bins)
			if part.Name != "" && !slices.Contains(d.Legend, key) {
				d.Legend = append(d.Legend, key)
			}
		}
		if r.Parts != nil {
			s.x.includeRange(&reach)
		}
	}
	slices.SortStableFunc(d.Legend, func(a, b Key) int { return cmp.Compare(a.order(), b.order()) })
}

// stack sets a row's parts end to end, those below zero on their own side.
func (s *sheet) stack(r exhibit.Row, y float64, titles bool) (bars layers) {
	last := map[bool]*plotter.BarChart{}
	for _, part := range r.Parts {
		if !s.x.shows(part.Value) || part.Value == 0 {
			continue
		}
		bar := &plotter.BarChart{
			Values: plotter.Values{part.Value}, XMin: y, Horizontal: true, Width: 14,
			Color: s.keys.key(part.Name, exhibit.Bins).ink(0.85), LineStyle: draw.LineStyle{Color: paperInk, Width: 1},
		}
		if below := last[part.Value < 0]; below != nil {
			bar.StackOn(below)
		}
		last[part.Value < 0] = bar
		title := ""
		if titles {
			title = reading(brief(part.Name), part.Value, nil, s.format)
		}
		bars = append(bars, titled{bar, title})
	}
	return bars
}
