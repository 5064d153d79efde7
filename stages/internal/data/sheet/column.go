package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// Fold gives the spellings of a column's name one form: "Time (ns)" is time_ns.
func Fold(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "_")
}

// Column returns the index of a column, or an error that lists the known ones.
func Column(columns []string, name string) (int, error) {
	if i := slices.Index(columns, name); i >= 0 {
		return i, nil
	}
	folded := Fold(name)
	if i := slices.IndexFunc(columns, func(c string) bool { return Fold(c) == folded }); i >= 0 && folded != "" {
		return i, nil
	}
	if len(columns) == 0 {
		return 0, fmt.Errorf("there is no column %.60q, since there are no rows", name)
	}
	if parts := strings.Split(name, ","); len(parts) > 1 {
		if _, err := Columns(columns, parts); err == nil {
			return 0, fmt.Errorf(`there is no column %.60q; where several may stand, write a list, as in ["%.60s", "%.60s"]`,
				name, strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]))
		}
	}
	return 0, fmt.Errorf("there is no column %.60q; the columns are %.600s", name, strings.Join(columns, ", "))
}

// PastTable returns the end of a message for a stage that cannot use the rows of
// a table, since its author often means the rows that the table was made from.
func PastTable(step *exec.Step) string {
	table := step.Source()
	if table.Def.Name != "table" {
		return ""
	}
	return fmt.Sprintf(". These are the rows of the table %q; for those that it reads, write from = %q", table.ID, table.Source().ID)
}

// Columns is Column for several names.
func Columns(columns, names []string) ([]int, error) {
	indexes := make([]int, len(names))
	for i, name := range names {
		var err error
		if indexes[i], err = Column(columns, name); err != nil {
			return nil, err
		}
	}
	return indexes, nil
}

// UnitOf returns a column's unit, which unless it is among the units ends its name, and the name without it.
func UnitOf(units result.Units, column string) (u exhibit.Unit, title string) {
	if u, known := units[column]; known {
		return exhibit.Unit(u), strings.ReplaceAll(column, "_", " ")
	}
	words := strings.Join(word().FindAllString(strings.ToLower(column), -1), " ")
	for _, u := range []exhibit.Unit{exhibit.Nanoseconds, exhibit.Bytes} {
		if title, ok := strings.CutSuffix(words, " "+string(u)); ok {
			return u, title
		}
	}
	return exhibit.Number, strings.ReplaceAll(column, "_", " ")
}

// word matches one word of a column's name. A decimal point, as in p99.9, is part of it.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\p{Nd}\.\p{Nd}|[\pL\p{Nd}])+`) })

// Values returns the numbers in a column, leaving out empty cells.
func Values(rows result.Rows, column int) ([]float64, error) {
	values := make([]float64, 0, len(rows.Cells))
	for _, row := range rows.Cells {
		if x, ok := Number(row[column]); ok {
			values = append(values, x)
		} else if row[column] != "" {
			return nil, fmt.Errorf("the column %q holds %.60q, which is not a number", rows.Columns[column], row[column])
		}
	}
	return values, nil
}

// Groups splits rows by their cells in some columns, in order of appearance.
// No group is empty.
func Groups(rows result.Rows, by ...int) []result.Rows {
	if len(by) == 0 && len(rows.Cells) > 0 {
		return []result.Rows{rows}
	}
	var groups []result.Rows
	var key []byte
	index := map[string]int{}
	for _, row := range rows.Cells {
		key = key[:0]
		for _, c := range by {
			key = append(append(key, row[c]...), 0xff) // in no UTF-8
		}
		i, ok := index[string(key)]
		if !ok {
			i = len(groups)
			index[string(key)], groups = i, append(groups, result.Rows{Columns: rows.Columns, Units: rows.Units})
		}
		groups[i].Cells = append(groups[i].Cells, row)
	}
	return groups
}
