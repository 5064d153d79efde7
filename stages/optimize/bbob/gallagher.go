package bbob

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A peak is one Gaussian hill of Gallagher's functions.
type peak struct {
	height  float64
	centre  []float64 // rotated
	weights []float64
}

// raisePeaks draws the peaks within a box of the given half-width. The first
// is the global one, and has the given condition number.
func (p *Problem) raisePeaks(seed int64, count int, bound, condition float64) {
	d := p.Dim()
	centres := affine(uniform(d*count, seed), 2*bound, -bound)
	p.at = affine(centres[:d], 0.8, 0)
	grades := order(uniform(count-1, seed))
	for n := range count {
		k := peak{height: 10, centre: p.q.apply(make([]float64, d), centres[n*d:][:d])}
		if n > 0 {
			k.height = 1.1 + 8*float64(n-1)/float64(count-2)
			condition = math.Pow(1000, float64(grades[n-1])/float64(count-2))
		}
		for _, axis := range order(uniform(d, seed+1000*int64(n))) {
			k.weights = append(k.weights, math.Pow(condition, p.ramp[axis]-0.5))
		}
		p.peaks = append(p.peaks, k)
	}
}

// order returns the positions that sort the values, which it overwrites.
func order(values []float64) []int {
	positions := make([]int, len(values))
	floats.ArgsortStable(values, positions)
	return positions
}

func (p *Problem) gallagher(z []float64) float64 {
	highest := 0.0
	for _, k := range p.peaks {
		distance := 0.0
		for i, v := range z {
			distance += k.weights[i] * square(v-k.centre[i])
		}
		highest = max(highest, k.height*math.Exp(-distance/float64(2*len(z))))
	}
	return square(ripple(10 - highest))
}
