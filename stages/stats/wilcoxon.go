package stats

import "math"

// SignedRank is the outcome of Wilcoxon's signed-rank test.
type SignedRank struct {
	N      int     // differences that are not zero
	WPlus  float64 // sum of the ranks of the positive ones
	Effect float64 // matched-pairs rank-biserial: 1 if all are positive, -1 if all are negative
	P      float64
	Exact  bool
}

// Wilcoxon tests whether paired differences are symmetric about zero. Zeros are
// dropped. p is exact, ties included, for up to 50 differences, and from the
// normal approximation with tie correction beyond.
func Wilcoxon(differences []float64) SignedRank {
	var kept, sizes []float64
	for _, d := range differences {
		if d != 0 {
			kept, sizes = append(kept, d), append(sizes, math.Abs(d))
		}
	}
	test := SignedRank{N: len(kept), P: 1, Exact: len(kept) <= exactUpTo}
	if test.N == 0 {
		return test
	}
	ranks, ties := tiedRanks(sizes)
	for i, d := range kept {
		if d > 0 {
			test.WPlus += ranks[i]
		}
	}
	n := float64(test.N)
	total := n * (n + 1) / 2
	test.Effect = 2*test.WPlus/total - 1
	if !test.Exact {
		test.P = normalP(math.Abs(test.WPlus-total/2), signedRankVariance(n)-ties/48)
		return test
	}
	doubled := make([]int, len(ranks))
	for i, r := range ranks {
		doubled[i] = int(2 * r)
	}
	test.P = twoSided(signedRankMass(doubled, int(2*min(test.WPlus, total-test.WPlus))))
	return test
}

func signedRankVariance(n float64) float64 { return n * (n + 1) * (2*n + 1) / 24 }

// signedRankMass returns the chance of each sum from 0 to limit when every
// rank is taken or left at the toss of a coin.
func signedRankMass(ranks []int, limit int) []float64 {
	mass := make([]float64, limit+1)
	mass[0] = math.Ldexp(1, -len(ranks))
	for _, r := range ranks {
		for sum := limit; sum >= r; sum-- {
			mass[sum] += mass[sum-r]
		}
	}
	return mass
}
