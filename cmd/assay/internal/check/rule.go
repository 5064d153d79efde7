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

// widened allows for what a record cannot show of its own error: the drift of
// its one sitting, and that a dozen rounds may lie close together by luck. The
// fresh rounds betray such luck, but they may also come from a noisier machine.
func widened(l, fresh stats.Trimmed) stats.Trimmed {
	alike := fresh.Variance * (fresh.Freedom + 1) / (l.Freedom + 1)
	l.Variance = max(l.Variance, min(alike, mostWidening*l.Variance)) + drift*drift
	return l
}

// ratios holds the rounds' losses of the chosen candidate to a rival in one case.
type ratios struct {
	recorded []float64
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
	now := stats.Trim(slices.Concat(x.sittings...), trim)
	before := widened(stats.Trim(x.recorded, trim), now)
	alpha := falseAlarms / float64(r.family)
	j := judgement{before: before.Mean, now: now.Mean, doubt: stats.Yuen(before, now, alpha)}
	rise, limit := now.Mean-before.Mean, math.Log1p(r.tolerance)
	j.visible = max(limit, j.doubt) + stats.CriticalZ(0.1)*math.Sqrt(before.Variance+now.Variance)

	var risen tally
	for _, s := range x.sittings {
		risen.add(stats.Trim(s, trim).Mean-before.Mean > limit/2)
	}
	j.worse = rise > max(limit, j.doubt) && risen.confirmed()

	// No number of fresh rounds removes the record's own doubt.
	reach := rise + 2*math.Sqrt(now.Variance)
	j.open = !j.worse && reach > limit && reach > stats.Yuen(before, stats.Exactly(0), alpha)
	return j
}

// A tally counts the sittings in which something was seen.
type tally struct{ seen, of int }

func (t *tally) add(seen bool) {
	t.of++
	if seen {
		t.seen++
	}
}

// confirmed reports that it was seen twice, and more often than not.
func (t tally) confirmed() bool { return t.seen >= 2 && 2*t.seen > t.of }

// open reports that it is neither confirmed nor outvoted.
func (t tally) open() bool { return t.seen > 0 && !t.confirmed() && 2*t.seen >= t.of }
