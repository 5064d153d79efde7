package sqlite

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/doc/date"
	"github.com/assay/assay/stages/internal/data/sheet"
)

var dateFunctions = []string{"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"}

// checkArguments refuses a column of the wrong type where SQLite would go on in silence: it sums "1.2 s" as 1.2
// and "slow" as 0, and takes a spreadsheet's day 45356 for one in 4588 BC.
func (q *Query) checkArguments(tables []Table) error {
	for i, t := range q.tokens {
		if !t.is("sum", "avg", "total", "min", "max") && !t.is(dateFunctions...) || !q.tokens.at(i+1).is("(") {
			continue
		}
		arguments := q.tokens[i+2 : q.tokens.closing(i+1)].split(",")
		if t.is("strftime") && len(arguments) > 1 {
			arguments = arguments[1:]
		}
		table, c := q.columnIn(tables, arguments[0])
		if c < 0 {
			continue
		}
		if err := q.checkArgument(t, table, c, len(arguments) == 1); err != nil {
			return err
		}
	}
	return nil
}

func (q *Query) checkArgument(function token, table Table, c int, alone bool) error {
	name, own := table.Columns[c], table.Types[c]
	isText := own == sheet.Text || own == sheet.Assorted
	var cell string
	switch {
	case function.is("min", "max"): // as text, 100 is less than 99
		if isText && mostlyNumbers(table, c) {
			cell = firstUnsuited(table, c, isNumber)
		}
	case !function.is(dateFunctions...):
		if isText || own == sheet.Date {
			cell = firstUnsuited(table, c, isNumber)
		}
	case own == sheet.Text:
		if cell := firstUnsuited(table, c, isDate); cell != "" {
			return q.errorAt(function, "%s() needs dates, and the column %.60q holds the text %.60q", function.text, name, cell)
		}
	case alone && (own == sheet.Numeric || own == sheet.Integer):
		return q.errorAt(function, "%s() needs dates, and the column %.60q holds numbers; for seconds since 1970 write date(%.60[2]s, 'unixepoch'), "+
			"and for a spreadsheet's days date('1899-12-30', %.60[2]s || ' days')", function.text, name)
	}
	if cell == "" {
		return nil
	}
	return q.errorAt(function, "%s() needs numbers, and the column %.60q holds the text %.60q; if other rows hold numbers, keep only those with WHERE, and write cast(… as real)",
		function.text, name, cell)
}

// mostlyNumbers goes by a column's first cells.
func mostlyNumbers(t Table, column int) bool {
	const enough = 1000
	var cells, numbers int
	firstUnsuited(t, column, func(cell string) bool {
		cells++
		if isNumber(cell) {
			numbers++
		}
		return cells < enough
	})
	return 2*numbers > cells
}

func isNumber(cell string) bool {
	_, ok := sheet.Number(cell)
	return ok
}

func isDate(cell string) bool {
	_, ok := date.Parse(cell)
	return ok
}

// columnIn returns the one column of the tables that an expression is, or -1.
func (q *Query) columnIn(tables []Table, expression tokens) (table Table, column int) {
	name, value := expression.cutAlias()
	column = -1
	if name == "" || len(value) > 1 && !value[1].is(".") {
		return table, -1
	}
	if name = q.origin(name); name == "" {
		return table, -1
	}
	for _, t := range tables {
		c := slices.IndexFunc(t.Columns, func(own string) bool { return strings.EqualFold(q.spelt(t, own), name) })
		if c >= 0 && column >= 0 && t.Types[c] != table.Types[column] {
			return table, -1
		}
		if c >= 0 {
			table, column = t, c
		}
	}
	return table, column
}

// origin returns the column that a name stands for, or "" if the query may give the name to something that it computes.
func (q *Query) origin(name string) string {
	ts, origin := q.tokens, name
	for i, t := range ts {
		if !t.isName() || t.text != name || !ts.at(i-1).is("as", ")") {
			continue
		}
		renamed := ts.at(i-1).is("as") && ts.at(i-3).is("select", "distinct", ",", ".") && ts.loneName(i-2).isName()
		if !renamed || origin != name && origin != ts[i-2].text {
			return ""
		}
		origin = ts[i-2].text
	}
	return origin
}

// firstUnsuited returns the first cell of a column that is neither empty nor suits, or "".
func firstUnsuited(t Table, column int, suits func(string) bool) (cell string) {
	_ = t.Each(func(row []string) error { // loading the rows meets any other error again
		if row[column] == "" || suits(row[column]) {
			return nil
		}
		cell = row[column]
		return errors.New("one is enough")
	})
	return cell
}
