package metric

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
)

// A Unit reads and writes the figures of one dimension.
type Unit struct {
	Parse  func(string) (float64, error)
	Format func(float64) string
	Ticks  exhibit.Unit
}

// The units of the built-in metrics.
var (
	Nanoseconds = Unit{parseTime, unit.Time, exhibit.Nanoseconds}
	Memory      = Unit{parseMemory, unit.Memory, exhibit.Bytes}
	Bytes       = Unit{parseBytes, unit.Size, exhibit.Bytes} // known to the byte
	Share       = Unit{parseShare, unit.Percent, exhibit.Share}
)

// parseTime keeps fractions of a nanosecond, which batched calls resolve.
func parseTime(text string) (float64, error) {
	d, err := unit.ParseDuration(text)
	if digits, ok := strings.CutSuffix(strings.ToLower(text), "ns"); ok && err == nil {
		if ns, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); err == nil {
			return ns, nil
		}
	}
	return float64(d), err
}

func parseMemory(text string) (float64, error) {
	n, err := unit.ParseBytes(text)
	return float64(n), err
}

// parseBytes also takes a bare number, since its metric's name gives the unit.
func parseBytes(text string) (float64, error) {
	if n, err := unit.ParseBytes(text + "B"); err == nil {
		return float64(n), nil
	}
	return parseMemory(text)
}

func parseShare(text string) (float64, error) {
	digits := text
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		digits = strings.TrimSpace(percent) + "e-2"
	}
	share, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(0 <= share && share <= 1) {
		return 0, fmt.Errorf("%.40q is no quality from 0 to 1; write 0.9 or 90%%", text)
	}
	return share, nil
}
