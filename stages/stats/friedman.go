package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// BlockRanks is the outcome of Friedman's test.
type BlockRanks struct {
	Ranks   []float64 // mean rank of each column; 1 is the lowest score
	Chi2, P float64
	// F is Iman and Davenport's statistic. When every block gives the same order
	// it is +Inf, and FP is 0; see ExactFriedman.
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

// countedRows is, by the number of columns, the most rows of a table whose
// arrangements are counted. Their number then fits a uint64.
var countedRows = [...]int{3: 24, 4: 10, 5: 5, 6: 3}

// ExactFriedman returns the chance that rank sums lie as far apart as those of
// the scores, if each row's order is drawn at random. It reports false unless
// the table is small or all its rows rank alike.
func ExactFriedman(scores [][]float64) (p float64, ok bool) {
	if len(scores) == 0 {
		return 1, true
	}
	ranks := make([][]float64, len(scores))
	for i, row := range scores {
		ranks[i] = Ranks(row)
	}
	if !slices.ContainsFunc(ranks, func(row []float64) bool { return !slices.Equal(row, ranks[0]) }) {
		return max(math.Pow(orderings(ranks[0]), float64(1-len(ranks))), math.SmallestNonzeroFloat64), true
	}
	if k := len(ranks[0]); k >= len(countedRows) || len(ranks) > countedRows[k] {
		return 0, false
	}
	return countFriedman(ranks), true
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

// rankSums holds twice each column's sum of ranks, sorted, since the statistic
// does not depend on which column has which.
type rankSums [len(countedRows) - 1]int16

func (s rankSums) squares() (total int) {
	for _, sum := range s {
		total += int(sum) * int(sum)
	}
	return total
}

func countFriedman(ranks [][]float64) float64 {
	k := len(ranks[0])
	orders := combin.Permutations(k, k)
	var observed rankSums
	ways := map[rankSums]uint64{{}: 1}
	for _, row := range ranks {
		next := map[rankSums]uint64{}
		for before, count := range ways {
			for _, order := range orders {
				sums := before
				for j, from := range order {
					sums[j] += int16(2 * row[from])
				}
				slices.Sort(sums[:k])
				next[sums] += count
			}
		}
		ways = next
		for j, rank := range row {
			observed[j] += int16(2 * rank)
		}
	}
	var extreme, all uint64
	for sums, count := range ways {
		if all += count; sums.squares() >= observed.squares() {
			extreme += count
		}
	}
	return float64(extreme) / float64(all)
}
