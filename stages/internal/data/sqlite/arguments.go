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
		sums := t.is("sum", "avg", "total")
		if !sums && !t.is(dateFunctions...) || !q.tokens.at(i+1).is("(") {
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
		needs, suits := "numbers", isNumber
		if !sums {
			needs, suits = "dates", isDate
		}
		switch name := table.Columns[c]; table.Types[c] {
		case sheet.Text, sheet.Date:
			if !sums && table.Types[c] == sheet.Date {
				continue
			}
			if cell := firstUnsuited(table, c, suits); cell != "" {
				return q.errorAt(t, "%s() needs %s, and the column %.60q holds the text %.60q", t.text, needs, name, cell)
			}
		case sheet.Numeric, sheet.Integer:
			if !sums && len(arguments) == 1 {
				return q.errorAt(t, "%s() needs dates, and the column %.60q holds numbers; for seconds since 1970 write date(%.60[2]s, 'unixepoch'), "+
					"and for a spreadsheet's days date('1899-12-30', %.60[2]s || ' days')", t.text, name)
			}
		case sheet.Boolean, sheet.Assorted:
		}
	}
	return nil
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
	if name == "" || len(value) > 1 && !value[1].is(".") || q.defines(name) {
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

// defines reports that the query may give the name to something of its own.
func (q *Query) defines(name string) bool {
	for i, t := range q.tokens {
		if t.text == name && q.tokens.at(i-1).is("as", ")") {
			return true
		}
	}
	return false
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
