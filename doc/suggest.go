package doc

import (
	"fmt"
	"strings"
)

// maxChoices is how many names a hint lists.
const maxChoices = 40

// Suggest returns a hint for a word that is not among the known ones:
// `did you mean "x"?` if one is close, else `write one of a, b, c`.
func Suggest(word string, known []string) string {
	if best := closest(word, known); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return choices(known)
}

func choices(known []string) string {
	switch {
	case len(known) == 0:
		return "there is none to choose from"
	case len(known) > maxChoices:
		return fmt.Sprintf("write one of %s and %d more", strings.Join(known[:maxChoices], ", "), len(known)-maxChoices)
	}
	return "write one of " + strings.Join(known, ", ")
}

// closest returns the first of the known words that are fewest slips away
// from word, or "" if none is within a slip for every three letters.
func closest(word string, known []string) string {
	word = strings.ToLower(word)
	best, limit := "", min(3, len(word)/3)
	for _, k := range known {
		if d := slips(word, strings.ToLower(k), limit); d <= limit {
			best, limit = k, d-1
		}
	}
	return best
}

// slips counts the bytes to insert, drop, change or swap to turn a into b. It
// gives up with limit+1, so its time is linear for a small limit.
func slips(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return min(len(a)+len(b), limit+1)
	}
	if limit <= 0 || max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	rest := min(slips(a[1:], b, limit-1), slips(a, b[1:], limit-1), slips(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, slips(a[2:], b[2:], limit-1))
	}
	return rest + 1
}
