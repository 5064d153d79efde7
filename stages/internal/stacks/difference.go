package stacks

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A row is the test of one owner's cost in B against that in A.
type row struct {
	owner
	place result.Place
	a, b  Weight
	stats.Estimate
}

func (r row) significant() bool { return r.Low > 0 || r.High < 0 }

// leastTested is the share of both sides' sum below which a function is only one of the others, since each test
// widens the intervals of all. That sum says nothing of the difference, so to choose by it is no look at the data.
const leastTested = 0.005

// differences tests each owner, so that the chance of any false finding is at most alpha. The largest comes first.
func differences(a, b *ledger, alpha float64) []row {
	least := leastTested * (a.total() + b.total())
	for _, o := range owners(a, b) {
		if o != collector && o != others && a.mean(o).Amount+b.mean(o).Amount < least {
			a.fold(o)
			b.fold(o)
		}
	}
	tested := owners(a, b)
	var rows []row
	for _, o := range tested {
		r := test(a, b, alpha/float64(len(tested)), o)
		var inB bool
		if r.place, inB = b.place(o); !inB {
			r.place, _ = a.place(o)
		}
		r.owner = o
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(x, y row) int { return cmp.Compare(math.Abs(y.Value), math.Abs(x.Value)) })
	return rows
}

// test gives Student's interval of the rounds' differences in what some owners cost together. A few rounds
// may agree by chance, so it is never narrower than the number of samples allows, nor than the figures are given.
func test(a, b *ledger, alpha float64, of ...owner) row {
	paired := make([]float64, len(a.rounds))
	for i := range paired {
		for _, o := range of {
			paired[i] += b.rounds[i][o].Amount - a.rounds[i][o].Amount
		}
	}
	r := row{a: a.mean(of...), b: b.mean(of...), Estimate: stats.MeanInterval(paired, alpha)}
	counting := math.Hypot(a.noise(r.a), b.noise(r.b))
	half := max(r.High-r.Value, stats.CriticalZ(alpha)*counting, 1e-5*(r.a.Amount+r.b.Amount))
	r.Estimate = stats.Estimate{Value: rounded(r.Value), Low: rounded(r.Value - half), High: rounded(r.Value + half)}
	return r
}

// noise returns the standard error of a mean weight that is the share of a ledger's samples which fell on it.
func (l *ledger) noise(w Weight) float64 {
	// With two more samples on it and two more off it, a share of none or of all is not taken for certain.
	n := float64(l.sampled.Count + 4)
	share := float64(w.Count+2) / n
	return l.sampled.Amount * math.Sqrt(share*(1-share)/n)
}

// rounded keeps six digits. More would only fill the report.
func rounded(x float64) float64 { return unit.Significant(x, 6) }

func (r row) time() result.TimeDifference {
	return result.TimeDifference{
		Place: r.place, A: rounded(r.a.Amount), B: rounded(r.b.Amount),
		Difference: r.Value, Low: r.Low, High: r.High, Significant: r.significant(),
	}
}

func (r row) allocation() result.AllocationDifference {
	return result.AllocationDifference{
		Place: r.place, A: rounded(r.a.Amount), B: rounded(r.b.Amount), AObjects: rounded(r.a.Objects), BObjects: rounded(r.b.Objects),
		Difference: r.Value, Low: r.Low, High: r.High, Significant: r.significant(),
	}
}
