package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

// Values beyond these sizes are treated as infinite or, on a log axis, as
// zero, so that no arithmetic on a range overflows.
const (
	huge = 1e300
	tiny = 1e-300
)

// A scale finds the range of an axis, and guards gonum's scales, which panic or
// hang on degenerate data.
type scale struct {
	exhibit.Axis
	low, high float64

	seen      bool // any value was included
	refused   bool // a point was left out for not being positive
	fractions bool // not all were whole numbers
	hours     bool // not all were whole days, if they are dates
}

func (s *scale) shows(v float64) bool { return math.Abs(v) <= huge && (!s.Log || v >= tiny) }

func (s *scale) include(v float64) {
	if !s.shows(v) {
		return
	}
	if !s.seen {
		s.low, s.high, s.seen = v, v, true
	}
	s.low, s.high = min(s.low, v), max(s.high, v)
	s.fractions = s.fractions || v != math.Trunc(v)
	s.hours = s.hours || s.Unit == exhibit.Date && math.Mod(v, secondsADay) != 0
}

func (s *scale) includeRange(r *exhibit.Range) {
	if r != nil {
		s.include(r.Low)
		s.include(r.High)
	}
}

// settle makes the range finite and not empty, with a little room at each end
// other than a zero.
func (s *scale) settle() {
	const room = 0.04
	if s.Log {
		if !s.seen {
			s.low, s.high = 1, 10
		}
		factor := math.Exp(room * (math.Log(s.high) - math.Log(s.low)))
		if factor < 1+1e-10 {
			factor = 2
		}
		factor = min(factor, 1e4)
		s.low, s.high = s.low/factor, s.high*factor
		return
	}
	if s.Zero {
		s.include(0)
	}
	pad := room * (s.high - s.low)
	if isCalendar(s.Unit) && s.low == s.high { // the start of 1970 is no zero, to scale it by
		pad = 3600
	} else if size := max(math.Abs(s.low), math.Abs(s.high)); size < tiny {
		s.low, s.high = 0, 1
		return
	} else if pad < size*1e-11 {
		pad = size / 2
	}
	if s.low != 0 {
		s.low -= pad
	}
	if s.high != 0 {
		s.high += pad
	}
}

// Normalize puts a value that lies beyond an end just outside the plot, where
// the plotters clip it.
func (s *scale) Normalize(low, high, v float64) float64 {
	switch {
	case !(v >= low):
		return -1e-4
	case v > high:
		return 1 + 1e-4
	case s.Log:
		return plot.LogScale{}.Normalize(low, high, v)
	}
	return plot.LinearScale{}.Normalize(low, high, v)
}

func (s *scale) at(v float64) float64 { return s.Normalize(s.low, s.high, v) }

// stride returns a function that moves a value along by this share of the axis.
func (s *scale) stride(share float64) func(float64) float64 {
	if s.Log {
		factor := math.Exp(share * (math.Log(s.high) - math.Log(s.low)))
		return func(v float64) float64 { return v * factor }
	}
	return func(v float64) float64 { return v + share*(s.high-s.low) }
}

// apply gives a its range, and a label no longer than room.
func (s *scale) apply(a *plot.Axis, room vg.Length) {
	a.Min, a.Max, a.Scale, a.Label.Text = s.low, s.high, s, wrap(s.Label, room)
}

// usable reports whether r is an interval that can be drawn.
func usable(r *exhibit.Range) bool { return r != nil && r.Low <= r.High }
