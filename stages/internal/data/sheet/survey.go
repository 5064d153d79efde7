package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A scan calls a function with every row and its line. It can be made again and again.
type scan func(visit func(row []string, line int) error) error

// A column finds its type from all its cells, and then respells them.
type column struct {
	// clean says that a stage made the cells, so numbers have one spelling, and no word is a missing value.
	clean bool
	// asText says that the cells are to stay as they are.
	asText bool
	// decimals says that the author has named the decimal mark, so that 1.2 and 1.20 are one number.
	decimals bool

	numbers  numberColumn
	dates    dateColumn
	versions versions

	filled, numeric, booleans int
	sign                      string   // the currency or % beside its numbers
	padded                    bool     // 007 is a code, and no number, though 07 is an hour
	long, fractions           bool     // some number is beyond a float64's whole numbers; some is no int64
	noNumber, noDate          sighting // the first such cells

	measure measure  // of a cell with a unit and, once settled, of its numbers
	bare    sighting // the first number but 0 without one

	foreign, fraction sighting // the first number with another sign; the first without any that may be a share of 1
	foreigners        int

	found Type
}

// A column is text for certain once so many cells have shown it.
const enoughText = 1000

func (c *column) missing(cell string) bool { return cell == "" || !c.clean && Missing(cell) }

func (c *column) see(cell string, line int) {
	if c.asText || c.missing(cell) {
		return
	}
	c.filled++
	if c.filled > enoughText && c.numeric+c.dates.count+c.booleans == 0 {
		return
	}
	if c.seeNumber(cell, line) {
		c.numeric++
		c.versions.see(cell, line)
	} else {
		if c.noNumber.cell == "" {
			c.noNumber = sighting{cell, line}
		}
		if c.dates.see(cell, line) {
			return
		}
		if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
			c.booleans++
		}
	}
	if c.noDate.cell == "" {
		c.noDate = sighting{cell, line}
	}
}

func (c *column) seeNumber(cell string, line int) bool {
	if c.clean && !isNumber(cell) {
		return false
	}
	if !c.clean {
		written := cell
		number, m := cutMeasure(cell)
		if m.base != "" && (number == "" || c.measure.base != "" && m.base != c.measure.base) {
			return false
		}
		var sign string
		cell, sign = cutSign(number)
		if !c.numbers.see(cell, line) {
			return false
		}
		if sign != "" && c.sign != "" && sign != c.sign {
			c.foreign = cmp.Or(c.foreign, sighting{written, line})
			c.foreigners++
			return false
		}
		if sign == "" && c.fraction.cell == "" && isShare(cell) {
			c.fraction = sighting{written, line}
		}
		if m.base != "" {
			c.measure = m
		} else if c.bare.cell == "" && written != "0" {
			c.bare = sighting{written, line}
		}
		if sign != "" {
			c.sign = sign
		}
	}
	c.padded = c.padded || len(cell) > 2 && cell[0] == '0' && digits(cell)
	if len(cell) >= len("9007199254740992") {
		n, err := strconv.ParseInt(cell, 10, 64)
		c.long = c.long || err == nil && math.Abs(float64(n)) >= 1<<53
		c.padded = c.padded || err != nil && digits(cell) // nor is what no integer holds
	}
	c.fractions = c.fractions || !digits(strings.TrimPrefix(cell, "-"))
	return true
}

// isShare reports a number between 0 and 1, as a spreadsheet saves a percentage that has lost its format.
func isShare(cell string) bool {
	return len(cell) > 2 && cell[0] == '0' && (cell[1] == '.' || cell[1] == ',') && strings.Trim(cell[2:], "0") != ""
}

