package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

func present(_ *exec.Job, _ *settings, out *result.Explanations) (exhibits []exhibit.Exhibit, err error) {
	if out.All() == nil {
		return []exhibit.Exhibit{sentence(out.Explanation)}, nil
	}
	for i, e := range out.All() {
		for _, shown := range exhibitsOf(e, out.Alpha) {
			if i > 0 {
				shown.Name += fmt.Sprint("-", i+1)
			}
			exhibits = append(exhibits, shown)
		}
	}
	return exhibits, nil
}

func exhibitsOf(e result.Explanation, alpha float64) []exhibit.Exhibit {
	all := []exhibit.Exhibit{sentence(e)}
	if e.Finding == result.NotProfiled {
		return all
	}
	times, sides := functions(e), costs(e)
	if e.Finding == result.NoCommonCode {
		times.Folded = true
		all = append(all, costChart(e), sides, times)
	} else {
		sides.Folded = true
		all = append(all, differenceChart(e, alpha), times, sides)
	}
	if len(e.Allocations) > 0 {
		all = slices.Insert(all, 3, allocations(e))
	}
	return all
}

// Brief returns one table that stands by itself.
func Brief(e result.Explanation) *exhibit.Table {
	t := functions(e).Table
	if e.Finding == result.NoCommonCode {
		t = costs(e).Table
	} else if len(t.Columns) > 0 {
		t.Columns[0].Title += " in " + e.Label()
	}
	t.Note = e.Label() + ": " + say.Cause(e) + " " + say.ProcessorTime
	if e.CauseAllocates != nil {
		t.Note += " " + say.TinyObjects
	}
	return t
}

// BriefAllocations returns the table of allocations, or nil unless B is shown to allocate more in some function.
func BriefAllocations(e result.Explanation) *exhibit.Table {
	more := func(r result.AllocationDifference) bool {
		return r.Significant && r.Difference > 0 || r.BObjects-r.AObjects >= 1
	}
	if !slices.ContainsFunc(e.Allocations, more) {
		return nil
	}
	t := allocations(e).Table
	t.Note = say.AllocationFigures
	return t
}

func sentence(e result.Explanation) exhibit.Exhibit {
	return exhibit.Exhibit{Name: "finding", Text: &exhibit.Text{Body: say.Explanation(e)}}
}

// longestLabel leaves a chart room for its marks. The tables have the whole names.
const longestLabel = 44

func differenceChart(e result.Explanation, alpha float64) exhibit.Exhibit {
	chart := &exhibit.Chart{
		Alt:   say.Explanation(e),
		X:     exhibit.Axis{Label: fmt.Sprintf("time per call in %s, minus that in %s", e.B, e.A), Unit: exhibit.Nanoseconds, Zero: true},
		Rules: []exhibit.Rule{{At: 0}},
	}
	for _, f := range e.Functions {
		row := exhibit.Row{
			Label: phrase.Shorten(f.Name, longestLabel), Value: f.Difference,
			Interval: &exhibit.Range{Low: f.Low, High: f.High}, Hollow: !f.Significant,
		}
		switch {
		case f.Low > 0:
			row.Name = e.B
		case f.High < 0:
			row.Name = e.A
		}
		chart.Rows = append(chart.Rows, row)
	}
	caption := fmt.Sprintf("The largest differences%s, with %s intervals that allow for the number of functions. "+
		"An open marker may be noise; a full one has the colour of the candidate that takes longer there.", phrase.At(e.Case), phrase.Confidence(alpha))
	return exhibit.Exhibit{Name: "differences", Caption: caption, Chart: chart}
}

func costChart(e result.Explanation) exhibit.Exhibit {
	const shown = 6
	chart := &exhibit.Chart{Alt: say.Explanation(e), X: exhibit.Axis{Label: "time per call", Unit: exhibit.Nanoseconds}}
	for i, side := range [][]result.Cost{e.ACosts, e.BCosts} {
		name := []string{e.A, e.B}[i]
		for _, c := range side[:min(shown, len(side))] {
			chart.Rows = append(chart.Rows, exhibit.Row{Group: name, Name: name, Label: phrase.Shorten(c.Name, longestLabel), Value: c.NS, Bar: true})
		}
	}
	return exhibit.Exhibit{Name: "differences", Caption: "Where each spends most" + phrase.At(e.Case) + ".", Chart: chart}
}

