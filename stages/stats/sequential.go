package stats

import "math"

// A look is a number of rounds at which sampling may stop for a decision, and
// the share of alpha that the test there may spend.
//
// Any other number of rounds means that the clock or a cap ended the sampling,
// which happens once and regardless of the ratios: that is the final look. All
// shares add up to 1, so the union bound holds whenever sampling stops. The
// schedule depends on neither alpha nor the number of tests, so the same rounds
// can be judged again under other settings.
type look struct {
	rounds int
	weight float64
}

var earlyLooks = [...]look{
	{10, 0.05}, {12, 0.06}, {15, 0.07}, {18, 0.07}, {22, 0.07}, {27, 0.06}, {33, 0.06}, {40, 0.06}, {50, 0.05},
}

const (
	finalWeight = 0.4
	// lateWeight is shared by the looks after the early ones, each half as late
	// again as the one before. The k-th takes 1/(k(k+1)) of it.
	lateWeight = 0.05
)

// lookFrom returns the first interim look at n rounds or more.
func lookFrom(n int) look {
	var l look
	for _, l = range earlyLooks {
		if l.rounds >= n {
			return l
		}
	}
	for k := 1.0; l.rounds < n && l.rounds < math.MaxInt/2; k++ {
		l = look{l.rounds + l.rounds/2, lateWeight / (k * (k + 1))}
	}
	return l
}

// IsLook reports whether sampling may stop for a decision after n rounds.
//
// When the clock or a cap ends the sampling at such a number, one more round is
// worth taking: it earns the far larger weight of the final look.
func IsLook(n int) bool { return lookFrom(n).rounds == n }

// NextLook returns the first interim look after n rounds.
func NextLook(n int) int { return lookFrom(n + 1).rounds }

// LookWeight returns the share of alpha that a test on n rounds may spend when
// sampling went on until decided.
func LookWeight(n int) float64 {
	if l := lookFrom(n); l.rounds == n {
		return l.weight
	}
	return finalWeight
}

// LeastP returns the p-value of n rounds that all favour one side: no test on n
// rounds gives less. If sequential it accounts for the looks, and then does not
// always fall as n grows.
func LeastP(n int, sequential bool) float64 {
	p := math.Ldexp(2, -n)
	if rounds := float64(n); n > exactUpTo {
		p = normalP(rounds*(rounds+1)/4, signedRankVariance(rounds))
	}
	if sequential {
		p /= LookWeight(n)
	}
	return min(1, p)
}

// FewestRounds returns the least n at which a paired test can give a p-value
// below level.
func FewestRounds(level float64, sequential bool) int {
	n := 1
	for p := 1.0; p >= level && p > 0; p = LeastP(n, sequential) {
		n++
	}
	return n
}
