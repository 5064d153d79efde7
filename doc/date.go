package doc

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// parseDate returns a date as YYYY-MM-DD. It reads any common spelling with a
// four-digit year, and refuses one that names two different days.
func parseDate(s string) (string, error) {
	var readings []string
	words := dateWords(s)
	for _, layout := range []string{
		"2006 1 2", "20060102", "2 1 2006", "1 2 2006",
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2006 January 2",
	} {
		if t, err := time.Parse(layout, words); err == nil {
			readings = append(readings, t.Format(time.DateOnly))
		}
	}
	switch readings = slices.Compact(readings); len(readings) {
	case 0:
		return "", fmt.Errorf("%.60q is not a date; write YYYY-MM-DD", s)
	case 1:
		return readings[0], nil
	}
	return "", fmt.Errorf("%q is ambiguous; write %s or %s", s, readings[0], readings[1])
}

// dateWords keeps a date's day, month and year, with one space between them.
func dateWords(s string) string {
	s = strings.ToLower(strings.TrimSpace(s))
	if n := len(time.DateOnly); len(s) > n && (s[n] == 't' || s[n] == ' ') && s[4] == '-' && strings.Contains(s[n:], ":") {
		s = s[:n]
	}
	var kept []string
	for _, word := range strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" -/.,", r) }) {
		number := strings.TrimRight(word, "stndrh")
		switch {
		case word == "of", isWeekday(word):
		case word == "sept":
			kept = append(kept, "sep")
		case number != "" && strings.Trim(number, "0123456789") == "":
			kept = append(kept, number)
		default:
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return true
		}
	}
	return false
}
