// Package grid builds a table exhibit from a list of items and its columns.
// No table has an empty column, or so many rows that it swells a report.
package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

const foldAbove = 24 // rows of a table that is shown open

// MaxRows is the most that a table has. The JSON report has all.
const MaxRows = 1000

// A Column of a table gets a cell from each item. It is left out when every
// cell is empty.
type Column[T any] struct {
	Title   string
	Numeric bool
	Cell    func(T) exhibit.Cell
}

// Figure returns a numeric column of plain text.
func Figure[T any](title string, text func(T) string) Column[T] {
	return Column[T]{title, true, func(item T) exhibit.Cell { return exhibit.Cell{Text: text(item)} }}
}

// Words returns a column of plain text.
func Words[T any](title string, text func(T) string) Column[T] {
	column := Figure(title, text)
	column.Numeric = false
	return column
}

// Names returns a column of candidates' names.
func Names[T any](title string, name func(T) string) Column[T] {
	return Column[T]{Title: title, Cell: func(item T) exhibit.Cell { return exhibit.Cell{Text: name(item), Named: true} }}
}

// Anchored returns the column with an anchor for each row.
func (c Column[T]) Anchored(anchor func(T) string) Column[T] {
	plain := c.Cell
	c.Cell = func(item T) exhibit.Cell {
		cell := plain(item)
		cell.Anchor = anchor(item)
		return cell
	}
	return c
}

// Table returns a table with a row for each item. A long one is folded, and
// a very long one cut short with a note that says so.
func Table[T any](name, caption, note string, items []T, columns ...Column[T]) exhibit.Exhibit {
	if len(items) > MaxRows {
		note = strings.TrimSpace(fmt.Sprintf("%s The first %s of %s rows are shown; the JSON report has all.",
			note, unit.Count(MaxRows), unit.Count(len(items))))
		items = items[:MaxRows]
	}
	table := &exhibit.Table{Note: note, Rows: make([][]exhibit.Cell, len(items))}
	for _, c := range columns {
		if !slices.ContainsFunc(items, func(item T) bool { return c.Cell(item).Text != "" }) {
			continue
		}
		table.Columns = append(table.Columns, exhibit.Column{Title: c.Title, Numeric: c.Numeric})
		for i, item := range items {
			table.Rows[i] = append(table.Rows[i], c.Cell(item))
		}
	}
	return exhibit.Exhibit{Name: name, Caption: caption, Folded: len(items) > foldAbove, Table: table}
}

// Label words a case for a table. It is empty for the one case of data that have none.
func Label(c result.Case) string {
	if c == (result.Case{}) {
		return ""
	}
	return c.Label()
}
