package scaling

import (
	"math"
	"slices"
)

// A complexity is the power of each of its factors, steepest first, so
// that complexities compare as lists do. The zero value is constant.
type complexity [factors]float64

const (
	factorial   = iota // n!
	exponential        // e^n
	polynomial         // n
	logarithm          // log n
	logLog             // log log n
	factors
)

func (o complexity) compare(other complexity) int { return slices.Compare(o[:], other[:]) }

// log returns the logarithm of its value at a size of 2 or more.
func (o complexity) log(n float64) float64 {
	bits := math.Log2(n)
	logFactorial, _ := math.Lgamma(n + 1)
	return o[factorial]*logFactorial + o[exponential]*n + o[polynomial]*math.Log(n) +
		o[logarithm]*math.Log(bits) + o[logLog]*math.Log(max(1, math.Log2(bits)))
}

// A term is the leading part of an expression in n. Its coefficient is NaN
// where a letter other than n stands in it.
type term struct {
	coefficient float64
	complexity
}

func (t term) constant() bool { return t.complexity == complexity{} }

func (t term) plus(u term) term {
	switch t.compare(u.complexity) {
	case -1:
		return u
	case 0:
		t.coefficient += u.coefficient
	}
	return t
}

func (t term) times(u term) term {
	t.coefficient *= u.coefficient
	for i := range t.complexity {
		t.complexity[i] += u.complexity[i]
	}
	return t
}

func (t term) toThe(power float64) term {
	t.coefficient = math.Pow(t.coefficient, power)
	for i := range t.complexity {
		t.complexity[i] *= power
	}
	return t
}

// raised returns t to the power u, with a NaN in its complexity if that is unknown.
func (t term) raised(u term) term {
	switch {
	case t.constant() && u.constant():
		return term{coefficient: math.Pow(t.coefficient, u.coefficient)}
	case u.constant():
		return t.toThe(u.coefficient)
	case t.constant() && u.complexity == complexity{polynomial: 1}:
		return term{1, complexity{exponential: u.coefficient * math.Log(t.coefficient)}}
	}
	return term{complexity: complexity{math.NaN()}}
}

func (t term) logged() term {
	of := [factors]complexity{
		factorial:   {polynomial: 1, logarithm: 1},
		exponential: {polynomial: 1},
		polynomial:  {logarithm: 1},
		logarithm:   {logLog: 1},
	}
	for i, power := range t.complexity {
		if power > 0 {
			return term{math.NaN(), of[i]}
		}
	}
	return term{coefficient: math.NaN()}
}
