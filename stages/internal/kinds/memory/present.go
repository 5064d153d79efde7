package memory

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/result"
)

// Past these a chart cannot be read, and the tables have the rest.
const (
	maxPanels = 6
	maxLines  = 16
)

func present(job *exec.Job, _ *settings, out *result.Memory) ([]exhibit.Exhibit, error) {
	if len(out.Methods) == 0 {
		return []exhibit.Exhibit{{Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Warning, Body: "No candidate was run."}}}, nil
	}
	v := View{Memory: out}
	var errs [3]error
	v.Proposal, errs[0] = exec.Read[result.Proposal](job, result.Candidates)
	v.Verification, errs[1] = exec.Read[result.Verification](job, result.Checks)
	v.Timings, errs[2] = exec.Read[result.Timings](job, result.Times)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	comparison := v.Comparison()
	if len(comparison) == 1 {
		comparison[0].Table.Note = "" // it speaks of the terminal's flags
		comparison = slices.Concat(v.Troubles(), comparison, v.Traces())
	}
	summary := v.Summary()
	summary[0].Table.Note = "Peak RSS is the highest of all cases."
	if v.Timings != nil {
		summary[0].Table.Note += " It is read in runs of this stage's own, so it can differ a little from the peak beside the timings, which a decision quotes."
	}
	rss, alloc := v.gauges()
	return slices.Concat(summary, comparison, overTime(out),
		rss.againstSize("size", "Peak RSS against size, on log scales. It includes the runtime and the input."),
		alloc.againstSize("heap", "The most that one call holds on the heap against size, on log scales. A call that allocates nothing has no point."),
		v.caseTables()), nil
}

// caseTables has what PerCase has, with the methods' own lists joined and folded.
func (v View) caseTables() []exhibit.Exhibit {
	rss, alloc := v.gauges()
	var spreads []spread
	var open, folded []exhibit.Exhibit
	for _, g := range []gauge{rss, alloc} {
		var tops []listed
		for _, m := range v.Memory.Methods {
			if s := g.spread(m.Candidate); s.peak != missing {
				spreads, tops = append(spreads, s), append(tops, g.top(m.Candidate, v.Memory.Top)...)
			}
		}
		if open = append(open, g.largest("", v.Memory.Top)...); len(v.Memory.Methods) > 1 {
			folded = append(folded, g.table(strings.ToLower(g.name)+"-by-method", "Top cases of each method by Peak "+g.name+" ("+g.where+")", tops, true)...)
		}
	}
	if spreads == nil {
		return nil
	}
	folded = append(folded, grid.Table("cases", "Case Memory Summary", "", spreads,
		grid.Names("Method", func(s spread) string { return s.method }),
		grid.Words("Measurement", func(s spread) string { return s.gauge }),
		grid.Figure("Cases", func(s spread) string { return strconv.Itoa(s.count) }),
		grid.Figure("Peak", func(s spread) string { return s.peak }),
		grid.Figure("P95", func(s spread) string { return s.p95 }),
		grid.Figure("Median", func(s spread) string { return s.median }),
	), legend())
	for i := range folded {
		folded[i].Folded = true
	}
	if len(open) > 1 {
		open[1].Table.Note = apart
	}
	return slices.Concat(open, folded)
}

// overTime draws the traces of the largest size of each distribution, and of fixed cases.
func overTime(out *result.Memory) []exhibit.Exhibit {
	largest := map[result.Case]int{}
	for _, c := range out.Cases {
		if c.Name == "" && c.Peak != nil {
			largest[c.Without(result.SizeAxis)] = max(largest[c.Without(result.SizeAxis)], c.Size)
		}
	}
	chart := &exhibit.Chart{
		Alt: "RSS of each candidate during one call",
		X:   exhibit.Axis{Label: "Time since the start", Unit: exhibit.Nanoseconds, Zero: true, Free: true},
		Y:   exhibit.Axis{Label: "RSS", Unit: exhibit.Bytes, Zero: true},
	}
	for _, c := range out.Cases {
		if c.Peak == nil || c.Name == "" && c.Size < largest[c.Without(result.SizeAxis)] {
			continue
		}
		for i, rss := range c.Trace {
			plot(chart, c.Label(), c.Candidate, exhibit.Line, exhibit.Point{X: c.Span * float64(i+1) / float64(len(c.Trace)), Y: float64(rss)})
		}
	}
	if chart.Panels == nil {
		return nil
	}
	return []exhibit.Exhibit{{Name: "time", Main: true, Chart: chart, Caption: "RSS during one call. A line ends where its call does."}}
}

func (g gauge) againstSize(name, caption string) []exhibit.Exhibit {
	chart := &exhibit.Chart{
		Alt: "Peak " + g.name + " of each candidate against input size",
		X:   exhibit.Axis{Label: "Size", Log: true},
		Y:   exhibit.Axis{Label: "Peak " + g.name, Unit: exhibit.Bytes, Log: true},
	}
	cases := slices.Clone(g.cases)
	slices.SortStableFunc(cases, func(a, b result.CaseMemory) int { return cmp.Compare(a.Size, b.Size) })
	for _, c := range cases {
		y := g.figure(&c)
		if y == nil || *y <= 0 || c.Size <= 0 || c.Failure != nil {
			continue
		}
		title, mark := c.Qualifier(), exhibit.LinePoints
		if c.Name != "" {
			title, mark = result.Case{Name: "fixed cases", Axes: c.Axes}.Qualifier(), exhibit.Points
		}
		plot(chart, title, c.Candidate, mark, exhibit.Point{X: float64(c.Size), Y: float64(*y)})
	}
	chart.Panels = slices.DeleteFunc(chart.Panels, func(p exhibit.Panel) bool {
		return !slices.ContainsFunc(p.Series, func(s exhibit.Series) bool { return len(s.Points) > 1 })
	})
	if len(chart.Panels) == 0 {
		return nil
	}
	return []exhibit.Exhibit{{Name: name, Chart: chart, Caption: caption}}
}

// plot adds a point, and its panel and series if they are new and there is room.
func plot(chart *exhibit.Chart, title, name string, mark exhibit.Mark, point exhibit.Point) {
	i := slices.IndexFunc(chart.Panels, func(p exhibit.Panel) bool { return p.Title == title })
	if i < 0 {
		if i = len(chart.Panels); i == maxPanels {
			return
		}
		chart.Panels = append(chart.Panels, exhibit.Panel{Title: title})
	}
	panel := &chart.Panels[i]
	j := slices.IndexFunc(panel.Series, func(s exhibit.Series) bool { return s.Name == name })
	if j < 0 {
		if j = len(panel.Series); j == maxLines {
			return
		}
		panel.Series = append(panel.Series, exhibit.Series{Name: name, Mark: mark})
	}
	panel.Series[j].Points = append(panel.Series[j].Points, point)
}
