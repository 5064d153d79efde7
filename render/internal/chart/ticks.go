package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

// maxTicks bounds the ticks of a linear axis.
const maxTicks = 8

// A ruler finds ticks for the room that an axis has. gonum's tickers know
// neither room nor units, and name no tick within one decade of a log axis.
type ruler struct {
	*scale
	length    vg.Length
	vertical  bool
	preferred []float64 // sorted; taken if they fit
}

// fits reports whether the labels keep a comfortable distance.
func (r ruler) fits(ticks []plot.Tick) bool {
	for i := 1; i < len(ticks); i++ {
		need := vg.Length(24)
		if !r.vertical {
			need = max(r.length/11, (width(ticks[i-1].Label)+width(ticks[i].Label))/2+10)
		}
		if vg.Length(r.at(ticks[i].Value)-r.at(ticks[i-1].Value))*r.length < need || ticks[i].Label == ticks[i-1].Label {
			return false
		}
	}
	return true
}

// ticks returns the densest round ticks that fit. A plot asks for them many
// times, so they are found once.
func (r ruler) ticks() plot.ConstantTicks {
	if !r.seen {
		return nil
	}
	if r.Unit == exhibit.Tail {
		return r.label([]float64{2, 10, 100, 1000}, 0)
	}
	if isCalendar(r.Unit) && max(-r.low, r.high) <= lastSecond {
		return r.calendarTicks()
	}
	if ticks := r.label(r.preferred, 0); len(ticks) > 0 && r.fits(ticks) {
		return ticks
	}
	if r.Log {
		if ticks := r.logTicks(); len(ticks) > 2 || len(ticks) == 2 && r.high/r.low > 8 {
			return ticks
		}
	}
	return r.linearTicks()
}

// label makes ticks of the values in range. They are written in the unit that
// suits size or, if that is 0, each in its own.
func (r ruler) label(values []float64, size float64) (ticks []plot.Tick) {
	exponents := r.Log && r.Unit == exhibit.Number && (r.low < 1e-5 || r.high > 1e12)
	for _, v := range values {
		if v < r.low || v > r.high {
			continue
		}
		text := tickText(v, r.Unit, size)
		if exponents && v != 1 { // one notation along the whole axis
			text = scientific(round(v))
		}
		if r.Unit == exhibit.Number && r.low > 1900 && r.high < 2200 { // they may be years
			text = strings.ReplaceAll(text, ",", "")
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: text})
	}
	return ticks
}

func (r ruler) logTicks() []plot.Tick {
	base, series := 10.0, [][]float64{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}}
	if r.Unit == exhibit.Bytes && r.low >= 0.5 {
		base, series = 2, nil
	}
	first := int(math.Floor(math.Log(r.low) / math.Log(base)))
	last := int(math.Ceil(math.Log(r.high) / math.Log(base)))
	try := func(stride int, multiples []float64) []plot.Tick {
		var values []float64
		for e := first; e <= last; e++ {
			for _, m := range multiples {
				if e%stride == 0 {
					values = append(values, m*math.Pow(base, float64(e)))
				}
			}
		}
		if r.Unit == exhibit.Factor {
			values = mirrored(multiples, stride, max(-first, last))
		}
		return r.label(values, 0)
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

// mirrored returns round factors on both sides of 1, in order, up to a power of ten.
func mirrored(multiples []float64, stride, last int) (values []float64) {
	for e := 0; e <= last; e += stride {
		for _, m := range multiples {
			values = append(values, m*math.Pow10(e), 1/(m*math.Pow10(e)))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// reflected moves the values below 1 to where they read as those above do: 0.9, which reads 1.11×, to 1/1.1.
func reflected(values []float64) []float64 {
	for i, v := range values {
		if v < 1 {
			values[i] = 1 / (2 - v)
		}
	}
	return values
}

func (r ruler) linearTicks() []plot.Tick {
	size := max(math.Abs(r.low), math.Abs(r.high))
	multiple, _ := unitFor(size, r.Unit)
	whole := !r.fractions && r.Unit == exhibit.Number && r.high-r.low >= 1
	var crowded []plot.Tick
	for e := int(math.Floor(math.Log10((r.high - r.low) / multiple / 12))); ; e++ {
		for _, m := range []float64{1, 2, 5} {
			step := m * math.Pow10(e) * multiple
			if whole && step < 1 {
				continue
			}
			var values []float64
			for i := math.Ceil(r.low / step); i*step <= r.high && len(values) <= maxTicks; i++ {
				values = append(values, i*step)
			}
			if r.Unit == exhibit.Factor {
				values = reflected(values)
			}
			if len(values) > maxTicks {
				continue
			}
			ticks := r.label(values, size)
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
