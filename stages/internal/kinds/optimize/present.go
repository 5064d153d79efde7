package optimize

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func present(_ *exec.Job, _ *Settings, out *Output) ([]exhibit.Exhibit, error) {
	exhibits := []exhibit.Exhibit{
		{Name: "trials", Caption: "What each optimizer's trials cost", Table: out.costs()},
		{Name: "functions", Caption: "The functions", Folded: true, Table: out.functions()},
	}
	return append(exhibits, out.failures()...), nil
}

// plan words the size of the study.
func (o *Output) plan() string {
	var budgets []string
	if o.Budget.CU > 0 {
		budgets = append(budgets, unit.Number(o.Budget.CU)+" CU")
	}
	if o.Budget.Iter > 0 {
		budgets = append(budgets, phrase.Count(o.Budget.Iter, "evaluation"))
	}
	return fmt.Sprintf("%s with %s each; a trial may spend %s.",
		phrase.Count(len(o.Functions), "function"), phrase.Count(o.Seeds, "seed"), strings.Join(budgets, " or "))
}

// Figure writes a score with the digits that tell optimizers apart.
func Figure(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

func (o *Output) costs() *exhibit.Table {
	table := &exhibit.Table{Note: o.plan(), Columns: []exhibit.Column{
		{Title: "Optimizer"}, {Title: "Method"}, {Title: "Finished", Numeric: true}, {Title: "Evaluations", Numeric: true},
		{Title: "Cost (CU)", Numeric: true}, {Title: "Overhead", Numeric: true},
	}}
	var units []float64
	for _, optimizer := range o.Optimizers {
		var evaluations, costs, shares []float64
		for _, t := range o.Trials {
			if t.Optimizer == optimizer.Name {
				evaluations, costs, units = append(evaluations, float64(t.Evaluations)), append(costs, t.CU()), append(units, t.Unit)
				shares = append(shares, float64(t.OverheadNS)/float64(max(1, t.OverheadNS+t.EvalNS)))
			}
		}
		row := []exhibit.Cell{
			{Text: optimizer.Name, Named: true}, {Text: optimizer.describe()},
			{Text: unit.Count(len(costs)) + " of " + unit.Count(len(o.Functions)*o.Seeds)}, {Text: "–"}, {Text: "–"}, {Text: "–"},
		}
		if len(costs) < len(o.Functions)*o.Seeds {
			row[2].Tone = exhibit.Bad
		}
		if costs != nil {
			row[3].Text, row[4].Text, row[5].Text = unit.Number(stats.Median(evaluations)), unit.Number(stats.Median(costs)), unit.Percent(stats.Median(shares))
		}
		table.Rows = append(table.Rows, row)
	}
	if units != nil {
		table.Note += " Figures are medians over the trials. Overhead is the share of the cost that the optimizer spent between evaluations." +
			" One compute unit (CU) took " + unit.Time(stats.Median(units)) + "."
	}
	return table
}

func (o Optimizer) describe() string {
	switch {
	case o.Params != "{}":
		return o.Source + " " + o.Params
	case o.Source == o.Name:
		return "default settings"
	}
	return o.Source
}

func (o *Output) functions() *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{
		{Title: "Function"}, {Title: "Dimensions", Numeric: true}, {Title: "Optimum", Numeric: true}, {Title: "Best seen", Numeric: true},
	}}
	figure := func(x *float64, missing string) exhibit.Cell {
		if x == nil {
			return exhibit.Cell{Text: missing, Tone: exhibit.Muted}
		}
		return exhibit.Cell{Text: Figure(*x)}
	}
	for _, f := range o.Functions {
		table.Rows = append(table.Rows, []exhibit.Cell{{Text: f.Name}, {Text: unit.Count(f.Dimension)}, figure(f.Optimum, "unknown"), figure(f.BestSeen, "none")})
	}
	return table
}

// failures lists every failed trial, and then what the first few wrote to stderr.
func (o *Output) failures() []exhibit.Exhibit {
	const mostOpen, mostDetails = 20, 5
	if len(o.Failed) == 0 {
		return nil
	}
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Optimizer"}, {Title: "Function"}, {Title: "Seed", Numeric: true}, {Title: "What happened"}}}
	exhibits := []exhibit.Exhibit{{Name: "failed", Caption: "Failed trials", Table: table, Folded: len(o.Failed) > mostOpen}}
	var shown []string
	for _, f := range o.Failed {
		table.Rows = append(table.Rows, []exhibit.Cell{
			{Text: f.Optimizer, Named: true}, {Text: f.Function}, {Text: fmt.Sprint(f.Seed)}, {Text: f.Message, Tone: exhibit.Bad},
		})
		headline, _, _ := strings.Cut(f.Stderr, "\n")
		if headline = f.Optimizer + headline; f.Stderr != "" && len(shown) < mostDetails && !slices.Contains(shown, headline) {
			shown = append(shown, headline)
			exhibits = append(exhibits, exhibit.Exhibit{
				Name: fmt.Sprint("stderr-", len(shown)), Caption: "Error output of " + f.String(), Folded: true,
				Text: &exhibit.Text{Style: exhibit.Verbatim, Body: f.Stderr},
			})
		}
	}
	return exhibits
}

// rows gives one row for each trial, the failed ones last.
func rows(out *Output) result.Rows {
	table := result.Rows{Columns: []string{
		"function", "optimizer", "seed", "status", "score", "evaluations", "eval_cu", "overhead_cu", "cu_ns", "wall_ns",
	}}
	for _, t := range out.Trials {
		table.Cells = append(table.Cells, []string{
			t.Function, t.Optimizer, fmt.Sprint(t.Seed), result.OK, result.Cell(&t.Best), result.Cell(&t.Evaluations),
			result.Cell(new(float64(t.EvalNS) / t.Unit)), result.Cell(new(float64(t.OverheadNS) / t.Unit)), result.Cell(&t.Unit), result.Cell(&t.WallNS),
		})
	}
	for _, f := range out.Failed {
		table.Cells = append(table.Cells, []string{f.Function, f.Optimizer, fmt.Sprint(f.Seed), result.Failed, "", "", "", "", "", ""})
	}
	return table
}
