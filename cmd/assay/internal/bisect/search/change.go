package search

import (
	"math"

	"github.com/assay/assay/stages/result"
)

// A Change is by how much one commit is worse than another, with its interval. It is on a scale
// on which changes add up, the logarithm of their ratio. A bound that is open is infinite.
type Change struct {
	Estimate, Low, High float64
	// Held is the same in the metric's own terms.
	Held result.Held
}

// ChangeOf reads what a gate has held, of a metric of which more may be better.
func ChangeOf(h result.Held, higherIsBetter bool) Change {
	scale := func(x *float64, open float64) float64 {
		// A figure of zero has no ratio. The inverse sine is a logarithm that goes on through
		// zero, and is straight within the hundredth to which a count is read.
		const finest = 0.01
		switch {
		case x == nil:
			return open
		case h.Relative:
			return math.Log(max(*x, 0))
		}
		return math.Asinh(*x/finest) - math.Asinh(h.Before/finest)
	}
	c := Change{Estimate: scale(h.Estimate, 0), Low: scale(h.Low, math.Inf(-1)), High: scale(h.High, math.Inf(1)), Held: h}
	if higherIsBetter {
		c.Estimate, c.Low, c.High = -c.Estimate, -c.High, -c.Low
	}
	return c
}

// The ends of a search differ if the later is worse by more than Least. If the budget cannot
// show that, they are taken not to differ where they keep a limit of Tolerance, as in a check.
const (
	Least     = 0.02
	Tolerance = 0.05
)

// keeps is the rule by which a gate keeps a limit on worsening.
func (c Change) keeps(share float64) bool {
	return c.Estimate <= math.Log1p(share) && c.High < math.Log1p(2*share)
}

// surelyWorse reports a worsening that more rounds would not take back.
func (c Change) surelyWorse() bool {
	return c.Low > math.Log1p(Least) || c.Worse() && c.Low > c.Estimate/2
}

// Worse reports a worsening that is worth a search.
func (c Change) Worse() bool { return c.Low > 0 && c.Estimate > math.Log1p(Least) }

// Level reports that there is no worsening to be found. It holds once sampling is over.
func (c Change) Level() bool { return !c.Worse() && c.keeps(Tolerance) }

// OpenEnds returns those of the changes between the two ends, one for each case and metric,
// that need more rounds. One that is surely worse is enough to begin a search.
func OpenEnds(changes []Change) (open []Change) {
	for _, c := range changes {
		if c.surelyWorse() {
			return nil
		}
		if !c.keeps(Least) {
			open = append(open, c)
		}
	}
	return open
}

// A Position is where a commit stands between the two ends.
type Position struct {
	Rise Change // from the good end to the commit
	Rest Change // from the commit to the bad end
}

func (p Position) total() float64 { return p.Rise.Estimate + p.Rest.Estimate }

// Bad reports that the commit is nearer to the bad end.
func (p Position) Bad() bool { return p.Rise.Estimate > p.Rest.Estimate }

// clear reports that each of the two changes lies outside the interval of the other.
func (p Position) clear() bool {
	far, near := p.Rest, p.Rise
	if p.Bad() {
		far, near = near, far
	}
	return far.Low > near.Estimate && near.High < far.Estimate
}

// Between reports that the commit differs from both ends.
func (p Position) Between() bool { return p.Rise.Low > 0 && p.Rest.Low > 0 }

// beyond reports that the commit is far worse than the bad end, so some of its change was undone later.
func (p Position) beyond() bool { return p.Rest.High < 0 && -p.Rest.Estimate > p.total()/2 }
