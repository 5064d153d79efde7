package stats

import (
	"math"
	"slices"
	"sync"
)

// RankSum is the outcome of the Mann-Whitney test.
type RankSum struct {
	U      float64 // pairs in which a's value is the larger, ties as half
	Effect float64 // rank-biserial, 1 - 2U/(n1 n2): 1 if all of a is below all of b
	P      float64
	Exact  bool
}

// MannWhitney tests whether two independent samples come from one distribution.
// p is exact, ties included, when neither exceeds 50 values, and from the normal
// approximation with tie and continuity corrections beyond.
func MannWhitney(a, b []float64) RankSum {
	test := RankSum{P: 1, Exact: max(len(a), len(b)) <= exactUpTo}
	if len(a) == 0 || len(b) == 0 {
		return test
	}
	var runs []int
	ties := 0.0
	test.U, test.Effect = merge(a, b, func(run int) {
		ties += tieTerm(run)
		if test.Exact {
			runs = append(runs, run)
		}
	})
	n1, n2 := float64(len(a)), float64(len(b))
	n, twice := n1+n2, int(2*min(test.U, n1*n2-test.U))
	switch {
	case !test.Exact:
		test.P = normalP(math.Abs(test.U-n1*n2/2)-0.5, n1*n2/12*(n+1-ties/(n*(n-1))))
	case ties == 0:
		test.P = twoSided(untiedRankSumMass(len(a), len(b))[:twice/2+1])
	case test.Effect >= 0:
		test.P = twoSided(rankSumMass(runs, len(a), len(b), twice))
	default:
		test.P = twoSided(rankSumMass(runs, len(b), len(a), twice))
	}
	return test
}

// Dominance returns the U and the effect of MannWhitney without the cost of p.
func Dominance(a, b []float64) (u, effect float64) {
	if len(a) == 0 || len(b) == 0 {
		return 0, 0
	}
	return merge(a, b, func(int) {})
}

// merge walks both samples upwards and reports the length of each run of equal values.
func merge(a, b []float64, run func(int)) (u, effect float64) {
	a, b = sorted(a), sorted(b)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		i0, j0 := i, j
		var value float64
		if j == len(b) || i < len(a) && a[i] <= b[j] {
			value, i = a[i], i+1
		} else {
			value, j = b[j], j+1
		}
		for i < len(a) && a[i] == value {
			i++
		}
		for j < len(b) && b[j] == value {
			j++
		}
		u += float64(i-i0) * float64(j0+j) / 2
		run(i - i0 + j - j0)
	}
	return u, 1 - 2*u/(float64(len(a))*float64(len(b)))
}

// rankSumMass returns the chance of each value of 2U from 0 to limit when n1 of
// the pooled values, which come in rising runs of equal ones, are drawn as a.
func rankSumMass(runs []int, n1, n2, limit int) []float64 {
	ways := make([][]float64, n1+1) // by how many values a has so far, then by 2U
	for k := range ways {
		ways[k] = make([]float64, limit+1)
	}
	ways[0][0] = 1
	seen := 0
	for _, run := range runs {
		for k := min(seen, n1); k >= max(0, seen-n2); k-- {
			from := ways[k][:min(limit, 2*k*(seen-k))+1]
			for j := 1; j <= min(run, n1-k); j++ {
				step, choices := j*(2*(seen-k)+run-j), binomial(run, j)
				for u := range min(len(from), limit+1-step) {
					ways[k+j][u+step] += choices * from[u]
				}
			}
		}
		seen += run
	}
	all := binomial(n1+n2, n1)
	for u := range ways[n1] {
		ways[n1][u] /= all
	}
	return ways[n1]
}

func binomial(n, k int) float64 {
	c := 1.0
	for i := range min(k, n-k) {
		c = c * float64(n-i) / float64(i+1)
	}
	return c
}

// untiedMasses keeps untiedRankSumMass by sample sizes, since the cases of a
// study mostly share them and the largest takes milliseconds to count.
var untiedMasses sync.Map

// untiedRankSumMass returns the chance of each U from 0 to its mean when no two
// values are equal. The slice is shared.
func untiedRankSumMass(n1, n2 int) []float64 {
	key := [2]int{min(n1, n2), max(n1, n2)}
	if mass, ok := untiedMasses.Load(key); ok {
		return mass.([]float64)
	}
	doubled := rankSumMass(slices.Repeat([]int{1}, n1+n2), key[0], key[1], n1*n2)
	mass := make([]float64, n1*n2/2+1)
	for u := range mass {
		mass[u] = doubled[2*u]
	}
	untiedMasses.Store(key, mass)
	return mass
}

// LeastRankSumP returns the p-value of two samples of distinct values that do
// not overlap, the least that MannWhitney gives for such sizes.
func LeastRankSumP(n1, n2 int) float64 {
	if max(n1, n2) <= exactUpTo {
		return min(1, 2/binomial(n1+n2, n1))
	}
	pairs := float64(n1) * float64(n2)
	return normalP(pairs/2-0.5, pairs*float64(n1+n2+1)/12)
}
