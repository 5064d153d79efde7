package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// A summary is one computed column, such as "median(time_ns)".
type summary struct {
	title     string // "" unless written as "title = median(x)"
	name      string
	statistic sheet.Statistic
	column    string // "" counts rows
}

func parseSummary(text string) (summary, error) {
	var s summary
	call, column, open := strings.Cut(text, "(")
	if title, rest, ok := strings.Cut(call, "="); ok {
		s.title, call = strings.TrimSpace(title), rest
	}
	column, closed := strings.CutSuffix(strings.TrimSpace(column), ")")
	s.name, s.column = strings.ToLower(strings.TrimSpace(call)), strings.TrimSpace(column)
	var err error
	if s.statistic, err = sheet.StatisticNamed(s.name); err != nil {
		return s, err
	}
	if open != closed || s.column == "" && s.name != "count" {
		return s, fmt.Errorf("%.60q names no column; write \"%s(COLUMN)\"", text, s.name)
	}
	return s, nil
}

// heading ends as the column's name does, so that it has the same unit. A
// count has none.
func (s summary) heading(column string) string {
	if s.name == "count" {
		return cmp.Or(s.title, strings.TrimPrefix(column+"_count", "_"))
	}
	return cmp.Or(s.title, s.name+"_"+column)
}

func (s summary) of(group result.Rows, column int) (string, error) {
	if s.name == "count" {
		n := 0
		for _, row := range group.Cells {
			if s.column == "" || row[column] != "" {
				n++
			}
		}
		return strconv.Itoa(n), nil
	}
	values, err := sheet.Values(group, column)
	return result.Cell(result.Finite(s.statistic(values))), err
}

func (s *settings) checkGroups(rows result.Rows) (result.Rows, error) {
	_, err := sheet.Columns(rows.Columns, s.GroupBy)
	return rows, err
}

func (s *settings) summarise(rows result.Rows) (result.Rows, error) {
	if len(s.GroupBy)+len(s.Summary) == 0 {
		return rows, nil
	}
	by, _ := sheet.Columns(rows.Columns, s.GroupBy) // checkGroups has passed
	groups := sheet.Groups(rows, by...)
	if len(by) == 0 {
		groups = []result.Rows{rows}
	}
	out := result.Rows{Columns: sheet.Pick(rows.Columns, by), Units: maps.Clone(rows.Units), Cells: make([][]string, len(groups))}
	for i, g := range groups {
		if len(by) > 0 {
			out.Cells[i] = sheet.Pick(g.Cells[0], by)
		}
	}
	texts := s.Summary
	if len(texts) == 0 {
		if texts = []string{"count"}; slices.Contains(rows.Columns, "time_ns") {
			texts = append(texts, "median(time_ns)")
		}
	}
	for _, text := range texts {
		if err := addSummary(&out, text, rows.Columns, groups); err != nil {
			return out, err
		}
	}
	return out, nil
}

func addSummary(out *result.Rows, text string, columns []string, groups []result.Rows) error {
	s, err := parseSummary(text)
	column, heading := 0, s.heading("")
	if err == nil && s.column != "" {
		if column, err = sheet.Column(columns, s.column); err == nil {
			heading = s.heading(columns[column])
		}
	}
	if err != nil {
		return err
	}
	if slices.Contains(out.Columns, heading) {
		return fmt.Errorf("two columns would be called %q; give this one a name, as in \"NAME = %s\"", heading, text)
	}
	out.Columns = append(out.Columns, heading)
	delete(out.Units, heading) // that of a column which had the name
	if s.column != "" && s.name != "count" && s.title == "" {
		if u, known := out.Units[columns[column]]; known {
			out.Units[heading] = u
		}
	}
	for i, g := range groups {
		cell, err := s.of(g, column)
		if err != nil {
			return err
		}
		out.Cells[i] = append(out.Cells[i], cell)
	}
	return nil
}
