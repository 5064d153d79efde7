package sqlite

import (
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// units follows times and sizes through a query. It holds the unit of each name, in lower case.
// In doubt a number has no unit, and is shown as it is.
type units map[string]exhibit.Unit

// constant stands for the unit of a number or NULL in the query, which suits any other.
const constant exhibit.Unit = "constant"

// of returns the units of a query's columns, where their names would give others.
func (u units) of(q *Query, columns []string) result.Units {
	q.tokens.eachLevel(func(level tokens) {
		for name, unit := range u.given(level) {
			if len(level) == len(q.tokens) { // these are the result's own
				u[name] = unit
			} else {
				u.note(name, unit)
			}
		}
	})
	found := result.Units{}
	for _, name := range columns {
		own, known := u[strings.ToLower(name)]
		if !known { // the column is named by its expression
			own = u.expression(scan(name))
		}
		if own == constant {
			own = exhibit.Number
		}
		if named, _ := sheet.UnitOf(nil, name); named != own {
			found[name] = string(own)
		}
	}
	return found
}

// note gives a name a unit. Where tables or subqueries give it several, it has none.
func (u units) note(name string, unit exhibit.Unit) {
	if other, known := u[name]; known {
		unit = common(other, unit)
	}
	u[name] = unit
}

// given returns the units of the names that a SELECT gives.
func (u units) given(ts tokens) units {
	var names []string
	var found []exhibit.Unit
	for arm, items := range ts.resultColumns() {
		for i, item := range items {
			name, value := item.cutAlias()
			if arm == 0 {
				names, found = append(names, name), append(found, u.expression(value))
			} else if i < len(found) {
				found[i] = common(found[i], u.expression(value))
			}
		}
	}
	given := units{}
	for i, name := range names {
		if named, _ := sheet.UnitOf(nil, name); named != exhibit.Number { // the author's word counts
			found[i] = named
		}
		if name != "" {
			given[name] = found[i]
		}
	}
	return given
}

// cutAlias parts a result column into its name, if it has one, and its expression.
func (ts tokens) cutAlias() (name string, value tokens) {
	if ts.at(0).is("distinct", "all") {
		ts = ts[1:]
	}
	n := len(ts)
	last, before := ts.at(n-1), ts.at(n-2)
	switch {
	case before.is("as"):
		return strings.ToLower(last.text), ts[:n-2]
	case !last.isName() || last.is("end", "null") || before.is("over"):
		return "", ts
	case n == 1 || n == 3 && before.is("."):
		return last.text, ts
	case before.class != mark || before.is(")"):
		return last.text, ts[:n-1]
	}
	return "", ts
}

func common(a, b exhibit.Unit) exhibit.Unit {
	switch {
	case a == constant:
		return b
	case b == constant || a == b:
		return a
	}
	return exhibit.Number
}

func (u units) commonTo(parts []tokens) exhibit.Unit {
	found := constant
	for _, part := range parts {
		found = common(found, u.expression(part))
	}
	return found
}

// expression gives a sum the unit of its terms. A product has none, since it may be a conversion.
func (u units) expression(ts tokens) exhibit.Unit {
	if terms := ts.split("+", "-"); len(terms) > 1 && !ts.at(0).is("case") {
		return u.commonTo(terms)
	}
	switch first := ts.at(0); {
	case len(ts) == 0, len(ts) == 1 && (first.class == number || first.is("null")):
		return constant
	case len(ts) == 1 && first.isName(), len(ts) == 3 && ts[1].is("."):
		return u[ts[len(ts)-1].text]
	case first.is("distinct"):
		return u.expression(ts[1:])
	case first.is("select"):
		_, value := ts[1:].split("from")[0].cutAlias()
		return u.expression(value)
	case first.is("(") && ts.closing(0) == len(ts)-1:
		return u.expression(ts[1 : len(ts)-1])
	case first.is("case") && ts[len(ts)-1].is("end") && len(ts.split("case")) == 2:
		var values []tokens
		for _, branch := range ts[:len(ts)-1].split("then", "else")[1:] {
			values = append(values, branch.split("when")[0])
		}
		return u.commonTo(values)
	case first.class == word && ts.at(1).is("("):
		return u.call(ts)
	}
	return exhibit.Number
}

// keepers are the functions, beside the statistics, whose value has the unit of their first argument.
var keepers = []string{
	"avg", "total", "abs", "round", "ceil", "ceiling", "floor", "trunc", "nullif", "cast", "percentile",
	"lag", "lead", "first_value", "last_value", "nth_value",
}

func (u units) call(ts tokens) exhibit.Unit {
	end := ts.closing(1)
	after := ts[min(end+1, len(ts)):]
	if len(after) > 0 && (!after[0].is("over", "filter") || len(after.split("*", "/", "%", "<", ">", "=", "|")) > 1) {
		return exhibit.Number
	}
	name, arguments := ts[0].text, ts[2:end].split(",")
	_, err := sheet.StatisticNamed(name)
	switch {
	case ts[0].is("min", "max", "coalesce", "ifnull"):
		return u.commonTo(arguments)
	case ts[0].is("iif"):
		return u.commonTo(arguments[1:])
	case err == nil && name != "count" || slices.Contains(keepers, name):
		return u.expression(arguments[0].split("as")[0])
	}
	return exhibit.Number
}
