package stats

import (
	"math"
	"slices"
)

// A Trimmed is a trimmed mean with Yuen's variance of it, which is infinite if
// there are too few values.
type Trimmed struct {
	Mean, Variance, Freedom float64
}

// Exactly returns a mean that is known without error.
func Exactly(mean float64) Trimmed { return Trimmed{Mean: mean, Freedom: 1} }

// Trim sets aside a share of the values at each end.
func Trim(values []float64, share float64) Trimmed {
	x := slices.Sorted(slices.Values(values))
	cut := int(share * float64(len(x)))
	kept := x[cut : len(x)-cut]
	n := float64(len(kept))
	t := Trimmed{Mean(kept), math.Inf(1), 1}
	if n < 2 {
		return t
	}
	for i := range cut {
		x[i], x[len(x)-1-i] = kept[0], kept[len(kept)-1]
	}
	mean, squares := Mean(x), 0.0
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	t.Variance, t.Freedom = squares/(n*(n-1)), n-1
	return t
}

// Yuen returns how far b must lie above a to pass Yuen's one-sided test at level
// alpha. Unlike a rank test, it allows the two sides different spreads.
func Yuen(a, b Trimmed, alpha float64) float64 {
	variance := a.Variance + b.Variance
	if variance == 0 || math.IsInf(variance, 1) {
		return variance
	}
	freedom := variance * variance / (a.Variance*a.Variance/a.Freedom + b.Variance*b.Variance/b.Freedom)
	return CriticalT(2*alpha, freedom) * math.Sqrt(variance)
}
