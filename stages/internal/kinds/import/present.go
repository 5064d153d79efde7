package imports

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func show(_ *exec.Job, _ *settings, out *output) ([]exhibit.Exhibit, error) {
	from := unit.Count(len(out.Files)) + " files"
	if len(out.Files) == 1 {
		from = out.Files[0]
	}
	if len(out.Scores.Scores) > 0 {
		caption := "Median score of each optimizer on each function, from " + from + "."
		return []exhibit.Exhibit{{Name: "table", Caption: caption, Table: sheet.Show(medianScores(out))}}, nil
	}
	samples := 0
	for _, s := range out.Series {
		samples += len(s.Samples)
	}
	source := &exhibit.Text{Body: fmt.Sprintf("Imported from %s: %s series, with %s samples in all.", from, unit.Count(len(out.Series)), unit.Count(samples))}
	for _, m := range out.Metrics {
		if m.Assumed {
			source.Body += fmt.Sprintf(" Nothing says which way is better for %s, so it cannot be an objective, and a comparison names the lower figure.", m.Name)
		} else {
			source.Body += fmt.Sprintf(" For %s, %s is better.", m.Name, m.Better)
		}
	}
	return append([]exhibit.Exhibit{{Name: "source", Text: source}}, timings.Present(&out.Timings)...), nil
}

// medianScores has a row for each function and a column for each optimizer.
func medianScores(out *output) result.Rows {
	all := rows(out)
	table := result.Rows{Columns: []string{"function"}}
	columns := map[string]int{}
	for _, g := range sheet.Groups(all, 1) {
		if len(columns) < sheet.MaxColumns {
			columns[g.Cells[0][1]], table.Columns = len(table.Columns), append(table.Columns, g.Cells[0][1])
		}
	}
	for i, function := range sheet.Groups(all, 0) {
		var row []string // Show only counts the rows past its limit
		if i < sheet.MaxShown {
			row = append([]string{function.Cells[0][0]}, make([]string, len(columns))...)
			for _, g := range sheet.Groups(function, 1) {
				if scores, _ := sheet.Values(g, 3); columns[g.Cells[0][1]] > 0 {
					row[columns[g.Cells[0][1]]] = result.Cell(result.Finite(stats.Median(scores)))
				}
			}
		}
		table.Cells = append(table.Cells, row)
	}
	return table
}

func rows(out *output) result.Rows {
	if len(out.Scores.Scores) > 0 {
		table := result.Rows{Columns: []string{"function", "optimizer", "seed", "score"}}
		for _, s := range out.Scores.Scores {
			table.Cells = append(table.Cells, []string{s.Function, s.Optimizer, strconv.FormatInt(s.Seed, 10), result.Cell(&s.Score)})
		}
		return table
	}
	// Read back, a fork must not pass for a round nor a median for a sample.
	table := out.Rows()
	if out.Design == result.Forks {
		table.Columns[slices.Index(table.Columns, "round")] = "fork"
	}
	at, status := 0, slices.Index(table.Columns, "status")
	for _, s := range out.Series {
		if len(s.Samples) == 0 && s.Status == result.OK {
			table.Cells[at][status] = summaryStatus
		}
		at += max(1, len(s.Samples))
	}
	return table
}
