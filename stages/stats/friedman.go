package stats

import (
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// BlockRanks is the outcome of Friedman's test.
type BlockRanks struct {
	Ranks   []float64 // mean rank of each column; 1 is the lowest score
	Chi2, P float64
	// F is Iman and Davenport's statistic. When every block gives the same order
	// it is +Inf, and FP is 0.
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
	test.F = (n - 1) * between / (n*total - between)
	// This form of F's tail keeps its precision where 1 - CDF would round to zero.
	d1, d2 := k-1, (k-1)*(n-1)
	test.FP = mathext.RegIncBeta(d2/2, d1/2, d2/(d2+d1*max(test.F, 0)))
	return test
}
