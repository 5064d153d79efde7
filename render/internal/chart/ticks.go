package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
)

// A ruler says how much room an axis has for its ticks.
type ruler struct {
	length   vg.Length
	vertical bool
}

// fits reports whether the labels keep a comfortable distance.
func (r ruler) fits(ticks []plot.Tick) bool {
	for i := 1; i < len(ticks); i++ {
		need := vg.Length(24)
		if !r.vertical {
			need = max(r.length/11, (width(ticks[i-1].Label)+width(ticks[i].Label))/2+10)
		}
		if vg.Length(ticks[i].Value-ticks[i-1].Value)*r.length < need || ticks[i].Label == ticks[i-1].Label {
			return false
		}
	}
	return true
}

// ticks returns the densest round ticks that fit, placed from 0 to 1. Ticks at
// the preferred values, which are sorted, are taken if they fit.
func (s *scale) ticks(r ruler, preferred []float64) []plot.Tick {
	if !s.seen {
		return nil
	}
	if ticks := s.label(preferred, 0); len(ticks) > 0 && r.fits(ticks) {
		return ticks
	}
	if s.Log {
		if ticks := s.logTicks(r); len(ticks) > 2 || len(ticks) == 2 && s.high/s.low > 8 {
			return ticks
		}
	}
	return s.linearTicks(r)
}

// label makes ticks of the values in range. They are written in the unit that
// suits size or, if that is 0, each in its own.
func (s *scale) label(values []float64, size float64) (ticks []plot.Tick) {
	for _, v := range values {
		if v >= s.low && v <= s.high {
			ticks = append(ticks, plot.Tick{Value: s.at(v), Label: tickText(v, s.Unit, size)})
		}
	}
	return ticks
}

func (s *scale) logTicks(r ruler) []plot.Tick {
	base, series := 10.0, [][]float64{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}}
	if s.Unit == exhibit.Bytes && s.low >= 0.5 {
		base, series = 2, nil
	}
	first := int(math.Floor(math.Log(s.low) / math.Log(base)))
	last := int(math.Ceil(math.Log(s.high) / math.Log(base)))
	try := func(stride int, multiples []float64) []plot.Tick {
		var values []float64
		for e := first; e <= last; e++ {
			for _, m := range multiples {
				if e%stride == 0 {
					values = append(values, m*math.Pow(base, float64(e)))
				}
			}
		}
		return s.label(values, 0)
	}
	for _, multiples := range series {
		if last-first > 4 {
			break
		}
		if ticks := try(1, multiples); r.fits(ticks) {
			return ticks
		}
	}
	for stride := 1 + (last-first)/12; ; stride++ {
		if ticks := try(stride, []float64{1}); r.fits(ticks) {
			return ticks
		}
	}
}

func (s *scale) linearTicks(r ruler) []plot.Tick {
	size := max(math.Abs(s.low), math.Abs(s.high))
	multiple, _ := unitFor(size, s.Unit)
	whole := !s.fractions && s.Unit == exhibit.Number && s.high-s.low >= 1
	var crowded []plot.Tick
	for e := int(math.Floor(math.Log10((s.high - s.low) / multiple / 12))); ; e++ {
		for _, m := range []float64{1, 2, 5} {
			step := m * math.Pow10(e) * multiple
			if whole && step < 1 {
				continue
			}
			var values []float64
			for i := math.Ceil(s.low / step); i*step <= s.high && len(values) < 200; i++ {
				values = append(values, i*step)
			}
			ticks := s.label(values, size)
			if len(ticks) == 0 {
				return crowded[:min(1, len(crowded))]
			}
			if len(ticks) <= 8 && r.fits(ticks) {
				return ticks
			}
			crowded = ticks
		}
	}
}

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

// tickText writes a round value with the digits it needs, and none of those
// that binary arithmetic adds.
func tickText(v float64, u exhibit.Unit, size float64) string {
	if v == 0 {
		return "0"
	}
	if size == 0 {
		size = math.Abs(v)
	}
	multiple, suffix := unitFor(size, u)
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v/multiple, 'e', 12, 64), 64)
	switch size := math.Abs(v); {
	case size >= 1e9 || size < 1e-4:
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return digits + "e" + strconv.Itoa(power) + suffix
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
	case u == exhibit.Nanoseconds:
		return unit.Time(v)
	case u == exhibit.Bytes && math.Abs(v) < 1e15:
		return unit.Size(v)
	case u == exhibit.Share:
		return unit.Percent(v)
	case u == exhibit.Ratio:
		return hundredths(v) + "×"
	}
	return unit.Number(v)
}

// hundredths keeps trailing zeros near 1, so that ratios and ranks line up.
func hundredths(v float64) string {
	if v >= 0.1 && v < 10 {
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
	return unit.Number(v)
}
