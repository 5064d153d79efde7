package sheet

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
)

// A measure is a unit that stands in a cell, as monitoring tools export them: 118 ms, 1.7 s, 3 GiB.
type measure struct {
	base     exhibit.Unit // nanoseconds or bytes; "" if there is none
	multiple float64      // of base
}

// measureNamed knows no word that could mean something else, such as m (minutes, metres or millions) or Mb.
func measureNamed(word string) measure {
	if slices.Contains([]string{"B", "kB", "KB", "KiB", "MB", "MiB", "GB", "GiB", "TB", "TiB"}, word) {
		size, _ := unit.ParseBytes("1" + word) // it knows them all
		return measure{exhibit.Bytes, float64(size)}
	}
	if word == "s" || len(word) > 1 {
		if d, err := unit.ParseDuration("1" + word); err == nil {
			return measure{exhibit.Nanoseconds, float64(d)}
		}
	}
	return measure{}
}

// cutMeasure takes the unit off a cell that has one.
func cutMeasure(cell string) (number string, m measure) {
	if isDigit(cell[len(cell)-1]) || !isDigit(cell[0]) && cell[0] != '-' {
		return cell, measure{}
	}
	number = strings.TrimRightFunc(cell, unicode.IsLetter)
	if m = measureNamed(cell[len(number):]); m.base == "" {
		return cell, m
	}
	return strings.TrimSpace(number), m
}

// measured returns the name of a column whose cells have units, and the unit to which they are converted.
// The name always tells the unit, so that nobody takes 118 ms for 118: p99 becomes p99_ns, while p99_ms stays.
func measured(name string, base exhibit.Unit) (renamed string, to measure) {
	folded := Fold(name)
	last := folded[strings.LastIndex(folded, "_")+1:]
	if last == string(base) {
		return name, measure{base, 1}
	}
	// In a name, min is the least, and day or hour a span of time.
	times, sizes := []string{"us", "µs", "ms", "s", "sec", "seconds", "minutes", "hours", "days"}, []string{"kb", "kib", "mb", "mib", "gb", "gib", "tb", "tib"}
	switch {
	case base == exhibit.Nanoseconds && slices.Contains(times, last):
		return name, measureNamed(last)
	case base == exhibit.Bytes && slices.Contains(sizes, last):
		return name, measureNamed(strings.ToUpper(last[:1]) + "B")
	}
	return name + "_" + string(base), measure{base, 1}
}

// scaled multiplies a number, without the digits that binary arithmetic adds.
func scaled(number string, by float64) string {
	x, _ := Number(number) // it has been seen
	return strconv.FormatFloat(unit.Significant(x*by, 15), 'f', -1, 64)
}
