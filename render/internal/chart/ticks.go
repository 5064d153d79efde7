package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

// maxTicks bounds the ticks of a linear axis.
const maxTicks = 8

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
	exponents := s.Log && s.Unit == exhibit.Number && (s.low < 1e-5 || s.high > 1e12)
	for _, v := range values {
		if v < s.low || v > s.high {
			continue
		}
		text := tickText(v, s.Unit, size)
		if exponents && v != 1 { // one notation along the whole axis
			text = scientific(round(v))
		}
		ticks = append(ticks, plot.Tick{Value: s.at(v), Label: text})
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
			for i := math.Ceil(s.low / step); i*step <= s.high && len(values) <= maxTicks; i++ {
				values = append(values, i*step)
			}
			if len(values) > maxTicks {
				continue
			}
			ticks := s.label(values, size)
			if len(ticks) == 0 {
				return crowded[:min(1, len(crowded))]
			}
			if r.fits(ticks) {
				return ticks
			}
			crowded = ticks
		}
	}
}
