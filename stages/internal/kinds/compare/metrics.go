package compare

import (
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// metricTable shows the tests on metrics other than time, folded: a row for each
// pair in each case, and a column for each metric.
func metricTable(t *result.Timings, out *result.Comparison, decided standing) []exhibit.Exhibit {
	type row struct {
		result.Case
		a, b string
	}
	var rows []row
	var names []string
	tests := map[string]map[row]result.Pair{}
	pairs, caption, rest := out.MetricPairs, "The test of each pair on the other metrics.", ""
	if own, whose := decided.referred(pairs); own != nil && len(own) < len(pairs) && len(out.Pairs) > everyPairUpTo {
		pairs, caption, rest = own, "The tests on the other metrics, against "+whose+".", " The JSON has the other pairs."
	}
	if out.PairsOf != nil {
		rest = " Only the pairs with " + strings.Join(out.PairsOf, " or ") + " are in the report."
	}
	for _, p := range pairs {
		if tests[p.Metric] == nil {
			names, tests[p.Metric] = append(names, p.Metric), map[row]result.Pair{}
		}
		r := row{p.Case, p.A, p.B}
		rows, tests[p.Metric][r] = append(rows, r), p
	}
	if rows == nil {
		return nil
	}
	columns := []grid.Column[row]{
		grid.Words("Case", func(r row) string { return grid.Label(r.Case) }),
		grid.Names("A", func(r row) string { return r.a }),
		grid.Names("B", func(r row) string { return r.b }),
	}
	for _, name := range names {
		columns = append(columns, grid.Column[row]{Title: name, Cell: func(r row) exhibit.Cell {
			p, ok := tests[name][r]
			if !ok {
				return exhibit.Cell{}
			}
			cell := say.PairVerdict(p)
			if t.Undirected(name) {
				cell = say.PairOrder(p)
			}
			cell.Below = phrase.RatioWithin(p.Ratio, p.RatioLow, p.RatioHigh)
			return cell
		}})
	}
	note := "Below each verdict is B ÷ A, with its " + phrase.Confidence(out.Alpha) + " interval unless the figures are exact."
	table := grid.Table("metrics", caption, note+rest, phrase.Distinct(rows), columns...)
	table.Folded = true
	return []exhibit.Exhibit{table}
}
