package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A gauge is one of the two kinds of measurement, which are never mixed.
type gauge struct {
	name, where string
	figure      func(*result.CaseMemory) *int64
	cases       []result.CaseMemory
}

func (v View) gauges() (rss, alloc gauge) {
	rss = gauge{"RSS", "subprocess", func(c *result.CaseMemory) *int64 { return c.Peak }, v.Memory.Cases}
	alloc = gauge{"Alloc", "in-process", func(c *result.CaseMemory) *int64 { return c.PeakHeap }, cmp.Or(v.Estimation, v.Memory).Cases}
	return rss, alloc
}

// A listed case has its place among those of its method, or of all.
type listed struct {
	*result.CaseMemory
	rank  int
	bytes float64
}

// list returns the cases of a method, or of all for "", that have a figure, largest first.
func (g gauge) list(method string) []listed {
	var list []listed
	for i := range g.cases {
		if c := &g.cases[i]; g.figure(c) != nil && (method == "" || c.Candidate == method) {
			list = append(list, listed{CaseMemory: c, bytes: float64(*g.figure(c))})
		}
	}
	slices.SortStableFunc(list, func(a, b listed) int { return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(b.Size, a.Size)) })
	for i := range list {
		list[i].rank = i + 1
	}
	return list
}

func (g gauge) top(method string, n int) []listed {
	list := g.list(method)
	return list[:min(n, len(list))]
}

// A spread describes the peaks of some cases.
type spread struct {
	method, gauge     string
	count             int
	peak, p95, median string
}

func (g gauge) spread(method string) spread {
	var peaks []float64
	for _, c := range g.list(method) {
		peaks = append(peaks, c.bytes)
	}
	if peaks != nil {
		at := func(p float64) string { return unit.Memory(stats.Quantile(peaks, p)) }
		return spread{method, g.name, len(peaks), at(1), at(0.95), at(0.5)}
	}
	none := missing
	ran := func(c result.CaseMemory) bool { return c.Failure == nil && (method == "" || c.Candidate == method) }
	if g.name == "RSS" && slices.ContainsFunc(g.cases, ran) {
		none = unavailable
	}
	return spread{method, g.name, 0, none, none, none}
}

func (g gauge) table(name, caption string, list []listed, named bool) []exhibit.Exhibit {
	if len(list) == 0 {
		return nil
	}
	columns := []grid.Column[listed]{grid.Figure("Rank", func(c listed) string { return strconv.Itoa(c.rank) })}
	if named {
		columns = append(columns, grid.Names("Method", func(c listed) string { return c.Candidate }))
	}
	columns = append(columns,
		grid.Words("Case ID", func(c listed) string { return c.Label() }),
		grid.Figure("Peak "+g.name, func(c listed) string { return unit.Memory(c.bytes) }),
		grid.Figure("Time", func(c listed) string { return phrase.Or(c.Time, unit.Time, missing) }),
		grid.Words("Input Scale", func(c listed) string { return cmp.Or(c.InputShape, missing) }),
		grid.Figure("Input Bytes", func(c listed) string { return phrase.Or(c.InputBytes, unit.Size, missing) }),
	)
	if g.name == "Alloc" {
		columns = append(columns,
			grid.Figure("Bytes/Call", func(c listed) string { return phrase.Or(c.AllocBytes, unit.Memory, missing) }),
			grid.Figure("Allocs/Call", func(c listed) string { return phrase.Or(c.Allocs, unit.Number, missing) }),
			grid.Figure("Retained/Call", func(c listed) string {
				if c.Retained == nil || *c.Retained == 0 {
					return ""
				}
				return unit.Size(*c.Retained)
			}),
		)
	}
	return []exhibit.Exhibit{grid.Table(name, caption, "", list, columns...)}
}

// largest lists the top cases of a method, or of all for "".
func (g gauge) largest(method string, n int) []exhibit.Exhibit {
	list, where := g.top(method, n), g.where
	if method == "" {
		where += ", across all methods"
	}
	return g.table(strings.ToLower(g.name), fmt.Sprintf("Top %d by Peak %s (%s)", len(list), g.name, where), list, method == "")
}

// PerCase gives the cases that take most memory, for each method and then for all.
func (v View) PerCase() []exhibit.Exhibit {
	rss, alloc := v.gauges()
	var exhibits []exhibit.Exhibit
	section := func(method, title string, line func(spread) string) {
		exhibits = append(exhibits, verbatim("", title, line(rss.spread(method)), line(alloc.spread(method))))
		exhibits = slices.Concat(exhibits, rss.largest(method, v.Memory.Top), alloc.largest(method, v.Memory.Top))
	}
	for _, e := range v.entries() {
		section(e.Name, "Case Memory Summary ("+e.Name+")", func(s spread) string {
			return fmt.Sprintf("[%s] cases=%d | Peak=%s | P95=%s | Median=%s", s.gauge, s.count, s.peak, s.p95, s.median)
		})
	}
	exhibits = append(exhibits, verbatim("", "", strings.Repeat("=", 60)))
	section("", "Global Summary", func(s spread) string {
		return fmt.Sprintf("[%s] %s | Peak=%s | Median=%s", s.gauge, phrase.Count(s.count, "case"), s.peak, s.median)
	})
	return append(exhibits, legend(), exhibit.Exhibit{Text: &exhibit.Text{Tone: exhibit.Muted, Body: apart}})
}

const apart = "RSS and Alloc are not comparable: RSS is the whole process, with its runtime and input; Alloc is the most that one call holds on the heap."

func legend() exhibit.Exhibit {
	return verbatim("legend", "Input Scale Legend:",
		"  [a]     = 1D length", "  [a,b]   = 2D shape (rows×cols)", "  [a,b,c] = 3D shape", "  n       = total elements")
}

// EstimationCases lists the cases on which growth was fitted.
func EstimationCases(t *result.Timings) exhibit.Exhibit {
	type row = result.Series
	series := slices.DeleteFunc(slices.Clone(t.Series), func(s row) bool { return s.Name != "" })
	slices.SortStableFunc(series, func(a, b row) int {
		return cmp.Or(slices.Index(t.Names, a.Candidate)-slices.Index(t.Names, b.Candidate), cmp.Compare(a.Distribution, b.Distribution))
	})
	return grid.Table("cases", "Estimation Cases", "", series,
		grid.Names("Method", func(s row) string { return s.Candidate }),
		grid.Words("Case ID", row.Label),
		grid.Figure("Median Time", func(s row) string { return phrase.Or(metric.Time.Of(&s), unit.Time, missing) }),
		grid.Figure("Peak Alloc", func(s row) string { return phrase.Or(s.PeakHeap, unit.Memory, missing) }),
	)
}
