package rank

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

const (
	// longTable is the most rows of a table that is shown open.
	longTable = 30
	missing   = "–"
)

func present(job *exec.Job, s *settings, out *Output) ([]exhibit.Exhibit, error) {
	a, err := newAnalysis(job, s)
	if err != nil {
		return nil, err
	}
	var exhibits []exhibit.Exhibit
	when := say.Words(a.when())
	table := func(name, caption string, t *exhibit.Table) {
		exhibits = append(exhibits, exhibit.Exhibit{Name: name, Anchor: name, Caption: caption, Table: t, Folded: len(t.Rows) > longTable})
	}
	if out.Functions > 0 {
		table(cite.Ranking, "Ranking over "+phrase.Count(out.Functions, "function")+when, out.rankingTable())
	}
	if len(out.Ranks) > 1 {
		exhibits = append(exhibits, exhibit.Exhibit{Name: "friedman", Text: &exhibit.Text{Body: say.Friedman(&out.Ranking)}}, out.diagram())
	}
	if len(out.Pairs) > 0 {
		table(cite.Pairs, "Pairwise tests", a.pairsTable(out))
		exhibits[len(exhibits)-1].Folded = true
	}
	table("summary", "Mean "+a.measure()+when, a.summaryTable(out))
	say.LinkEach(exhibits, out.Remarks, func(result.Reason) string { return "summary" })
	if a.ShowCI {
		table("intervals", "Spread of the "+a.measure()+" over seeds"+when, a.intervalTable(out))
	}
	if len(a.in.Trials) > 0 {
		table("ert", "Expected running time (ERT), in "+out.Cost, a.timeTable(out))
		exhibits = slices.Concat(exhibits, a.distributions(), a.convergence())
	}
	return exhibits, nil
}

func (o *Output) rankingTable() *exhibit.Table {
	table := &exhibit.Table{
		Columns: []exhibit.Column{{Title: "Optimizer"}, {Title: "Mean rank", Numeric: true}, {Title: "Scaled score", Numeric: true}, {Title: "Significantly ahead of"}},
		Note:    "Rank 1 is the best on a function. The scaled score runs from the worst single trial on each function (0) to the best (1).",
	}
	names, wins := o.standings(), o.wins()
	for _, name := range names {
		beaten := slices.DeleteFunc(slices.Clone(names), func(rival string) bool { return !wins[[2]string{name, rival}] })
		ahead := exhibit.Cell{Text: phrase.List(beaten)}
		if len(beaten) == 0 {
			ahead = exhibit.Cell{Text: "none", Tone: exhibit.Muted}
		} else if len(beaten) > 1 && len(beaten) == len(names)-1 {
			ahead = exhibit.Cell{Text: "all others", Tone: exhibit.Good}
		}
		table.Rows = append(table.Rows, []exhibit.Cell{
			{Text: name, Named: true}, {Text: fmt.Sprintf("%.2f", o.Ranks[name])}, {Text: fmt.Sprintf("%.3f", o.Scaled[name])}, ahead,
		})
	}
	return table
}

func (o *Output) diagram() exhibit.Exhibit {
	ranks := &exhibit.Ranks{Names: o.standings(), Bars: o.runs()}
	for _, name := range ranks.Names {
		ranks.Means = append(ranks.Means, o.Ranks[name])
	}
	caption := fmt.Sprintf("The mean rank of each optimizer. A bar joins those that the tests cannot tell apart at %s confidence.", phrase.Confidence(o.Alpha))
	if ranks.Pairs = o.unbarred(ranks.Bars); ranks.Pairs != nil {
		caption += " A dashed line joins only the two at its ends: though far apart in rank, each beats the other on many functions."
	}
	return exhibit.Exhibit{
		Name: "cd", Why: true, Caption: caption,
		Chart: &exhibit.Chart{Alt: "Mean ranks, best first: " + phrase.List(ranks.Names), X: exhibit.Axis{Label: "Mean rank (1 is best)"}, Ranks: ranks},
	}
}

func (a *analysis) pairsTable(out *Output) *exhibit.Table {
	corrected := map[string]string{"holm": "Holm's", "bonferroni": "Bonferroni's", "none": "no"}[a.Correction]
	table := &exhibit.Table{
		Columns: []exhibit.Column{{Title: "A"}, {Title: "B"}, {Title: "p", Numeric: true}, {Title: "Adjusted p", Numeric: true}, {Title: "Better"}},
		Note:    "Wilcoxon's signed-rank test over the functions that both have, each scaled by the trials of those two alone, with " + corrected + " correction.",
	}
	for _, p := range out.Pairs {
		better := exhibit.Cell{Text: "undecided", Tone: exhibit.Muted}
		switch p.Verdict {
		case result.AFaster:
			better = exhibit.Cell{Text: p.A}
		case result.BFaster:
			better = exhibit.Cell{Text: p.B}
		}
		table.Rows = append(table.Rows, []exhibit.Cell{
			{Text: p.A, Named: true}, {Text: p.B, Named: true}, {Text: phrase.P(p.P)}, {Text: phrase.P(p.PAdjusted)}, better,
		})
	}
	return table
}

