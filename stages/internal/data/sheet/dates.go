package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc/date"
	"github.com/assay/assay/stages/result"
)

// A sighting is a cell and its line.
type sighting struct {
	cell string
	line int
}

// A dateColumn finds out whether a column holds dates, and in which order. 03/04/2024
// could have either, so it is read by what the others show.
type dateColumn struct {
	count   int                        // of cells that name a day in some order
	refuted [len(date.Orders)]sighting // the first cell that each order cannot read
	doubts  [len(date.Orders)]sighting // the first that it and the next order read apart
	order   date.Order                 // given, or found by settle
}

// see reports whether a cell is a date.
func (d *dateColumn) see(cell string, line int) bool {
	w, ok := date.Parse(cell)
	if !ok {
		return false
	}
	if w.Settled() {
		if _, ok = w.In(""); ok {
			d.count++
		}
		return ok
	}
	var moments [len(date.Orders)]date.Moment
	for i, order := range date.Orders {
		moments[i], _ = w.In(order)
	}
	if moments == [len(date.Orders)]date.Moment{} {
		return false
	}
	for i, m := range moments {
		if m.Form == "" && d.refuted[i].cell == "" {
			d.refuted[i] = sighting{cell, line}
		}
		if m != moments[(i+1)%len(moments)] && d.doubts[i].cell == "" {
			d.doubts[i] = sighting{cell, line}
		}
	}
	d.count++
	return true
}

// settle finds the order. The advice ends a message about a doubt.
func (d *dateColumn) settle(column, advice string) error {
	if i := slices.Index(date.Orders[:], d.order); i >= 0 {
		if at := d.refuted[i]; at.cell != "" {
			return Errorf(at.line, "%q in the column %.60q is no date in the order %q", at.cell, column, d.order)
		}
		return nil
	}
	for i, order := range date.Orders {
		if d.refuted[i].cell != "" {
			continue
		}
		d.order = cmp.Or(d.order, order)
		if next, at := (i+1)%len(date.Orders), d.doubts[i]; d.refuted[next].cell == "" && at.cell != "" {
			w, _ := date.Parse(at.cell)
			one, _ := w.In(order)
			another, _ := w.In(date.Orders[next])
			return Errorf(at.line, "%q could be %s or %s, and no date in the column %.60q shows the order of day and month; %s",
				at.cell, one.Time.Format("2 January 2006"), another.Time.Format("2 January 2006"), column, advice)
		}
	}
	if d.order == "" {
		monthFirst, dayFirst := d.refuted[0], d.refuted[1]
		return Errorf(max(monthFirst.line, dayFirst.line), "the column %.60q has both %q and %q, which differ in the order of day and month; spell them all alike",
			column, dayFirst.cell, monthFirst.cell)
	}
	return nil
}

// A Calendar reads the cells of one column of dates.
type Calendar func(cell string) (date.Moment, bool)

func calendarOf(order date.Order) Calendar {
	return func(cell string) (date.Moment, bool) {
		if w, ok := date.Parse(cell); ok {
			return w.In(order)
		}
		return date.Moment{}, false
	}
}

// writeISO is the advice for rows that no data stage has read.
const writeISO = "write dates as YYYY-MM-DD, or read them with a data stage, which has the key dates"

// readings returns a calendar for each way in which a column can be read, or nil unless it holds
// dates and nothing else. With several, or with dates that no order suits, doubt says why.
func readings(rows result.Rows, column int) (calendars []Calendar, doubt error) {
	d := new(dateColumn)
	for _, row := range rows.Cells {
		if cell := row[column]; !Missing(cell) && !d.see(cell, 0) {
			return nil, nil
		}
	}
	if d.count == 0 {
		return nil, nil
	}
	if doubt = d.settle(rows.Columns[column], writeISO); doubt == nil {
		return []Calendar{calendarOf(d.order)}, nil
	}
	for i, order := range date.Orders {
		if d.refuted[i].cell == "" {
			calendars = append(calendars, calendarOf(order))
		}
	}
	return calendars, doubt
}

// Dates returns the calendar of a column, or nil unless it holds dates and nothing else.
func Dates(rows result.Rows, column int) (Calendar, error) {
	calendars, doubt := readings(rows, column)
	if doubt != nil {
		return calendarOf(""), doubt
	}
	if calendars == nil {
		return nil, nil
	}
	return calendars[0], nil
}

// Chronology is Dates for sorting, to which a doubt matters only if the readings sort differently.
func Chronology(rows result.Rows, column int) (Calendar, error) {
	calendars, doubt := readings(rows, column)
	if calendars == nil {
		return nil, doubt
	}
	if doubt == nil {
		return calendars[0], nil
	}
	cells := map[string]bool{}
	for _, row := range rows.Cells {
		cells[row[column]] = true
	}
	sorted := slices.SortedFunc(maps.Keys(cells), calendars[0].compare)
	for _, other := range calendars[1:] {
		if !slices.IsSortedFunc(sorted, other.compare) {
			return nil, doubt
		}
	}
	return calendars[0], nil
}

func (read Calendar) compare(a, b string) int {
	x, _ := read(a)
	y, _ := read(b)
	return x.Time.Compare(y.Time)
}

// OneDate reads a date that has no others beside it to show its order.
func OneDate(text string) (date.Moment, error) {
	read, doubt := Dates(result.Rows{Columns: []string{""}, Cells: [][]string{{text}}}, 0)
	if read == nil || doubt != nil {
		return date.Moment{}, fmt.Errorf("%.60q does not name one day; write YYYY-MM-DD", text)
	}
	moment, _ := read(text) // it has been seen
	return moment, nil
}
