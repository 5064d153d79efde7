package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// BlockRanks is the outcome of Friedman's test.
type BlockRanks struct {
	Ranks   []float64 // mean rank of each column; 1 is the lowest score
	Chi2, P float64
	// F is Iman and Davenport's statistic. When every block gives the same order
	// it is +Inf, and FP is the exact chance of such agreement.
	F, FP float64
}

// Friedman tests whether the columns of scores rank alike over its rows, the
// blocks, with correction for ties. Rows must be of one length. With fewer than
// two rows or columns, or with nothing but ties, both p-values are 1.
func Friedman(scores [][]float64) BlockRanks {
	test := BlockRanks{P: 1, FP: 1}
	if len(scores) == 0 {
		return test
	}
	n, k := float64(len(scores)), float64(len(scores[0]))
	sums := make([]float64, len(scores[0]))
	total, between := 0.0, 0.0 // sums of squares of half-integers, so exact
	for _, row := range scores {
		for j, r := range Ranks(row) {
			sums[j] += r
			total += (r - (k+1)/2) * (r - (k+1)/2)
		}
	}
	for _, sum := range sums {
		test.Ranks = append(test.Ranks, sum/n)
		between += (sum - n*(k+1)/2) * (sum - n*(k+1)/2)
	}
	if n < 2 || total == 0 {
		return test
	}
	test.Chi2 = (k - 1) * between / total
	test.P = distuv.ChiSquared{K: k - 1}.Survival(test.Chi2)
	if between == n*total {
		test.F, test.FP = math.Inf(1), math.Pow(orderings(scores[0]), 1-n)
		return test
	}
	test.F = (n - 1) * between / (n*total - between)
	test.FP = fTail(test.F, k-1, (k-1)*(n-1))
	return test
}

// orderings counts the distinct orders of a row's values.
func orderings(row []float64) float64 {
	count, seen := 1.0, map[float64]int{}
	for i, x := range row {
		seen[x]++
		count = count * float64(i+1) / float64(seen[x])
	}
	return count
}

// fTail returns the chance that an F variable with d1 and d2 degrees of freedom
// exceeds f. It keeps its precision where 1 - CDF would round to zero.
func fTail(f, d1, d2 float64) float64 {
	return mathext.RegIncBeta(d2/2, d1/2, d2/(d2+d1*max(f, 0)))
}
