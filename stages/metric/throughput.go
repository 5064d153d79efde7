package metric

import (
	"slices"
	"strings"
	"unicode"
)

// work lists what is done, and so is better the more of it a second holds.
var work = strings.Fields(`b kb mb gb tb kib mib gib tib byte bytes bit bits kbit mbit gbit
	op ops operations item items elements req reqs requests queries rows records msg msgs messages`)

// IsThroughput reports whether a figure's name or unit, such as "MB/s" or "items_per_second",
// shows that higher is better. Of another rate, such as "misses/s", the name does not tell.
func IsThroughput(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 3 && words[1] == "per" {
		words = []string{words[0], words[2]}
	}
	return len(words) == 2 && slices.Contains(work, words[0]) && slices.Contains([]string{"s", "sec", "second"}, words[1])
}
