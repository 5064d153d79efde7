package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// An Estimate is a value with its confidence interval. The bounds are infinite
// when there are too few data for the confidence asked, and Value is NaN when
// there are none.
type Estimate struct{ Value, Low, High float64 }

func unbounded(value float64) Estimate { return Estimate{value, math.Inf(-1), math.Inf(1)} }

// CriticalT returns the size that a Student-t variable exceeds with chance alpha.
func CriticalT(alpha, freedom float64) float64 {
	return -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(alpha / 2)
}

// CriticalZ returns the size that a standard normal variable exceeds with chance alpha.
func CriticalZ(alpha float64) float64 { return -distuv.UnitNormal.Quantile(alpha / 2) }

// PairedShift returns the Hodges-Lehmann centre of finite paired differences,
// the median of the means of any two, with the interval of confidence at least
// 1 - alpha that inverts Wilcoxon's test. It takes O(n log n) time.
func PairedShift(differences []float64, alpha float64) Estimate {
	halves := slices.Clone(sorted(differences))
	for i := range halves {
		halves[i] /= 2
	}
	grid := sums{halves, halves, true}
	n := len(halves)
	if n > exactUpTo {
		return grid.estimate(normalCut(grid.count(), signedRankVariance(float64(n)), alpha))
	}
	ranks := make([]int, n)
	for i := range ranks {
		ranks[i] = i + 1
	}
	return grid.estimate(exactCut(signedRankMass(ranks, int(grid.count()/2)), alpha))
}

// Shift returns the Hodges-Lehmann estimate of how far the finite sample b lies
// above a, the median of all differences, with the interval of confidence at
// least 1 - alpha that inverts the Mann-Whitney test. It takes O(n log n) time.
func Shift(a, b []float64, alpha float64) Estimate {
	negated := make([]float64, len(a))
	for i, x := range sorted(a) {
		negated[len(a)-1-i] = -x
	}
	grid := sums{negated, sorted(b), false}
	if max(len(a), len(b)) > exactUpTo {
		return grid.estimate(normalCut(grid.count(), float64(grid.count())*float64(len(a)+len(b)+1)/12, alpha))
	}
	return grid.estimate(exactCut(untiedRankSumMass(len(a), len(b)), alpha))
}

// exactCut counts the lowest values of a symmetric statistic that a test at
// level alpha rejects.
func exactCut(mass []float64, alpha float64) int64 {
	tail := 0.0
	for k, p := range mass {
		if tail += p; 2*tail >= alpha {
			return int64(k)
		}
	}
	return int64(len(mass))
}

// normalCut is exactCut for a statistic from 0 to top that is close to normal.
func normalCut(top int64, variance, alpha float64) int64 {
	return int64(max(0, math.Floor(float64(top)/2+0.5-CriticalZ(alpha)*math.Sqrt(variance))))
}

// sums stands for every x[i] + y[j] of two rising lists without storing them.
type sums struct {
	x, y     []float64
	triangle bool // only those with i <= j
}

func (s sums) count() int64 {
	if n := int64(len(s.x)); s.triangle {
		return n * (n + 1) / 2
	}
	return int64(len(s.x)) * int64(len(s.y))
}

// estimate returns the median, between the cut-th sums from either end.
func (s sums) estimate(cut int64) Estimate {
	n := s.count()
	if n == 0 {
		return unbounded(math.NaN())
	}
	probes := new([]probe)
	median := s.nth((n+1)/2, probes)
	if n%2 == 0 {
		median = median/2 + s.nth(n/2+1, probes)/2
	}
	if cut < 1 {
		return unbounded(median)
	}
	return Estimate{median, s.nth(cut, probes), s.nth(n+1-cut, probes)}
}

// A probe is what split found at one pivot.
type probe struct {
	pivot, below, above float64
	count               int64
}

// secantSteps bounds the guesses of one search, so that sums that are far from
// smooth cost little more than bisection.
const secantSteps = 12

// nth returns the k-th lowest sum, from 1, by narrowing a range between actual
// sums. It starts from the probes of earlier searches, and adds its own.
func (s sums) nth(k int64, probes *[]probe) float64 {
	low, high := s.x[0]+s.y[0], s.x[len(s.x)-1]+s.y[len(s.y)-1]
	var nearest, second *probe // to k, with different counts
	off := func(p *probe) int64 { return max(p.count-k, k-p.count) }
	learn := func(p probe) {
		if p.count >= k {
			high = min(high, p.below)
		} else {
			low = max(low, p.above)
		}
		switch {
		case nearest != nil && p.count == nearest.count:
		case nearest == nil || off(&p) < off(nearest):
			nearest, second = &p, nearest
		case second == nil || off(&p) < off(second):
			second = &p
		}
	}
	for _, p := range *probes {
		learn(p)
	}
	for step := 0; low < high; step++ {
		p := probe{pivot: low/2 + high/2}
		if second != nil && step < secantSteps {
			slope := (second.pivot - nearest.pivot) / float64(second.count-nearest.count)
			if guess := nearest.pivot + slope*(float64(k-nearest.count)-0.5); low <= guess && guess < high {
				p.pivot = guess
			} else if off(nearest) < 3 { // the answer is among the sums next to it
				p.pivot = min(max(guess, low), math.Nextafter(high, low))
			}
		}
		if !(low <= p.pivot && p.pivot < high) {
			p.pivot = low
		}
		p.count, p.below, p.above = s.split(p.pivot)
		learn(p)
		*probes = append(*probes, p)
	}
	return low
}

// split counts the sums at or below a pivot, and finds the nearest on each side.
func (s sums) split(pivot float64) (count int64, below, above float64) {
	below, above = math.Inf(-1), math.Inf(1)
	end := len(s.y)
	for i, x := range s.x {
		for end > 0 && x+s.y[end-1] > pivot {
			end--
		}
		start := 0
		if s.triangle {
			start = i
		}
		if end > start {
			count += int64(end - start)
			if sum := x + s.y[end-1]; sum > below {
				below = sum
			}
		}
		if next := max(end, start); next < len(s.y) && x+s.y[next] < above {
			above = x + s.y[next]
		}
	}
	return count, below, above
}
