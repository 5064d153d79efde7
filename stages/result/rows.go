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
	Units   Units      `json:"units,omitempty"`
}

// Units gives the unit of each column whose name does not tell it: "ns", "bytes", or "" for none.
type Units map[string]string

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
	axes, figures := Columns(t.Series), t.Figures()
	rows := Rows{Columns: slices.Concat([]string{"candidate"}, axes[:FixedAxes], []string{"round", "time_ns", "status"}, figures, axes[FixedAxes:])}
	for _, s := range t.Series {
		place, spread := s.Cells(axes), s.Spread(figures)
		add := func(i int, round string, ns *float64) {
			row := append(append(make([]string, 0, len(rows.Columns)), s.Candidate), place[:FixedAxes]...)
			row = append(row, round, Cell(ns), s.Status)
			for _, cells := range spread {
				row = append(row, cells[i])
			}
			rows.Cells = append(rows.Cells, append(row, place[FixedAxes:]...))
		}
		if len(s.Samples) == 0 {
			add(0, "", s.Median)
		}
		for i := range s.Samples {
			round := ""
			if i < len(s.Rounds) {
				round = strconv.Itoa(s.Rounds[i])
			}
			add(i, round, &s.Samples[i])
		}
	}
	return rows
}

// FixedAxes counts the Columns that all rows have. The others follow the figures.
const FixedAxes = 3

// CPUColumn holds the metric cpu_time, and Legend says in exported CSV what the
// further columns are.
const (
	CPUColumn = "cpu_time_ns"
	Legend    = "legend"
)

// OwnColumns lists the columns of the built-in metrics beside time.
var OwnColumns = []string{"peak_rss_bytes", "output_bytes", "quality", CPUColumn, "allocs", "alloc_bytes", "peak_heap_bytes", "setup_ns", "retained_bytes"}

// Figures lists the columns of the metrics beside time: three that are always
// there, and those that some series has.
func (t Timings) Figures() []string {
	further := slices.Clone(OwnColumns[3:])
	if t.Load != nil {
		further = append(further, "p50_ns", "p99_ns", "p999_ns", "throughput", "error_rate", "capacity")
	}
	for _, m := range t.Metrics {
		if !slices.Contains(further, m.Name) {
			further = append(further, m.Name)
		}
	}
	return slices.Concat(OwnColumns[:3], slices.DeleteFunc(further, func(column string) bool {
		return !slices.ContainsFunc(t.Series, func(s Series) bool { return len(s.Column(column).Values) > 0 })
	}))
}

// Column returns what a series has of one of the Figures.
func (s *Series) Column(name string) Readings {
	switch name {
	case "peak_rss_bytes":
		return single(s.PeakRSS)
	case "peak_heap_bytes":
		return single(s.PeakHeap)
	case "retained_bytes":
		if s.Grows() {
			return single(s.Retained)
		}
	case "output_bytes":
		return single(s.OutputBytes)
	case "quality":
		return single(s.Quality)
	case "setup_ns":
		return single(s.Setup)
	case CPUColumn:
		return s.Readings["cpu_time"]
	}
	if x, ok := s.Metrics[latencyColumns[name]]; ok && len(s.Turns) > 0 {
		return single(&x)
	}
	return s.Readings[name]
}

// latencyColumns gives the metric in each column of a percentile under load.
var latencyColumns = map[string]string{"p50_ns": "median", "p99_ns": "p99", "p999_ns": "p99.9"}

func single[N int64 | float64](x *N) Readings {
	if x == nil {
		return Readings{}
	}
	return Readings{Values: []float64{float64(*x)}, Exact: true}
}

// Spread returns, for each of some Figures, a cell for each row of the series.
// An exact figure stands in all rows, and a round's only reading in all of that
// round. Other readings stand once each, in order.
func (s *Series) Spread(figures []string) [][]string {
	spread := make([][]string, len(figures))
	for f, name := range figures {
		r, cells := s.Column(name), make([]string, max(1, len(s.Samples)))
		grouped := len(r.Rounds) > 0 && len(s.Rounds) > 0
		values, used := map[int][]string{}, map[int]int{}
		for i := range r.Values {
			round := 0
			if grouped {
				round = r.Rounds[i]
			}
			values[round] = append(values[round], Cell(&r.Values[i]))
		}
		for i := 0; i < len(cells) && len(r.Values) > 0; i++ {
			round := 0
			if grouped {
				round = s.Rounds[i]
			}
			if own := values[round]; len(own) == 1 && (grouped || r.Exact) {
				cells[i] = own[0]
			} else if used[round] < len(own) {
				cells[i] = own[used[round]]
				used[round]++
			}
		}
		spread[f] = cells
	}
	return spread
}

// GoGroup begins a comment of an export in Go's format, which gives the round
// or fork of the results below it.
const GoGroup = "# assay: "

// GoBenchmark begins the name of every result that is exported in Go's
// benchmark format. key=value parts follow, escaped as in a URL's path.
const GoBenchmark = "BenchmarkAssay"
