package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// exactUpTo is the largest sample whose p-value is counted exactly.
const exactUpTo = 50

// rising returns the positions of the values, from the lowest to the highest.
func rising(x []float64) []int {
	order := make([]int, len(x))
	floats.Argsort(slices.Clone(x), order)
	return order
}

// Ranks returns the rank of each value, from 1 for the lowest. Equal values
// share the mean of their ranks.
func Ranks(x []float64) []float64 {
	ranks, _ := tiedRanks(x)
	return ranks
}

// tiedRanks also returns the sum of t³ - t over the runs of t equal values.
func tiedRanks(x []float64) (ranks []float64, ties float64) {
	order := rising(x)
	ranks = make([]float64, len(x))
	for start := 0; start < len(x); {
		end := start + 1
		for end < len(x) && x[order[end]] == x[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+end+1) / 2
		}
		ties += tieTerm(end - start)
		start = end
	}
	return ranks, ties
}

func tieTerm(run int) float64 {
	t := float64(run)
	return t*t*t - t
}

// twoSided returns twice the smaller tail at the last value of a probability
// mass function that is given from its lowest value up to that one.
func twoSided(mass []float64) float64 {
	below := 0.0
	for _, p := range mass[:len(mass)-1] {
		below += p
	}
	return min(1, 2*(below+mass[len(mass)-1]), 2*(1-below))
}

// normalP returns the two-sided p-value of a distance from the mean.
func normalP(distance, variance float64) float64 {
	if distance <= 0 || variance <= 0 {
		return 1
	}
	return math.Erfc(distance / math.Sqrt(2*variance))
}
