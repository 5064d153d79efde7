package sheet

import (
	"slices"
	"strings"
)

// versions notices that a column which reads as numbers may hold versions, among which 1.20 is not 1.2.
type versions struct {
	unlike  bool // some cell is no version
	zeroed  bool // some cell is another version as a number, as 1.20 is. 9.0 is not
	spelt   map[string]string
	twin    sighting // a cell that is the same number as twinned, and another version
	twinned string
}

// see takes a cell as it is written.
func (v *versions) see(cell string, line int) {
	if v.unlike {
		return
	}
	// A year may stand first, as in 2024.10. Most measurements are ruled out by their first cells.
	major, minor, point := strings.Cut(cell, ".")
	if v.unlike = len(major) > 4 || len(minor) > 2 || !digits(major) || point && !digits(minor); v.unlike {
		v.spelt = nil
		return
	}
	v.zeroed = v.zeroed || len(minor) == 2 && minor[0] != '0' && minor[1] == '0'
	short := strings.TrimRight(minor, "0")
	if len(short) != 1 || len(major) > 2 || v.twinned != "" {
		return
	}
	number := cell[:len(major)+2]
	switch earlier, known := v.spelt[number]; {
	case v.spelt == nil:
		v.spelt = map[string]string{}
		fallthrough
	case !known:
		v.spelt[strings.Clone(number)] = strings.Clone(cell)
	case earlier != cell:
		v.twin, v.twinned = sighting{strings.Clone(cell), line}, earlier
	}
}

// named reports that the column's name says what it holds, and that a number would spell a cell otherwise.
func (v *versions) named(name string) bool {
	words := strings.Split(Fold(name), "_")
	return v.zeroed && !v.unlike && slices.Contains([]string{"version", "ver", "release"}, words[len(words)-1])
}

// doubt returns the error of a column that spells one number in two ways, or nil. ifNumbers is the advice for that case.
func (v *versions) doubt(name, ifNumbers string) error {
	if v.unlike || v.twinned == "" {
		return nil
	}
	return Errorf(v.twin.line, "the column %.60q has both %s and %s; if they differ, as versions do, write text = [%.60[1]q], and if they are one number, %[4]s",
		name, v.twinned, v.twin.cell, ifNumbers)
}