// cutSign takes a currency or a percent sign off a number, as a spreadsheet saves it.
func cutSign(cell string) (number, sign string) {
	if isDigit(cell[0]) && isDigit(cell[len(cell)-1]) {
		return cell, ""
	}
	for _, sign := range []string{"$", "€", "£", "¥", "₹", "%"} {
		if before, after, found := strings.Cut(cell, sign); found && (after == "" || before == "" || before == "-") {
			return strings.TrimSpace(before) + strings.TrimSpace(after), sign
		}
	}
	return cell, ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// settle finds the type. shown is the decimal mark that other columns have shown, or 0.
func (c *column) settle(name string, shown byte) error {
	c.found = Text
	// Where most cells have one type, the others are taken for slips. SQL would count
	// such a cell as 0, or sort the whole column as text.
	nearly := func(count int) bool { return !c.clean && 2*count > c.filled }
	const stray = "%.60q is not a %s, as the rest of the column %.60q is; correct or empty the cell, or write text = [%.60[3]q]"
	switch {
	case c.filled == 0 || c.padded, !c.decimals && c.versions.named(name):
	case c.numeric == c.filled:
		c.found = Numeric
		if c.long && !c.fractions {
			c.found = Integer
		}
		return cmp.Or(c.doubt(name), c.numbers.settle(shown))
	case c.numeric+c.foreigners == c.filled:
		return Errorf(c.foreign.line, "%.60q is not in %s, as others in the column %.60q are; convert it, or write text = [%.60[3]q]", c.foreign.cell, c.sign, name)
	case c.dates.count == c.filled:
		c.found = Date
		if c.clean {
			return c.dates.settle(name, writeISO)
		}
		return c.dates.settle(name, `write dates = "dmy", "mdy" or "ymd" in the stage`)
	case c.booleans == c.filled:
		c.found = Boolean
	case nearly(c.numeric):
		return Errorf(c.noNumber.line, stray, c.noNumber.cell, "number", name)
	case nearly(c.dates.count):
		return Errorf(c.noDate.line, stray, c.noDate.cell, "date", name)
	}
	return nil
}

// doubt returns the error of a column of numbers whose cells could mean two things, or nil.
func (c *column) doubt(name string) error {
	switch {
	case c.sign == "%" && c.fraction.cell != "":
		return Errorf(c.fraction.line, "%.60q has no %%, as others in the column %.60q have, so it may be a share of 1; write it as a percentage", c.fraction.cell, name)
	case c.decimals:
		return nil
	case c.clean:
		return c.versions.doubt(name, "print them alike")
	}
	return c.versions.doubt(name, `decimal = "."`)
}

// settleMeasure gives a column whose cells have units the name that tells its own.
func (c *column) settleMeasure(names []string, index int) error {
	if c.found != Numeric && c.found != Integer || c.measure.base == "" {
		return nil
	}
	name := names[index]
	renamed, to := measured(name, c.measure.base)
	switch {
	case renamed == name:
	case c.bare.cell != "":
		return Errorf(c.bare.line, "%.60q has no unit, as others in the column %.60q have; add it, or write text = [%.60[2]q]", c.bare.cell, name)
	case slices.Contains(names, renamed):
		return Errorf(0, "the column %.60q, whose cells have units, and another would both be %.60s; rename one", name, renamed)
	}
	names[index], c.measure, c.found = renamed, to, Numeric
	return nil
}

func (c *column) respell(cell string) string {
	switch {
	case c.found == Text:
		return cell
	case c.missing(cell):
		return ""
	case c.found == Date:
		moment, _ := calendarOf(c.dates.order)(cell) // it has been seen
		return moment.String()
	case c.found == Boolean:
		return strings.ToLower(cell)
	case c.clean:
		return cell
	}
	cell, m := cutMeasure(cell)
	if m.base != "" {
		return scaled(c.numbers.respell(cell), m.multiple/c.measure.multiple)
	}
	cell, _ = cutSign(cell)
	return c.numbers.respell(cell)
}

// survey reads rows once to find their types, and returns a stream that reads them again, respelt.
func survey(names []string, rows scan, start func(index int) *column) (Stream, error) {
	s := Stream{Columns: slices.Clone(names)}
	columns := make([]*column, len(names))
	for i := range columns {
		columns[i] = start(i)
	}
	err := rows(func(row []string, line int) error {
		s.Count++
		if s.Count*len(row) > MaxCells {
			return tooLarge(line)
		}
		for i, c := range columns {
			c.see(row[i], line)
		}
		return nil
	})
	if err != nil {
		return s, err
	}
	var shown byte
	for _, c := range columns {
		if shown == 0 && c.numeric == c.filled {
			shown = c.numbers.mark
		}
	}
	for i, c := range columns {
		if err := c.settle(names[i], shown); err != nil {
			return s, err
		}
		if err := c.settleMeasure(s.Columns, i); err != nil {
			return s, err
		}
		s.Types = append(s.Types, c.found)
	}
	s.Each = func(visit func([]string) error) error {
		respelt := make([]string, len(columns))
		return rows(func(row []string, _ int) error {
			for i, c := range columns {
				respelt[i] = c.respell(row[i])
			}
			return visit(respelt)
		})
	}
	return s, nil
}
