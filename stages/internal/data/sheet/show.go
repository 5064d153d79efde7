package sheet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// MaxShown is how many rows a report shows of one table.
const MaxShown = 1000

// MaxOpen is how many rows a table may have before it starts closed.
const MaxOpen = 40

// A Record is a row by column name, for {{ id.rows[0].name }}.
type Record map[string]Cell

// A Cell is a cell of Rows. In JSON it is a number if it reads as one, and
// null if it is empty.
type Cell string

// MarshalJSON keeps the spelling of a number.
func (c Cell) MarshalJSON() ([]byte, error) {
	switch {
	case c == "":
		return []byte("null"), nil
	case isNumber(string(c)) && json.Valid([]byte(c)):
		return []byte(c), nil
	}
	return json.Marshal(string(c))
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (c *Cell) UnmarshalJSON(data []byte) error {
	*c = Cell(Scalar(data))
	return nil
}

// Records returns a record for each row.
func Records(rows result.Rows) []Record {
	records := make([]Record, len(rows.Cells))
	for i, row := range rows.Cells {
		records[i] = make(Record, len(row))
		for c, cell := range row {
			records[i][rows.Columns[c]] = Cell(cell)
		}
	}
	return records
}

// RowsOf is the inverse of Records.
func RowsOf(columns []string, records []Record) result.Rows {
	rows := result.Rows{Columns: columns, Cells: make([][]string, len(records))}
	for i, record := range records {
		for _, name := range columns {
			rows.Cells[i] = append(rows.Cells[i], string(record[name]))
		}
	}
	return rows
}

// Show lays rows out for a report, with times and sizes in their units.
func Show(rows result.Rows) *exhibit.Table { return show(rows, func(int) bool { return false }) }

func cutNote(shown, all int) string {
	return fmt.Sprintf("The first %s of %s rows; assay export gives them all.", unit.Count(shown), unit.Count(all))
}

// show leaves the verbatim columns as they are, though they may look like numbers.
func show(rows result.Rows, verbatim func(column int) bool) *exhibit.Table {
	table := new(exhibit.Table)
	switch n := len(rows.Cells); {
	case n == 0:
		table.Note = "There are no rows."
	case n > MaxShown:
		table.Note = cutNote(MaxShown, n)
		rows.Cells = rows.Cells[:MaxShown]
	}
	table.Rows = make([][]exhibit.Cell, len(rows.Cells))
	for c, name := range rows.Columns {
		values, err := Values(rows, c)
		column := exhibit.Column{Title: strings.ReplaceAll(name, "_", " "), Numeric: err == nil && len(values) > 0}
		spell := func(cell string) string { return cell }
		if column.Numeric && !verbatim(c) {
			_, column.Title = UnitOf(rows.Units, name)
			spell = speller(rows, c)
		}
		table.Columns = append(table.Columns, column)
		for i, row := range rows.Cells {
			table.Rows[i] = append(table.Rows[i], exhibit.Cell{Text: spell(row[c]), Named: name == "candidate" || name == "optimizer"})
		}
	}
	return table
}

// speller returns how to write a column of numbers. Those without a unit stay
// as they are, since they may be years or prices, unless some have more
// decimals than anyone types.
func speller(rows result.Rows, column int) func(string) string {
	long := slices.ContainsFunc(rows.Cells, func(row []string) bool {
		_, fraction, _ := strings.Cut(unit.Tidy(row[column]), ".")
		return len(fraction) > 6
	})
	u, _ := UnitOf(rows.Units, rows.Columns[column])
	return func(cell string) string {
		x, ok := Number(cell)
		switch {
		case !ok:
		case u == exhibit.Nanoseconds:
			return unit.Time(x)
		case u == exhibit.Bytes:
			return unit.Size(x)
		case long:
			return unit.Number(x)
		}
		return unit.Tidy(cell)
	}
}
