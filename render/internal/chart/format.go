package chart

import (
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
)

// unitFor returns the multiple of u in which a value of this size is written.
func unitFor(size float64, u exhibit.Unit) (multiple float64, suffix string) {
	step, suffixes := 1.0, []string{""}
	switch u {
	case exhibit.Nanoseconds:
		step, suffixes = 1000, []string{" ns", " µs", " ms", " s"}
	case exhibit.Bytes:
		step, suffixes = unit.KB, []string{"B", "KB", "MB", "GB", "TB"}
	case exhibit.Share:
		return 0.01, "%"
	case exhibit.Ratio:
		return 1, "×"
	default:
		if size >= 1e6 && size < 1e12 {
			step, suffixes = 1000, []string{"", "k", "M", "G"}
		}
	}
	for multiple = 1; len(suffixes) > 1 && size >= multiple*step*(1-1e-12); multiple *= step {
		suffixes = suffixes[1:]
	}
	return multiple, suffixes[0]
}

// round drops the digits that binary arithmetic adds to a round value.
func round(v float64) float64 { return unit.Significant(v, 13) }

func scientific(v float64) string {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return digits + "e" + strconv.Itoa(power)
}

// tickText writes a round value with just the digits that it needs.
func tickText(v float64, u exhibit.Unit, size float64) string {
	if v == 0 {
		return "0"
	}
	if u == exhibit.Tail {
		return percentile(v)
	}
	if u == exhibit.Factor {
		return unit.Number(max(v, 1/v)) + "×"
	}
	if size == 0 {
		size = math.Abs(v)
	}
	multiple, suffix := unitFor(size, u)
	v = round(v / multiple)
	switch size := math.Abs(v); {
	case size >= 1e9 || size < 1e-5:
		return scientific(v) + suffix
	case v == math.Trunc(v):
		return unit.Count(int64(v)) + suffix
	}
	return strconv.FormatFloat(v, 'f', -1, 64) + suffix
}

// Format writes a measured value in its unit, as tables do.
func Format(v float64, u exhibit.Unit) string {
	switch {
	case math.IsNaN(v):
		return "no value"
	case math.IsInf(v, 1):
		return "∞"
	case math.IsInf(v, -1):
		return "-∞"
	case isCalendar(u) && math.Abs(v) <= lastSecond:
		return momentText(v, u)
	case u == exhibit.Nanoseconds:
		return unit.Time(v)
	case u == exhibit.Bytes && math.Abs(v) < 1e15:
		return unit.Size(v)
	case u == exhibit.Tail:
		return percentile(v)
	case u == exhibit.Share:
		return unit.Percent(v)
	case u == exhibit.Factor:
		return hundredths(max(v, 1/v)) + "×"
	case u == exhibit.Ratio:
		return hundredths(v) + "×"
	}
	return unit.Number(v)
}

// exact is Format in the scale's unit, but keeps every digit of a whole number such as a size.
func (s *scale) exact(v float64) string {
	if s.Unit == exhibit.Number && v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return unit.Count(int64(v))
	}
	return Format(v, s.Unit)
}

func percentile(oneIn float64) string { return "p" + strconv.FormatFloat(100-100/oneIn, 'g', 4, 64) }

// hundredths keeps trailing zeros near 1, so that ratios and ranks line up.
func hundredths(v float64) string {
	if v >= 0.1 && v < 10 {
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
	return unit.Number(v)
}
