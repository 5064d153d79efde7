package optimize

import (
	"cmp"
	"math"
	"slices"
)

// A zoom gives gonum's CMA-ES a step size. That method adapts the shape of its
// distribution but never applies its step size to the samples, and by itself
// stays about 0.1 above the minimum of a sphere in ten dimensions.
//
// The zoom scales each sample's distance from the method's mean, which it
// follows with the same weights. It adapts the scale by the median success
// rule: up when over half of a generation beats a good score of the one before.
type zoom struct {
	inner   objective
	weights []float64 // of the better half of a generation, best first

	mean   []float64 // as the method has it
	centre []float64 // where that mean stands for the function
	scale  float64
	trend  float64 // smoothed success, from -1 to 1
	bar    float64 // the score to beat; NaN in the first generation

	samples []sample
	n       int // samples of this generation so far
	point   []float64
}

type sample struct {
	offset []float64 // from the mean
	score  float64
}

func newZoom(start []float64, population int, inner objective) *zoom {
	z := &zoom{inner: inner, mean: slices.Clone(start), centre: slices.Clone(start), point: slices.Clone(start), scale: 1, bar: math.NaN()}
	for range population {
		z.samples = append(z.samples, sample{offset: make([]float64, len(start))})
	}
	sum := 0.0
	for i := range population / 2 {
		z.weights = append(z.weights, math.Log(float64(population/2)+0.5)-math.Log(float64(i+1)))
		sum += z.weights[i]
	}
	for i := range z.weights {
		z.weights[i] /= sum
	}
	return z
}

// eval is the objective that the method sees.
func (z *zoom) eval(x []float64) (score float64, more bool) {
	s := &z.samples[z.n]
	for i, v := range x {
		s.offset[i] = v - z.mean[i]
		z.point[i] = z.centre[i] + z.scale*s.offset[i]
	}
	s.score, more = z.inner(z.point)
	// The method only ranks scores, in an order that it leaves open for ties.
	// Parting them keeps its mean and ours the same.
	for slices.ContainsFunc(z.samples[:z.n], func(t sample) bool { return t.score == s.score }) {
		s.score = math.Nextafter(s.score, math.Inf(-1))
	}
	score = s.score
	if z.n++; z.n == len(z.samples) {
		z.advance()
	}
	return score, more
}

// advance ends a generation.
func (z *zoom) advance() {
	slices.SortFunc(z.samples, func(a, b sample) int { return cmp.Compare(a.score, b.score) })
	for rank, weight := range z.weights {
		for i, v := range z.samples[rank].offset {
			z.mean[i] += weight * v
			z.centre[i] += weight * v * z.scale
		}
	}
	if !math.IsNaN(z.bar) {
		successes, _ := slices.BinarySearchFunc(z.samples, z.bar, func(s sample, bar float64) int { return cmp.Compare(s.score, bar) })
		z.trend = 0.7*z.trend + 0.3*(float64(2*successes-1)/float64(z.n)-1)
		z.scale *= math.Exp(z.trend / max(1, 2-2/float64(len(z.mean))))
	}
	z.bar, z.n = z.samples[(3*z.n+9)/10].score, 0
}
