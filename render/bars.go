package render

import (
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/chart"
	"github.com/assay/assay/render/internal/plain"
)

// maxBar is the length of the longest bar, in cells.
const maxBar = 40

func allBars(c *exhibit.Chart) bool {
	return len(c.Rows) > 0 && !slices.ContainsFunc(c.Rows, func(r exhibit.Row) bool { return !r.Bar })
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// bars writes a line for each row: its label, a bar from zero, and its value.
func (s *screen) bars(c *exhibit.Chart) {
	rows := c.Rows[:min(len(c.Rows), maxRows)]
	columns := []exhibit.Column{{}, {Numeric: true}, {Numeric: true}}
	var labelWidth, valueWidth int
	var largest float64
	for _, r := range rows {
		labelWidth = max(labelWidth, uniseg.StringWidth(plain.Line(r.Label)))
		valueWidth = max(valueWidth, uniseg.StringWidth(chart.Format(r.Value, c.X.Unit)))
		if finite(r.Value) {
			largest = max(largest, r.Value)
		}
	}
	length := maxBar
	if s.Width > 0 {
		room := s.Width - valueWidth - 2*len(gutter)
		labelWidth = min(labelWidth, max(room-minColumn, minColumn))
		length = min(max(room-labelWidth, 1), maxBar)
	}
	for i, r := range rows {
		if i == 0 || r.Group != rows[i-1].Group {
			s.paragraph("", r.Group, exhibit.Muted)
		}
		s.row(columns, []int{labelWidth, length, valueWidth},
			[]exhibit.Cell{{Text: r.Label}, {Text: bar(r.Value/largest, length)}, {Text: chart.Format(r.Value, c.X.Unit)}})
	}
	if len(rows) < len(c.Rows) {
		s.paragraph("", cutNote(len(c.Rows)), exhibit.Muted)
	}
}

// bar fills a share of length cells, to an eighth of a cell, and pads the rest.
func bar(share float64, length int) string {
	eighths := 0
	if finite(share) && share > 0 {
		eighths = max(int(math.Round(share*float64(8*length))), 1)
	}
	filled := strings.Repeat("█", eighths/8)
	if part := eighths % 8; part > 0 {
		filled += string('█' + rune(8-part)) // the block elements narrow by eighths
	}
	return filled + strings.Repeat(" ", length-(eighths+7)/8)
}
