// Package bbob provides the 24 noiseless functions of the Black-Box
// Optimization Benchmarking suite (Hansen, Finck, Ros and Auger, 2009), with
// the instances of the COCO platform, so that results compare with published ones.
//
// All are minimised, usually within [-Bound, Bound] in each dimension.
package bbob

import (
	"fmt"
	"math"
	"slices"
)

const (
	// Functions is how many functions there are; they are numbered from 1.
	Functions = 24
	// Bound is half the width of the usual search box.
	Bound = 5
	// MaxInstance is the last instance whose seeds fit the suite's generator.
	MaxInstance = 214000
	// MaxDimension bounds the set-up, whose time is cubic in the dimension.
	MaxDimension = 1000
)

// A Problem is one instance of one function in one dimension. It is safe for
// concurrent use.
type Problem struct {
	function int
	optimum  float64
	at       []float64 // where the optimum lies

	r, q    matrix
	mixed   matrix    // the function's product of rotations and scaling
	ramp    []float64 // 0 to 1 in equal steps
	weights []float64 // one factor an axis; the function says for what
	peaks   []peak
}

// New returns a function (1 to 24) in an instance (from 1) and a dimension (from 2).
func New(function, instance, dim int) (*Problem, error) {
	switch {
	case function < 1 || function > Functions:
		return nil, fmt.Errorf("bbob: function %d is not in 1 to %d", function, Functions)
	case instance < 1 || instance > MaxInstance:
		return nil, fmt.Errorf("bbob: instance %d is not in 1 to %d", instance, MaxInstance)
	case dim < 2 || dim > MaxDimension:
		return nil, fmt.Errorf("bbob: dimension %d is not in 2 to %d", dim, MaxDimension)
	}
	seed := int64(function) + 10000*int64(instance)
	if function == 4 || function == 18 {
		seed-- // these are variants of the function before them
	}
	p := &Problem{function: function, at: shift(dim, seed), ramp: make([]float64, dim)}
	p.optimum = max(-1000, min(1000, round(10000*gaussian(1, seed)[0]/gaussian(1, seed+1)[0])/100))
	for i := range p.ramp {
		p.ramp[i] = float64(i) / float64(dim-1)
	}
	if function > 5 && function != 8 && function != 20 {
		p.r, p.q = rotation(dim, seed+1000000), rotation(dim, seed)
	}
	p.place(seed)
	p.condition()
	return p, nil
}

// Dim returns the number of coordinates of a point.
func (p *Problem) Dim() int { return len(p.at) }

// Optimum returns the least value of the function.
func (p *Problem) Optimum() float64 { return p.optimum }

// Solution returns a point at which the function has its least value.
func (p *Problem) Solution() []float64 { return slices.Clone(p.at) }

// Eval returns the function's value at x, which it leaves unchanged. It panics
// unless x has Dim coordinates.
func (p *Problem) Eval(x []float64) float64 {
	d := p.Dim()
	if len(x) != d {
		panic(fmt.Sprintf("bbob: a point of %d coordinates for a function of %d", len(x), d))
	}
	var stack [80]float64 // spares an allocation up to COCO's largest dimension
	room := stack[:]
	if 2*d > len(room) {
		room = make([]float64, 2*d)
	}
	y, z := room[:d], room[d:2*d]
	for i := range y {
		y[i] = x[i] - p.at[i]
	}
	return p.value(x, y, z) + p.optimum
}

// place moves the optimum of the functions that do not take the plain shift.
func (p *Problem) place(seed int64) {
	d := p.Dim()
	switch p.function {
	case 4:
		for i := 0; i < d; i += 2 {
			p.at[i] = math.Abs(p.at[i])
		}
	case 5:
		p.at = signs(p.at, 0, Bound)
	case 8:
		affine(p.at, 0.75, 0)
	case 9, 19:
		clear(p.at)
		for _, row := range p.q {
			for i, v := range row {
				p.at[i] += v / (2 * stretch(d))
			}
		}
	case 12:
		p.at = shift(d, seed+1000000)
	case 20:
		p.at = signs(uniform(d, seed), 0.5, schwefelShift/2)
	case 21:
		p.raisePeaks(seed, 101, 5, math.Sqrt(1000))
	case 22:
		p.raisePeaks(seed, 21, 4.9, 1000)
	case 24:
		p.at = signs(gaussian(d, seed), 0, lunacekCentre/2)
	}
}

// condition works out the scaling that does not depend on the point.
func (p *Problem) condition() {
	switch p.function {
	case 2, 10:
		p.weights = p.powers(1e6)
	case 3, 4, 20:
		p.weights = p.powers(math.Sqrt(10))
	case 5:
		p.weights = p.powers(10)
	case 6, 13, 15:
		p.mixed = p.r.times(p.scaledQ(10))
	case 7:
		p.mixed, p.weights = p.scaledQ(10), p.powers(100)
	case 16:
		p.mixed = p.r.times(p.scaledQ(0.01))
	case 17:
		p.mixed = p.scaledQ(10)
	case 18:
		p.mixed = p.scaledQ(1000)
	case 23, 24:
		p.mixed = p.r.times(p.scaledQ(100))
	}
}

// powers returns factors that grow geometrically from 1 to last.
func (p *Problem) powers(last float64) []float64 {
	factors := make([]float64, p.Dim())
	for i, t := range p.ramp {
		factors[i] = math.Pow(last, t)
	}
	return factors
}

func (p *Problem) scaledQ(condition float64) matrix {
	m := newMatrix(p.Dim())
	for i, factor := range p.powers(math.Sqrt(condition)) {
		for j, v := range p.q[i] {
			m[i][j] = factor * v
		}
	}
	return m
}

// signs replaces each value below the threshold by -size, and the rest by size.
func signs(values []float64, threshold, size float64) []float64 {
	for i, v := range values {
		values[i] = size
		if v < threshold {
			values[i] = -size
		}
	}
	return values
}
