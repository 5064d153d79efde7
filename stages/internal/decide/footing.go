package decide

import (
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Footing is what the evidence shows of the winner against one rival, over all cases.
type Footing int

// The footings. The last three are different things, which a report must not take for each other.
const (
	Ahead       Footing = iota
	Behind              // the rival is shown to be better
	Same                // the whole interval is within min_difference
	Close               // the figures are near each other, and the interval allows either order
	Unconfirmed         // the measurements are too few, or vary too much, whatever the figures
)

func (c *contest) footing(rival *entrant) Footing {
	o := c.first().between(c.winner, rival)
	switch {
	case c.surelyBeats(c.winner, rival):
		return Ahead
	case c.deciding(c.winner, rival).Verdict == result.BFaster:
		return Behind
	case c.first().lacks(c.winner, rival) > 0:
		return Unconfirmed
	case o.Verdict == result.Equivalent:
		return Same
	case o.Verdict == result.Undecided && near(o.Ratio, o.RatioLow, o.RatioHigh):
		return Close
	}
	return Unconfirmed
}

// near reports that a ratio has an interval, and is too near 1 for anyone to take the lead for granted.
func near(ratio, low, high *float64) bool {
	return ratio != nil && low != nil && high != nil && factor(*ratio) <= metric.Lopsided
}

// factor returns the larger figure of a ratio over the smaller.
func factor(ratio float64) float64 { return max(ratio, 1/ratio) }