func functions(e result.Explanation) exhibit.Exhibit {
	type row = result.TimeDifference
	note := fmt.Sprintf("A function's time includes what it calls outside your own code. %s The intervals are from %s, and allow for the number of functions.",
		say.ProcessorTime, phrase.Count(e.Rounds, "round"))
	return grid.Table("functions", "Time per call"+phrase.At(e.Case)+", by function.", note, e.Functions,
		grid.Words("Function", func(r row) string { return r.Name }),
		grid.Words("Where", func(r row) string { return say.Position(r.Place) }),
		grid.Figure(e.A, func(r row) string { return unit.Time(r.A) }),
		grid.Figure(e.B, func(r row) string { return unit.Time(r.B) }),
		grid.Figure("Difference", func(r row) string { return signed(r.Difference, unit.Time) }),
		grid.Figure("Interval", func(r row) string { return span(r.Low, r.High, unit.Time) }),
		grid.Words("Verdict", func(r row) string { return say.Differs(r.Difference, r.Significant) }),
	)
}

func allocations(e result.Explanation) exhibit.Exhibit {
	type row = result.AllocationDifference
	amount := func(bytes, objects float64) string { return unit.Size(bytes) + " in " + unit.Number(objects) }
	return grid.Table("allocations", "Allocations per call"+phrase.At(e.Case)+", by function: bytes, in so many objects.", say.TinyObjects, e.Allocations,
		grid.Words("Function", func(r row) string { return r.Name }),
		grid.Words("Where", func(r row) string { return say.Position(r.Place) }),
		grid.Figure(e.A, func(r row) string { return amount(r.A, r.AObjects) }),
		grid.Figure(e.B, func(r row) string { return amount(r.B, r.BObjects) }),
		grid.Figure("Difference", func(r row) string { return signed(r.Difference, unit.Size) }),
		grid.Figure("Interval", func(r row) string { return span(r.Low, r.High, unit.Size) }),
		grid.Words("Verdict", func(r row) string { return say.Differs(r.Difference, r.Significant) }),
	)
}

func costs(e result.Explanation) exhibit.Exhibit {
	ranks := make([]int, max(len(e.ACosts), len(e.BCosts)))
	for i := range ranks {
		ranks[i] = i
	}
	side := func(name string, costs []result.Cost, total float64) []grid.Column[int] {
		costs = append(slices.Clip(costs), make([]result.Cost, len(ranks))...)
		return []grid.Column[int]{
			{Title: name, Cell: func(i int) exhibit.Cell {
				return exhibit.Cell{Text: costs[i].Name, Below: say.Position(costs[i].Place)}
			}},
			{Title: "Time", Numeric: true, Cell: func(i int) exhibit.Cell {
				if costs[i].Name == "" || total == 0 {
					return exhibit.Cell{}
				}
				return exhibit.Cell{Text: unit.Time(costs[i].NS), Below: fmt.Sprintf("%.0f%%", 100*costs[i].NS/total)}
			}},
		}
	}
	return grid.Table("costs", "The largest costs of a call, side by side"+phrase.At(e.Case)+".",
		"Here a library's functions have rows of their own. These figures are not tested.", ranks,
		slices.Concat(side(e.A, e.ACosts, e.ANS), side(e.B, e.BCosts, e.BNS))...)
}

func signed(x float64, spell func(float64) string) string {
	text := spell(x)
	if strings.Trim(text, "-0.B nsµm") == "" { // it rounds to nothing
		return strings.TrimPrefix(text, "-")
	}
	if x > 0 {
		return "+" + text
	}
	return text
}

func span(low, high float64, spell func(float64) string) string {
	return signed(low, spell) + " to " + signed(high, spell)
}
