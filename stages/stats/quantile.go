// Package stats holds the statistics that verdicts rest on, as pure functions.
// Tests are two-sided. Arguments must be free of NaN and are never changed.
//
// The package is Assay's own; its API may change in any release.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Quantile returns the q-quantile of x by linear interpolation (type 7, the
// default of R and NumPy), or NaN if x is empty.
func Quantile(x []float64, q float64) float64 { return Quantiles(x, q)[0] }

// Quantiles is Quantile for several q at the cost of one sort.
func Quantiles(x []float64, qs ...float64) []float64 {
	x = sorted(x)
	values := make([]float64, len(qs))
	for i, q := range qs {
		values[i] = interpolate(x, q)
	}
	return values
}

// Median returns the middle of x, or NaN if x is empty.
func Median(x []float64) float64 { return interpolate(sorted(x), 0.5) }

func interpolate(sorted []float64, q float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, part := math.Modf(min(max(q, 0), 1) * float64(len(sorted)-1))
	i := int(whole)
	if part == 0 || sorted[i] == sorted[i+1] {
		return sorted[i]
	}
	return (1-part)*sorted[i] + part*sorted[i+1]
}

// sorted returns x in rising order. The result may be x itself.
func sorted(x []float64) []float64 {
	if !slices.IsSorted(x) {
		return Sorted(x)
	}
	return x
}

// Mean returns the average of x, or NaN if x is empty.
func Mean(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sum / float64(len(x))
}

// MedianInterval returns the two values between which the median lies with a chance
// of at least 1 - alpha, whatever their distribution. ok is false of too few values.
func MedianInterval(values []float64, alpha float64) (low, high float64, ok bool) {
	n, outside := len(values), 0
	below := distuv.Binomial{N: float64(n), P: 0.5}
	for outside < n/2 && below.CDF(float64(outside)) <= alpha/2 {
		outside++
	}
	if outside == 0 {
		return 0, 0, false
	}
	sorted := Sorted(values)
	return sorted[outside-1], sorted[n-outside], true
}
