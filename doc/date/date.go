// Package date reads dates and times as people write them, and spells them in one
// way, which sorts as text and which SQLite's date functions read.
//
// The package is Assay's own; its API may change in any release.
package date

import (
	"strings"
	"time"
)

// An Order says where the day, month and year stand in a date of three short numbers.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Orders lists them all.
var Orders = [...]Order{DayFirst, MonthFirst, YearFirst}

// A Form says which parts a Moment has. It is its layout for package time.
type Form string

// The forms.
const (
	Month   Form = "2006-01"
	Day     Form = time.DateOnly
	Instant Form = "2006-01-02 15:04:05.999999999"
	Minute  Form = "15:04"
	Second  Form = "15:04:05.999999999"
)

// A Moment is a month, a day, an instant or a time of day. Its Time is in UTC if a
// zone was written, and otherwise as written. A time of day lies on 1 January 1970.
type Moment struct {
	Time time.Time
	Form Form
}

func (m Moment) String() string { return m.Time.Format(string(m.Form)) }

// Seconds counts from the start of 1970.
func (m Moment) Seconds() float64 { return float64(m.Time.Unix()) + float64(m.Time.Nanosecond())/1e9 }

// TimeOfDay reports that the moment has no date.
func (m Moment) TimeOfDay() bool { return m.Form == Minute || m.Form == Second }

// Written is a text that has the shape of a date. It may name a day in several orders, or in none.
type Written struct {
	numbers [3]field
	order   Order // "" unless the spelling settles it
	form    Form
	clock   time.Duration // since midnight, less the zone's offset
	dotted  bool
}

// A field is a number of a date. A month's name has no digits.
type field struct{ value, digits int }

// longest is above the length of any date.
const longest = 64

// Parse reads a text's shape.
func Parse(text string) (w Written, ok bool) {
	if len(text) < len("9:00") || len(text) > longest {
		return w, false
	}
	day, clock := cutClock(text)
	if clock == "" {
		w.form = Day
		return w, w.readDay(day)
	}
	c, ok := readClock(clock)
	if !ok {
		return w, false
	}
	w.clock, w.form = c.since, Instant
	if day == "" {
		w.numbers, w.order, w.form = [3]field{{1970, 4}, {1, 1}, {1, 1}}, YearFirst, c.form
		return w, c.year == "" && !c.zoned
	}
	if c.year != "" {
		day += " " + c.year
	}
	return w, w.readDay(day) && w.form == Instant
}

// Settled reports that the order plays no part in reading it.
func (w Written) Settled() bool { return w.order != "" }

// In returns the moment that it names in an order, if there is one.
func (w Written) In(order Order) (Moment, bool) {
	if w.Settled() {
		order = w.order
	}
	d, m, y := w.numbers[0], w.numbers[1], w.numbers[2]
	switch order {
	case MonthFirst:
		d, m = m, d
	case YearFirst:
		d, y = y, d
		if !w.Settled() && (w.dotted || m.digits != 2 || d.digits != 2) {
			return Moment{}, false
		}
	case DayFirst:
	}
	switch {
	case y.digits == 2 && y.value < 69: // as POSIX has it
		y.value += 2000
	case y.digits == 2:
		y.value += 1900
	case y.digits != 4 || y.value < 1000:
		return Moment{}, false
	}
	t := time.Date(y.value, time.Month(m.value), d.value, 0, 0, 0, 0, time.UTC)
	if m.value < 1 || m.value > 12 || d.digits > 2 || m.digits > 2 || t.Day() != d.value {
		return Moment{}, false
	}
	return Moment{t.Add(w.clock), w.form}, true
}

func (w *Written) readDay(text string) bool {
	n, month := 0, -1
	for rest := text; rest != ""; {
		var f field
		var word string
		if f, rest = cutNumber(rest); f.digits == 0 {
			word, rest = cutWord(rest)
			f.value = monthNamed(word)
		}
		switch {
		case f.digits > 0 || f.value > 0:
			if n == len(w.numbers) || f.digits == 0 && month >= 0 {
				return false
			}
			if f.digits == 0 {
				month = n
			}
			w.numbers[n] = f
			n++
		case word != "":
			if !isFiller(word) {
				return false
			}
		case strings.IndexByte(" -/.,", rest[0]) < 0:
			return false
		default:
			rest = rest[1:]
		}
	}
	if n == 2 {
		return w.readMonth(text, month)
	}
	return n == 3 && w.findOrder(text, month)
}

// readMonth takes 2024-03 and March 2024.
func (w *Written) readMonth(text string, month int) bool {
	if month == 0 {
		w.numbers[0], w.numbers[1] = w.numbers[1], w.numbers[0]
	}
	w.numbers[2], w.order, w.form = field{1, 1}, YearFirst, Month
	return w.numbers[0].digits == 4 && (month >= 0 || len(text) == len(Month) && text[4] == '-')
}

func (w *Written) findOrder(text string, month int) bool {
	first, last := w.numbers[0].digits, w.numbers[2].digits
	w.dotted = strings.Contains(text, ".")
	switch {
	case first == 4:
		w.order = YearFirst
		return month == 1 || month < 0
	case month == 0:
		w.order = MonthFirst
	case month == 1:
		w.order = DayFirst
	case last == 2 && !strings.Contains(text, "/"): // 1.2.10 is a version
		return first == 2 && w.numbers[1].digits == 2
	}
	return last == 2 || last == 4
}

func cutNumber(text string) (f field, rest string) {
	const most = 9
	for f.digits < min(len(text), most) && isDigit(text[f.digits]) {
		f.value = 10*f.value + int(text[f.digits]-'0')
		f.digits++
	}
	return f, text[f.digits:]
}

func cutWord(text string) (word, rest string) {
	n := 0
	for n < len(text) && 'a' <= text[n]|0x20 && text[n]|0x20 <= 'z' {
		n++
	}
	return text[:n], text[n:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// shortens reports that a word is a name, or its first three letters or more.
func shortens(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December && word != ""; m++ {
		if shortens(word, m.String()) {
			return int(m)
		}
	}
	return 0
}

func isFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if shortens(word, day.String()) {
			return true
		}
	}
	switch strings.ToLower(word) {
	case "st", "nd", "rd", "th", "of", "at":
		return true
	}
	return false
}
