// Package table is the table stage: it filters, groups, sorts and shows the
// rows of any stage.
//
// It is pure: the same rows and settings give the same table, and nothing is
// measured.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// maxRows bounds a table, all of which goes into the JSON report.
const maxRows = 100_000

// settings lists the steps in the order in which they apply.
type settings struct {
	Filter  []string `toml:"filter"`
	GroupBy []string `toml:"group_by"`
	Summary []string `toml:"summary"`
	Sort    []string `toml:"sort"`
	Limit   *int     `toml:"limit"`
	Columns []string `toml:"columns"`
}

type output struct {
	Columns []string       `json:"columns"`
	Units   result.Units   `json:"units,omitempty"`
	Count   int            `json:"count"`
	Rows    []sheet.Record `json:"rows"`
	// TextColumns are those that were text in the source, and so stay text for a query.
	TextColumns []string `json:"text_columns,omitempty"`
}

// Kind returns the table stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind:  exec.Kind{Name: "table", Mode: exec.Pure},
		Check: check, Key: key, Run: run, Present: show, Rows: rowsOf,
		Text: func(out *output) []string { return out.TextColumns },
	})
}

func check(d *exec.Draft) *settings {
	s := new(settings)
	exec.Settings(d, s)
	d.Need(result.Table)
	d.CheckEach("filter", s.Filter, sheet.CheckCondition)
	for i, text := range s.Summary {
		if _, err := parseSummary(text); err != nil {
			d.Fault(fmt.Sprintf("summary[%d]", i), err.Error())
		}
	}
	if s.Limit != nil && *s.Limit < 1 {
		d.Fault("limit", "limit must be at least 1; leave it out for all rows")
	}
	return s
}

func key(job *exec.Job, _ *settings, key *exec.Key) error {
	return kind.KeyTraits(job, key, job.Step.Source())
}

// reads returns the columns of its source that the table names, and whether it needs all others too.
func (s *settings) reads() (names []string, all bool) {
	names = slices.Concat(sheet.Tested(s.Filter), s.GroupBy)
	for _, text := range s.Summary {
		summary, _ := parseSummary(text) // check has passed
		names = append(names, summary.column)
	}
	if len(s.GroupBy)+len(s.Summary) > 0 {
		return names, len(s.Summary) == 0 // it then looks for time_ns
	}
	for _, name := range s.Sort {
		names = append(names, strings.TrimPrefix(name, "-"))
	}
	return append(names, s.Columns...), len(s.Columns) == 0
}

func run(job *exec.Job, s *settings) (*output, error) {
	names, all := s.reads()
	source := job.Result(job.Step.Source())
	rows, err := kind.Select(source, names, all)
	if err != nil {
		return nil, err
	}
	text, err := kind.TextColumns(source)
	if err != nil {
		return nil, err
	}
	for _, step := range []struct {
		key   string
		apply func(result.Rows) (result.Rows, error)
	}{
		{"filter", func(r result.Rows) (result.Rows, error) { return sheet.Filter(r, s.Filter) }},
		{"group_by", s.checkGroups}, {"summary", s.summarise}, {"sort", s.sort}, {"limit", s.limit}, {"columns", s.choose},
	} {
		if rows, err = step.apply(rows); err != nil {
			return nil, job.Fault(step.key, err.Error()+sheet.PastTable(job.Step))
		}
	}
	text = slices.DeleteFunc(slices.Clone(text), func(name string) bool { return !slices.Contains(rows.Columns, name) })
	return &output{Columns: rows.Columns, Units: rows.Units, Count: len(rows.Cells), Rows: sheet.Records(rows), TextColumns: text}, nil
}

func (s *settings) sort(rows result.Rows) (result.Rows, error) {
	if len(s.Sort) == 0 {
		return rows, nil
	}
	columns, falling := make([]int, len(s.Sort)), make([]bool, len(s.Sort))
	calendars := make([]sheet.Calendar, len(s.Sort))
	for i, name := range s.Sort {
		var err error
		name, falling[i] = strings.CutPrefix(name, "-")
		if columns[i], err = sheet.Column(rows.Columns, name); err != nil {
			return rows, err
		}
		if calendars[i], err = sheet.Chronology(rows, columns[i]); err != nil {
			return rows, err
		}
	}
	rows.Cells = slices.SortedStableFunc(slices.Values(rows.Cells), func(a, b []string) int {
		for i, c := range columns {
			if sign := compareCells(calendars[i], a[c], b[c], falling[i]); sign != 0 {
				return sign
			}
		}
		return 0
	})
	return rows, nil
}

// compareCells puts numbers before text and empty cells last, either way. Only a column of dates has a calendar.
func compareCells(calendar sheet.Calendar, a, b string, falling bool) int {
	classify := func(cell string) (class int, x float64) {
		if calendar != nil {
			if moment, ok := calendar(cell); ok {
				return 0, moment.Seconds()
			}
			return 2, 0
		}
		if x, ok := sheet.Number(cell); ok {
			return 0, x
		}
		if cell == "" {
			return 2, 0
		}
		return 1, 0
	}
	classA, x := classify(a)
	classB, y := classify(b)
	sign := cmp.Compare(x, y)
	if classA == 1 {
		sign = cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
	}
	if falling {
		sign = -sign
	}
	return cmp.Or(classA-classB, sign)
}

func (s *settings) limit(rows result.Rows) (result.Rows, error) {
	if s.Limit != nil {
		rows.Cells = rows.Cells[:min(*s.Limit, len(rows.Cells))]
	}
	if len(rows.Cells) > maxRows {
		return rows, fmt.Errorf("the table has %s rows, more than %s; add filter, group_by or limit", unit.Count(len(rows.Cells)), unit.Count(maxRows))
	}
	return rows, nil
}

func (s *settings) choose(rows result.Rows) (result.Rows, error) {
	if len(s.Columns) == 0 {
		return rows, nil
	}
	columns, err := sheet.Columns(rows.Columns, s.Columns)
	return project(rows, columns), err
}

func project(rows result.Rows, columns []int) result.Rows {
	out := result.Rows{Columns: sheet.Pick(rows.Columns, columns), Units: rows.Units, Cells: make([][]string, len(rows.Cells))}
	for i, row := range rows.Cells {
		out.Cells[i] = sheet.Pick(row, columns)
	}
	return out
}

func rowsOf(out *output) result.Rows {
	rows := sheet.RowsOf(out.Columns, out.Rows)
	rows.Units = out.Units
	return rows
}

func show(job *exec.Job, s *settings, out *output) ([]exhibit.Exhibit, error) {
	rows := rowsOf(out)
	if len(s.Columns) == 0 && len(rows.Cells) > 0 {
		var filled []int
		for c := range rows.Columns {
			if slices.ContainsFunc(rows.Cells, func(row []string) bool { return row[c] != "" }) {
				filled = append(filled, c)
			}
		}
		rows = project(rows, filled)
	}
	caption := "The rows of " + job.Step.Source().ID
	if len(s.GroupBy) > 0 {
		caption += ", by " + strings.Join(s.GroupBy, " and ")
	}
	return []exhibit.Exhibit{{Name: "table", Caption: cmp.Or(job.Step.Caption, caption+"."), Table: sheet.Show(rows)}}, nil
}
