package sqlite

import (
	"slices"
	"strings"

	"github.com/assay/assay/doc/date"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// respelt returns the string at a place as the column that it is compared with spells its
// cells, or "" if it is so already. Authors write a date or a 'TRUE' as their file has it.
func (q *Query) respelt(tables []Table, at int) (string, error) {
	t := q.tokens[at]
	truth, isTruth := map[string]string{"true": " 1 ", "false": " 0 "}[strings.ToLower(t.text)]
	if !isTruth && (!isDate(t.text) || isRespelt(t.text)) {
		return "", nil
	}
	name, _ := q.tokens.comparedWith(at)
	table, c := q.columnIn(tables, tokens{name})
	switch {
	case c < 0:
		return "", nil
	case isTruth && table.Types[c] == sheet.Boolean:
		return truth, nil
	case isTruth || !holdsDates(table, c):
		return "", nil
	}
	moment, err := sheet.OneDate(t.text)
	if err != nil {
		return "", q.errorAt(t, "%v", err)
	}
	return "'" + moment.String() + "'", nil
}

func isRespelt(cell string) bool {
	written, ok := date.Parse(cell)
	moment, _ := written.In("")
	return ok && written.Settled() && moment.String() == cell
}

// holdsDates also knows the dates that a query has given, which are text.
func holdsDates(t Table, column int) bool {
	return t.Types[column] == sheet.Date || t.Types[column] == sheet.Text && firstUnsuited(t, column, isRespelt) == ""
}

// checkNumber refuses the number at a place if SQLite would compare it as text, in which 9 is above 10.
func (q *Query) checkNumber(tables []Table, at int) error {
	name, ordered := q.tokens.comparedWith(at)
	table, c := q.columnIn(tables, tokens{name})
	if c < 0 {
		return nil
	}
	if table.Types[c] == sheet.Date {
		return q.errorAt(q.tokens[at], "the column %.60q holds dates, and is compared with a number; put a date in quotes, as in '2024-03-01'", table.Columns[c])
	}
	if !ordered || table.Types[c] != sheet.Text {
		return nil
	}
	cell := firstUnsuited(table, c, isNumber)
	if cell == "" {
		cell = firstUnsuited(table, c, func(string) bool { return false })
	}
	if cell == "" {
		return nil
	}
	return q.errorAt(q.tokens[at], "the column %.60q holds text, such as %.60q, so the number would be compared as text; "+
		"write cast(%.60s as real), or put the value in quotes", table.Columns[c], cell, q.text[name.start:name.end])
}

var (
	comparing = []string{"<", ">", "=", "!", "is", "not", "between", "in"}
	computing = []string{"+", "-", "*", "/", "%", "|"}
)

// comparedWith returns the name that the constant at a place is compared with, or a token
// that is nothing, and whether it is their order that counts.
func (ts tokens) comparedWith(at int) (name token, ordered bool) {
	if ts.at(at + 1).is("|") {
		return token{}, false
	}
	if ts.at(at-1).is("when") && ts.at(at+1).is("then") {
		return ts.caseOf(at), false
	}
	start := ts.startOfOperand(at)
	before := start - 1
	for ts.at(before).is(comparing...) {
		before--
	}
	if before < start-1 {
		return ts.loneName(before), ts[before+1 : start].order()
	}
	after := at + 1
	for ts.at(after).is(comparing...) {
		after++
	}
	if after == at+1 {
		return token{}, false
	}
	ordered = ts[at+1 : after].order()
	if ts.at(after + 1).is(".") {
		after += 2
	}
	return ts.loneName(after), ordered
}

func (ts tokens) order() bool {
	has := func(text string) bool { return slices.ContainsFunc(ts, func(t token) bool { return t.is(text) }) }
	return has("<") != has(">") || has("between")
}

// startOfOperand returns where the list of an IN or the bounds of a BETWEEN begin, for a constant among those.
func (ts tokens) startOfOperand(at int) int {
	if ts.at(at-1).is("and") && ts.at(at-3).is("between") {
		return at - 2
	}
	first := at
	for ts.at(first-1).is(",") && ts.at(first-2).class == literal {
		first -= 2
	}
	if ts.at(first-1).is("(") && ts.at(first-2).is("in") {
		return first - 1
	}
	return at
}

// caseOf returns the name in the latest "CASE name WHEN" before a place.
func (ts tokens) caseOf(at int) token {
	for at > 0 && !ts[at].is("case") {
		at--
	}
	if ts.at(at + 2).is(".") {
		at += 2
	}
	if !ts.at(at + 2).is("when") {
		return token{}
	}
	return ts.loneName(at + 1)
}

// loneName returns the token at a place if it is a name, and no part of a calculation.
func (ts tokens) loneName(at int) token {
	start := at
	if ts.at(at - 1).is(".") {
		start -= 2
	}
	if !ts.at(at).isName() || ts.at(start-1).is(computing...) || ts.at(at+1).is(computing...) || ts.at(at+1).is("(") {
		return token{}
	}
	return ts[at]
}
