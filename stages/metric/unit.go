package metric

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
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
	PerSecond   = Unit{parseRate, formatRate, exhibit.Number}
	Share       = Unit{parseShare, unit.Percent, exhibit.Share}
)

// unitNamed returns the unit that a declared metric is shown in, and what its
// readings are multiplied by to be in that. A share is read as 0.9, not as 90.
func unitNamed(name string) (Unit, float64) {
	if name == "%" {
		return Unit{ParsePercent, unit.Percent, exhibit.Share}, 0
	}
	// A bit is no byte, and "m" may be a metre.
	if n, err := unit.ParseBytes("1" + name); err == nil && (strings.HasSuffix(name, "B") || name == "bytes") {
		return Bytes, float64(n)
	}
	if d, err := unit.ParseDuration("1" + name); err == nil && name != "m" && strings.IndexFunc(name, unicode.IsDigit) < 0 {
		return Nanoseconds, float64(d)
	}
	return plain(name), 0
}

// plain returns the unit of numbers that may be followed by a word.
func plain(name string) Unit {
	return Unit{
		Parse: func(text string) (float64, error) {
			x, err := parseNumber(strings.TrimSuffix(text, name))
			if err != nil && name != "" {
				return 0, fmt.Errorf("%.40q is not in this metric's unit; write a number of %s", text, name)
			}
			return x, err
		},
		Format: func(x float64) string { return strings.TrimSpace(unit.Number(x) + " " + name) },
	}
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || result.Finite(x) == nil {
		return 0, fmt.Errorf("%.40q is no plain number, and this metric has no unit", text)
	}
	return x, nil
}

// formatRate gives three significant digits, as a time has.
func formatRate(x float64) string { return unit.Number(unit.Significant(x, 3)) + "/s" }

func parseRate(text string) (float64, error) {
	x, err := parseNumber(strings.TrimSuffix(text, "/s"))
	if err != nil {
		return 0, fmt.Errorf("%.40q is no rate; write operations a second, like 5000 or 5000/s", text)
	}
	return x, nil
}

// ParsePercent reads a share that is written as 0.9 or as 90%.
func ParsePercent(text string) (float64, error) {
	digits := text
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		digits = strings.TrimSpace(percent) + "e-2"
	}
	share, err := parseNumber(digits)
	if err != nil {
		return 0, fmt.Errorf("%.40q is no share; write 0.9 or 90%%", text)
	}
	return share, nil
}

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
	share, err := ParsePercent(text)
	if err != nil || !(0 <= share && share <= 1) {
		return 0, fmt.Errorf("%.40q is no quality from 0 to 1; write 0.9 or 90%%", text)
	}
	return share, nil
}
