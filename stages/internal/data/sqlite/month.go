package sqlite

import (
	"time"

	"github.com/assay/assay/doc/date"
)

// firstOfMonth returns what stands for the name at a place if it gives a column of months to a date
// function, or "". SQLite knows no date without a day, and would give NULL in silence.
func (q *Query) firstOfMonth(tables []Table, at int) string {
	if !q.tokens.isDateArgument(at) {
		return ""
	}
	name := q.tokens[at]
	table, c := q.columnIn(tables, tokens{name})
	isMonth := func(cell string) bool {
		_, err := time.Parse(string(date.Month), cell)
		return err == nil
	}
	if c < 0 || !holdsDates(table, c) || firstUnsuited(table, c, isMonth) != "" {
		return ""
	}
	return q.text[name.start:name.end] + " || '-01'"
}

// isDateArgument reports that the name at a place is all that a date function is given for its date.
func (ts tokens) isDateArgument(at int) bool {
	before := at - 1
	if ts.at(before).is(".") {
		before -= 2
	}
	first := ts.at(before).is("(") && ts.at(before-1).is("date", "datetime", "julianday", "unixepoch")
	afterFormat := ts.at(before).is(",") && ts.at(before-2).is("(") && ts.at(before-3).is("strftime")
	return (first || afterFormat) && ts.at(at+1).is(",", ")")
}
