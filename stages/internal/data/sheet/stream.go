package sheet

import (
	"slices"
	"strings"

	"github.com/assay/assay/stages/result"
)

// A Type says what the cells of a column are, where they are not empty.
type Type string

// The types.
const (
	Text     Type = "text"
	Numeric  Type = "number"
	Integer  Type = "integer" // whole numbers, some too long for a float64
	Boolean  Type = "boolean" // true and false
	Date     Type = "date"    // as package date spells them
	Assorted Type = "mixed"   // numbers and text, as a query may give
)

// A Stream is rows that are read one at a time, so that a million need not be in memory.
type Stream struct {
	Columns []string
	Types   []Type
	Units   result.Units
	Count   int
	// Each calls a function with every row, until that fails. It may keep a cell, but not the row.
	Each func(visit func(row []string) error) error
}

// StreamOf finds the types of a stage's rows, and respells their dates. The columns in text stay as they are. Those
// that are named as labels do if a number would spell them otherwise, as 1.2 does the version 1.20.
func StreamOf(rows result.Rows, text []string, labels ...string) (Stream, error) {
	scan := func(visit func(row []string, line int) error) error {
		for _, row := range rows.Cells {
			if err := visit(row, 0); err != nil {
				return err
			}
		}
		return nil
	}
	s, err := survey(rows.Columns, scan, func(c int) *column {
		name := rows.Columns[c]
		return &column{clean: true, asText: slices.Contains(text, name) || slices.Contains(labels, name) && hasTrailingZero(rows, c)}
	})
	s.Units = rows.Units
	return s, err
}

func hasTrailingZero(rows result.Rows, column int) bool {
	return slices.ContainsFunc(rows.Cells, func(row []string) bool {
		return strings.HasSuffix(row[column], "0") && strings.Contains(row[column], ".") && isNumber(row[column])
	})
}

// Rows reads some columns of the stream into memory, or with nil all.
func (s Stream) Rows(columns []int) (result.Rows, error) {
	if columns == nil {
		for c := range s.Columns {
			columns = append(columns, c)
		}
	}
	rows := result.Rows{Columns: Pick(s.Columns, columns), Units: s.Units}
	rows.Cells = make([][]string, 0, min(max(s.Count, 0), MaxCells))
	// Cells and their text are cut from blocks, so that a row holds on to nothing that it does not need.
	const block = 4096
	var cells []string
	var text strings.Builder
	err := s.Each(func(row []string) error {
		if cap(cells)-len(cells) < len(columns) {
			cells = make([]string, 0, block)
		}
		for _, c := range columns {
			if text.Cap()-text.Len() < len(row[c]) {
				text.Reset()
				text.Grow(max(len(row[c]), 16*block))
			}
			text.WriteString(row[c])
			cells = append(cells, text.String()[text.Len()-len(row[c]):])
		}
		rows.Cells = append(rows.Cells, slices.Clip(cells[len(cells)-len(columns):]))
		return nil
	})
	return rows, err
}

// Pick returns some cells of a row.
func Pick(row []string, columns []int) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = row[c]
	}
	return cells
}
