package doc

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc/date"
)

// parseDate returns a date as YYYY-MM-DD. It reads any common spelling with a
// four-digit year, and refuses one that names two different days.
func parseDate(s string) (string, error) {
	day := strings.TrimSpace(s)
	if t, err := time.Parse("20060102", day); err == nil {
		return t.Format(time.DateOnly), nil
	}
	if n := len(time.DateOnly); len(day) > n && day[4] == '-' && strings.Contains(day[n:], ":") { // the day is that of its own zone
		day = day[:n]
	}
	var readings []string
	written, ok := date.Parse(day)
	for _, order := range date.Orders {
		if m, names := written.In(order); ok && names && m.Form == date.Day && strings.Contains(day, m.Time.Format("2006")) {
			readings = append(readings, m.String())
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
