package result

import (
	"slices"
	"strconv"
)

// Rows is a stage's output as a table, for the table and chart stages and for
// export. A number is its shortest exact decimal; a missing value is "".
type Rows struct {
	Columns []string   `json:"columns"`
	Cells   [][]string `json:"cells"`
}

// Printed is what the command of a run stage wrote to stdout.
type Printed struct {
	Text string `json:"text"` // without its last line end
}

// Cell writes a number for Rows with every digit and no exponent.
func Cell[N int | int64 | float64](x *N) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(float64(*x), 'f', -1, 64)
}

// Rows gives one row for each sample. A series with no samples has one row,
// whose time is its median if it has one.
func (t Timings) Rows() Rows {
	axes := Columns(t.Series)
	rows := Rows{Columns: slices.Concat([]string{"candidate"}, axes, []string{"round", "time_ns", "status", "peak_rss_bytes", "output_bytes", "quality"})}
	for _, s := range t.Series {
		place, rss, output, quality := append([]string{s.Candidate}, s.Cells(axes)...), Cell(s.PeakRSS), Cell(s.OutputBytes), Cell(s.Quality)
		add := func(round string, ns *float64) {
			rows.Cells = append(rows.Cells, slices.Concat(place, []string{round, Cell(ns), s.Status, rss, output, quality}))
		}
		if len(s.Samples) == 0 {
			add("", s.Median)
		}
		for i := range s.Samples {
			round := ""
			if i < len(s.Rounds) {
				round = strconv.Itoa(s.Rounds[i])
			}
			add(round, &s.Samples[i])
		}
	}
	return rows
}

// GoBenchmark begins the name of every result that is exported in Go's
// benchmark format. key=value parts follow, escaped as in a URL's path.
const GoBenchmark = "BenchmarkAssay"
