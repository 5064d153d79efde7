package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/date"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// A condition is one test of a cell, such as "time_ns < 2ms".
type condition struct {
	column, operator, value string
	pattern                 *regexp.Regexp // for ~ and !~
}

// CheckCondition reports what is wrong with a condition, whatever the rows.
func CheckCondition(text string) error {
	_, err := parseCondition(text)
	return err
}

func parseCondition(text string) (condition, error) {
	at := strings.IndexAny(text, "<>=!~")
	for _, operator := range []string{"<=", ">=", "==", "!=", "!~", "<", ">", "=", "~"} {
		if at < 1 || !strings.HasPrefix(text[at:], operator) {
			continue
		}
		c := condition{column: unquote(text[:at]), operator: operator, value: unquote(text[at+len(operator):])}
		var err error
		if strings.HasSuffix(operator, "~") {
			c.pattern, err = regexp.Compile(c.value)
		}
		return c, err
	}
	return condition{}, fmt.Errorf(`%.60q is no condition; write a column, one of == != < <= > >= ~ !~ and a value, such as "size >= 1000"`, text)
}

func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) > 1 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}

// Filter returns the rows that meet every condition.
func Filter(rows result.Rows, conditions []string) (result.Rows, error) {
	for _, text := range conditions {
		c, err := parseCondition(text)
		if err != nil {
			return rows, err
		}
		column, err := Column(rows.Columns, c.column)
		if err != nil {
			return rows, err
		}
		holds, err := c.test(rows, column)
		if err != nil {
			return rows, err
		}
		rows.Cells = slices.DeleteFunc(slices.Clone(rows.Cells), func(row []string) bool { return !holds(row[column]) })
	}
	return rows, nil
}

func (c condition) test(rows result.Rows, column int) (func(cell string) bool, error) {
	if c.pattern != nil {
		return func(cell string) bool { return c.pattern.MatchString(cell) == (c.operator == "~") }, nil
	}
	if holds, err := c.testDates(rows, column); holds != nil || err != nil {
		return holds, err
	}
	u, _ := UnitOf(rows.Units, rows.Columns[column])
	bound, isBound := Quantity(c.value, u)
	values, err := Values(rows, column)
	numbers := err == nil && len(values) > 0
	if numbers && !isBound && c.value != "" {
		return nil, fmt.Errorf("the column %q holds numbers, and %.60q is not one; a unit such as ms or MB suits a column that ends in _ns or _bytes", rows.Columns[column], c.value)
	}
	ordered := c.ordered()
	return func(cell string) bool {
		sign := strings.Compare(cell, c.value)
		x, ok := Number(cell)
		switch {
		case ok && isBound && (numbers || ordered):
			sign = cmp.Compare(x, bound)
		case ordered && (cell == "" || isBound):
			return false
		}
		return c.accepts(sign)
	}, nil
}

// accepts is given the sign of a cell's comparison with the value.
func (c condition) accepts(sign int) bool {
	if c.operator == "!=" {
		return sign != 0
	}
	return strings.Contains(c.operator, "<=>"[sign+1:sign+2])
}

// testDates returns nil unless both the column and the value are dates. The value is read in the
// column's order. A doubt about that is an error only if the readings keep different rows.
func (c condition) testDates(rows result.Rows, column int) (func(cell string) bool, error) {
	if _, ok := date.Parse(c.value); !ok {
		return nil, nil
	}
	if calendars, doubt := readings(rows, column); calendars == nil && (doubt == nil || !c.ordered()) {
		return nil, nil
	}
	cells := [][]string{{c.value}}
	for _, row := range rows.Cells {
		cells = append(cells, row[column:column+1])
	}
	calendars, doubt := readings(result.Rows{Columns: rows.Columns[column:], Cells: cells}, 0)
	if calendars == nil {
		_, err := OneDate(c.value)
		return nil, cmp.Or(doubt, err)
	}
	holds := c.testWith(calendars[0])
	for _, other := range calendars[1:] {
		holdsToo := c.testWith(other)
		if slices.ContainsFunc(rows.Cells, func(row []string) bool { return holds(row[column]) != holdsToo(row[column]) }) {
			return nil, doubt
		}
	}
	return holds, nil
}

// testWith takes a day or a month for all its instants, so "at <= 2024-03-05" keeps the noon of that day.
func (c condition) testWith(read Calendar) func(cell string) bool {
	bound, _ := read(c.value) // it has been seen
	text := bound.String()
	return func(cell string) bool {
		moment, ok := read(cell)
		if !ok {
			return c.operator == "!="
		}
		moment.Form = bound.Form
		return c.accepts(strings.Compare(moment.String(), text))
	}
}

func (c condition) ordered() bool { return strings.ContainsAny(c.operator, "<>") }

// Tested returns the columns that conditions name, once CheckCondition has passed them.
func Tested(conditions []string) (names []string) {
	for _, text := range conditions {
		c, _ := parseCondition(text)
		names = append(names, c.column)
	}
	return names
}

// Quantity reads a number, with a unit if its column has one.
func Quantity(text string, u exhibit.Unit) (float64, bool) {
	if x, ok := Number(strings.ReplaceAll(text, "_", "")); ok {
		return x, true
	}
	switch u {
	case exhibit.Nanoseconds:
		d, err := unit.ParseDuration(text)
		return float64(d), err == nil
	case exhibit.Bytes:
		b, err := unit.ParseBytes(text)
		return float64(b), err == nil
	}
	return 0, false
}
