package race

import (
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

const (
	defaultBudget = 5 * time.Second
	// aloneRounds describe a candidate that has no rival.
	aloneRounds = 10
	// medianRounds are the fewest that give a median its interval.
	medianRounds = 6
)

func (r *race) budget() time.Duration {
	if r.Budget != nil {
		return *r.Budget
	}
	return defaultBudget
}

// mostRounds bounds the links that a case can ask for. Commands need none.
func (r *race) mostRounds() int {
	if r.Repetitions != nil {
		return min(r.Rounds, *r.Repetitions)
	}
	most := 300
	if r.UnderLoad || slices.ContainsFunc(r.Entrants, func(e Entrant) bool { return !e.Command }) {
		most = 64
	}
	return max(most, int(r.budget()/(250*time.Millisecond)))
}

// horizon returns the round up to which it is worth building ahead.
func (r *race) horizon(round int, spent time.Duration) int {
	if r.Repetitions != nil {
		return r.mostRounds()
	}
	if round == 0 {
		return 2
	}
	if round >= r.mostRounds() {
		return stats.NextLook(round)
	}
	affordable := int(float64(round) * float64(r.budget()) / float64(max(spent, 1)))
	return min(stats.NextLook(round), r.mostRounds(), max(affordable, round+2))
}

// continuing returns the candidates that go on after n rounds: those of a pair that
// is still open. A candidate that has stopped never starts again, so that all the
// rounds of a pair are shared.
func (r *race) continuing(running []*candidate, n int) []*candidate {
	switch {
	case n >= r.mostRounds() && (r.Repetitions != nil || len(running) == 1):
		return nil
	case r.Repetitions != nil:
		return running
	case len(running) == 1 && r.countsRounds():
		if n < medianRounds || r.lacksOperations(running[0]) {
			return running
		}
	case len(running) == 1 && n < aloneRounds && running[0].spent < r.budget():
		return running
	}
	open := map[*candidate]bool{}
	for a, b := range pairs(running) {
		if !r.isOpen(a, b, n) {
			continue
		}
		if shownA, shownB := r.shown(a, n), r.shown(b, n); shownA || shownB {
			a.Stopped, b.Stopped = a.Stopped || shownA, b.Stopped || shownB
		} else {
			open[a], open[b] = true, true
		}
	}
	if left := slices.DeleteFunc(slices.Clone(running), func(l *candidate) bool { return l.Stopped }); len(left) == 1 && len(running) > 1 {
		return r.continuing(left, n)
	}
	return slices.DeleteFunc(running, func(l *candidate) bool { return !open[l] })
}

// shown reports that a candidate which cannot be chosen has had its due: the rounds
// that give its ratios an interval, and a small part of the budget.
func (r *race) shown(l *candidate, n int) bool {
	return l.RuledOut && n >= stats.FewestRounds(r.alpha(), true) && l.spent >= r.budget()/20
}

// A standing is what a pair's looks have found so far.
type standing int

const (
	unsettled  standing = iota
	settled             // as of its last look
	confirming          // it is past its final look
	cut                 // it was left open as the race is Brief
)

func pairOf(a, b *candidate) [2]int { return [2]int{min(a.index, b.index), max(a.index, b.index)} }

// isOpen says whether a pair needs another round. It looks at the data only
// where the test has set alpha aside for that.
func (r *race) isOpen(a, b *candidate, n int) bool {
	if r.unkept(a) || r.unkept(b) {
		return false
	}
	ahead := 1.5 // rounds, with room for a slow one
	if stats.IsLook(n + 1) {
		ahead++ // a race does not end undecided on an interim look
	}
	pair, margin, broke := pairOf(a, b), r.Family*verdict.Margin, r.account(a, b, ahead) > r.budget()
	if r.countsRounds() {
		broke = n >= r.enoughTurns() && !r.lacksOperations(a) && !r.lacksOperations(b)
	}
	look := func(family int, otherwise standing) standing {
		if r.standings[pair] = otherwise; r.decided(a, b, family) {
			r.standings[pair] = settled
		}
		return r.standings[pair]
	}
	switch was := r.standings[pair]; {
	case was == confirming:
		if !stats.IsLook(n) || !r.canClear(n, r.Family) {
			return true
		}
		look(r.Family, unsettled)
		return false
	case n > r.mostRounds()+1: // it has had its final look, and runs on only beside pairs that are being confirmed
		return false
	case stats.IsLook(n) && broke: // one more round makes the next look the final one, which has more alpha
		return look(r.Family, unsettled) == unsettled
	case stats.IsLook(n) && r.Brief > 0 && n >= r.briefRounds():
		look(margin, cut)
		return false
	case stats.IsLook(n):
		return look(margin, unsettled) == unsettled
	case was == settled:
		return false
	// The looks to come would be dear. But a pair that has used up its budget ends as in a full race, which would give it no more.
	case r.Brief > 0 && !broke && r.canClear(n, max(r.Family, r.Brief*verdict.Margin)) && r.account(a, b, 0) > r.budget()/5:
		look(margin, cut)
		return false
	// A benchmark's sample may be long, and one budget must serve a package of them.
	case n < r.mostRounds() && (!broke || (r.Budget == nil || a.Fixed > 0) && n < stats.FewestRounds(r.alpha()/float64(r.Family), true)):
		return true
	// The final look has most of alpha, and so most of the false winners. One that
	// it finds without the margin must stand at a later look, which has little.
	case r.Budget == nil && !r.UnderLoad && r.canClear(n, margin) && r.decided(a, b, r.Family) && !r.decided(a, b, margin):
		r.standings[pair] = confirming
		return true
	}
	return false
}

// canClear reports that n rounds which all agree would pass as one of family tests.
func (r *race) canClear(n, family int) bool { return stats.LeastP(n, true)*float64(family) < r.alpha() }

// briefRounds is the first look at which an obvious difference closes its pair.
func (r *race) briefRounds() int {
	n := stats.NextLook(0)
	for n < r.mostRounds() && !r.canClear(n, r.Family*verdict.Margin) {
		n = stats.NextLook(n)
	}
	return n
}

// alpha is the strictest of the stages that will test the samples.
func (r *race) alpha() float64 {
	alpha := r.Rules.Alpha
	for _, rules := range r.Further {
		alpha = min(alpha, rules.Alpha)
	}
	return alpha
}

// decided reports whether a pair has a verdict under all the rules, on time and
// on each objective that more rounds could tell more about.
func (r *race) decided(a, b *candidate, family int) bool {
	tested := [][]float64{logRatios(a, b)}
	if r.UnderLoad && !slices.ContainsFunc(r.objectives(), metric.Time.Is) {
		tested = nil
	} else if n := len(tested[0]); verdict.Belied(a.times[:n], b.times[:n], stats.Median(tested[0])) {
		return false // more rounds dilute a stall, but not a cost that recurs
	}
	sa, sb := a.series(), b.series()
	for _, m := range r.objectives() {
		if m.Is(metric.Time) {
			continue
		}
		if m.Short(sa) > 0 || m.Short(sb) > 0 {
			return false
		}
		_, _, exactA := m.Exact(sa)
		_, _, exactB := m.Exact(sb)
		if as, bs := metric.Matched(m.Rounds(sa), m.Rounds(sb)); len(as) > 0 && (!exactA || !exactB) {
			tested = append(tested, verdict.LogRatios(as, bs))
		}
	}
	for _, rules := range append([]verdict.Rules{r.Rules}, r.Further...) {
		if slices.ContainsFunc(tested, func(ratios []float64) bool { return !verdict.Settled(ratios, rules, family) }) {
			return false
		}
	}
	return true
}

func (r *race) objectives() (metrics []metric.Metric) {
	for _, name := range r.Objectives {
		if m, err := metric.Named(name, r.Metrics); err == nil { // the stage that names it reports the error
			metrics = append(metrics, m)
		}
	}
	return metrics
}

func (l *candidate) series() *result.Series {
	return &result.Series{Samples: l.Samples, Rounds: l.Rounds, Readings: l.Readings, Turns: l.Turns}
}

// account returns the time that will count against a pair's budget some rounds
// ahead: that of every candidate but those far slower than both, which would starve
// a close race.
func (r *race) account(a, b *candidate, ahead float64) time.Duration {
	var spent time.Duration
	for _, l := range r.candidates {
		if r.UnderLoad || l.Estimate <= 3*max(a.Estimate, b.Estimate) {
			spent += l.spent
			if len(l.times) == len(a.times) { // it is still running
				spent += time.Duration(ahead * float64(l.last))
			}
		}
	}
	return spent
}
