package check

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/stats"
)

const (
	// DefaultTolerance lies halfway between no change and the 10% that a check
	// is to catch, so noise must go as far for a false alarm as for a miss.
	DefaultTolerance = 0.05
	// falseAlarms bounds the chance that noise alone makes any of a check's
	// ratios look worse. The rest of 2 in 100 is left to the other findings.
	falseAlarms = 0.015
	// mostSittings bounds how often a study is measured in one check.
	mostSittings = 4
	// trim is the share of rounds set aside at each end, so that a disturbed
	// round moves neither an estimate nor its error.
	trim = 0.2
	// drift is the spread of a ratio between sittings on a steady machine. All
	// rounds of a sitting share it, so they cannot show it.
	drift = 0.01
	// mostWidening bounds how far fresh rounds may raise the record's variance.
	mostWidening = 2.5
)

// A level is an estimate of a log ratio.
type level struct {
	value, variance, freedom float64
}

// levelOf returns the trimmed mean of some rounds with Yuen's variance, which
// is infinite if there are too few.
func levelOf(rounds []float64) level {
	x := slices.Sorted(slices.Values(rounds))
	cut := int(trim * float64(len(x)))
	kept := x[cut : len(x)-cut]
	n := float64(len(kept))
	l := level{stats.Mean(kept), math.Inf(1), 1}
	if n < 2 {
		return l
	}
	for i := range cut {
		x[i], x[len(x)-1-i] = kept[0], kept[len(kept)-1]
	}
	mean, squares := stats.Mean(x), 0.0
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	l.variance, l.freedom = squares/(n*(n-1)), n-1
	return l
}

// widened allows for what a record cannot show of its own error: the drift of
// its one sitting, and that a dozen rounds may lie close together by luck. The
// fresh rounds betray such luck, but they may also come from a noisier machine.
func (l level) widened(fresh level) level {
	alike := fresh.variance * (fresh.freedom + 1) / (l.freedom + 1)
	l.variance = max(l.variance, min(alike, mostWidening*l.variance)) + drift*drift
	return l
}

// ratios holds the rounds' log ratios of the chosen candidate's time
// over a rival's in one case.
type ratios struct {
	recorded []float64   // nil when the rival is the candidate's earlier self, and the ratio should be 1
	sittings [][]float64 // fresh
}

// A rule judges one of a family of ratios.
type rule struct {
	tolerance float64 // 0.05 is 5%
	family    int
}

// A judgement is what a rule finds. Its figures are logs.
type judgement struct {
	before, now float64
	doubt       float64 // how large a rise noise could explain
	visible     float64 // the least rise that would be caught 95 times in 100
	worse       bool
	open        bool // another sitting could change the finding
}

// judge calls a ratio worse if it has risen by more than the tolerance, by more
// than the noise of both sides explains, and in most of at least two sittings.
func (r rule) judge(x ratios) judgement {
	before, now := level{freedom: 1}, levelOf(slices.Concat(x.sittings...))
	if x.recorded != nil {
		before = levelOf(x.recorded).widened(now)
	}
	j := judgement{before: before.value, now: now.value, doubt: r.doubt(before, now)}
	rise, limit := now.value-before.value, math.Log1p(r.tolerance)
	j.visible = max(limit, j.doubt) + stats.CriticalZ(0.1)*math.Sqrt(before.variance+now.variance)

	var risen tally
	for _, s := range x.sittings {
		risen.add(levelOf(s).value-before.value > limit/2)
	}
	j.worse = rise > max(limit, j.doubt) && risen.confirmed()

	// No number of fresh rounds removes the record's own doubt.
	reach := rise + 2*math.Sqrt(now.variance)
	j.open = !j.worse && reach > limit && reach > r.doubt(before, level{freedom: 1})
	return j
}

// doubt is the one-sided critical difference of Yuen's test, which unlike a
// rank test allows the two sides different spreads, with Bonferroni's correction.
func (r rule) doubt(a, b level) float64 {
	variance := a.variance + b.variance
	if variance == 0 || math.IsInf(variance, 1) {
		return variance
	}
	freedom := variance * variance / (a.variance*a.variance/a.freedom + b.variance*b.variance/b.freedom)
	return stats.CriticalT(2*falseAlarms/float64(r.family), freedom) * math.Sqrt(variance)
}

// A tally counts the sittings in which something was seen.
type tally struct{ seen, of int }

func (t *tally) add(seen bool) {
	if t.of++; seen {
		t.seen++
	}
}

// confirmed reports that it was seen twice, and more often than not.
func (t tally) confirmed() bool { return t.seen >= 2 && 2*t.seen > t.of }

// open reports that it is neither confirmed nor outvoted.
func (t tally) open() bool { return t.seen > 0 && !t.confirmed() && 2*t.seen >= t.of }