// optimaKnown reports whether tables can give distances from the optimum, which
// tell apart scores that agree in their leading digits.
func (a *analysis) optimaKnown() bool {
	return !slices.ContainsFunc(a.in.Functions, func(f optimize.Function) bool { return f.Optimum == nil })
}

func (a *analysis) measure() string {
	if a.optimaKnown() {
		return "distance from the optimum"
	}
	return "score"
}

// measurer returns what writes a score of the i-th function, as measure names it.
func (a *analysis) measurer() func(i int, score *float64) exhibit.Cell {
	known := a.optimaKnown()
	return func(i int, score *float64) exhibit.Cell {
		switch {
		case score == nil:
			return exhibit.Cell{Text: missing, Tone: exhibit.Muted}
		case known:
			return exhibit.Cell{Text: short(*score - *a.in.Functions[i].Optimum)}
		}
		return exhibit.Cell{Text: optimize.Figure(*score)}
	}
}

// short writes three digits of a number of any size.
func short(x float64) string {
	if size := math.Abs(x); size >= 1e-3 && size < 1e6 {
		return unit.Number(x)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// grid returns a table with a row for each function and a column for each optimizer.
func (o *Output) grid(note string, cell func(i int, row []Entry, e Entry) exhibit.Cell) *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Function"}}, Note: note}
	for _, name := range o.Names {
		table.Columns = append(table.Columns, exhibit.Column{Title: name, Numeric: true})
	}
	for i, row := range o.byFunction() {
		cells := []exhibit.Cell{{Text: row[0].Function}}
		for _, e := range row {
			cells = append(cells, cell(i, row, e))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

func starred(cell exhibit.Cell, best bool) exhibit.Cell {
	if best {
		return exhibit.Cell{Text: "★ " + cell.Text, Tone: exhibit.Good}
	}
	return cell
}

func (a *analysis) summaryTable(out *Output) *exhibit.Table {
	note, write := "Lower is better", a.measurer()
	if a.HigherIsBetter {
		note = "Higher is better"
	}
	return out.grid(note+"; ★ marks the best on each function.", func(i int, row []Entry, e Entry) exhibit.Cell {
		beats := func(rival Entry) bool { return rival.Rank != nil && *rival.Rank < *e.Rank }
		return starred(write(i, e.Mean), e.Rank != nil && !slices.ContainsFunc(row, beats))
	})
}

func (a *analysis) intervalTable(out *Output) *exhibit.Table {
	table := &exhibit.Table{
		Columns: []exhibit.Column{{Title: "Function"}, {Title: "Optimizer"}},
		Note:    "The interval is Student's t for the mean, at " + phrase.Confidence(a.alpha) + " confidence. It takes two seeds.",
	}
	for _, title := range []string{"Seeds", "Mean", "Standard deviation", "Interval", "Best", "Worst"} {
		table.Columns = append(table.Columns, exhibit.Column{Title: title, Numeric: true})
	}
	write := a.measurer()
	for i, row := range out.byFunction() {
		for _, e := range row {
			interval := write(i, e.Low)
			if e.Low != nil {
				interval.Text += " to " + write(i, e.High).Text
			}
			table.Rows = append(table.Rows, []exhibit.Cell{
				{Text: e.Function}, {Text: e.Optimizer, Named: true}, {Text: unit.Count(e.Seeds)}, write(i, e.Mean),
				{Text: phrase.Or(e.SD, short, missing)}, interval, write(i, e.Best), write(i, e.Worst),
			})
		}
	}
	return table
}

func (a *analysis) timeTable(out *Output) *exhibit.Table {
	note := fmt.Sprintf("What it costs on average to %s, if a trial that falls short is followed by another."+
		" In brackets, how many trials got there; ∞ means none. ★ marks the least on each function.", a.goal(a.Precisions[0]))
	return out.grid(note, func(_ int, row []Entry, e Entry) exhibit.Cell {
		t := e.Time
		cell := exhibit.Cell{Text: fmt.Sprintf("%s (%d/%d)", phrase.Or(t.Expected, unit.Number, "∞"), t.Solved, t.Trials)}
		if t.Expected == nil {
			return exhibit.Cell{Text: cell.Text, Tone: exhibit.Muted}
		}
		return starred(cell, !slices.ContainsFunc(row, func(rival Entry) bool {
			return rival.Time.Expected != nil && *rival.Time.Expected < *t.Expected
		}))
	})
}

// goal words what counts as solving a function.
func (a *analysis) goal(precision float64) string {
	if len(a.Targets) > 0 {
		return fmt.Sprintf("meet the given target, or else come within %v of the optimum", precision)
	}
	return fmt.Sprintf("come within %v of the optimum", precision)
}
