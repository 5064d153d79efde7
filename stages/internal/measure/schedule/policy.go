package schedule

import (
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// DefaultBudget is the time for the rounds of one pair in one case. A budget of at least
// this much stretches to the fewest rounds that can decide; a smaller one is kept to.
const DefaultBudget = 5 * time.Second

// longRound is the length from which a larger budget goes into more rounds.
const longRound = 250 * time.Millisecond

// minorShare is the part of the budget that goes to tests on which no decision rests.
const minorShare = 5

// A Policy holds the limits within which needs are served.
//
// It keeps the rate of false winners however often sampling is taken up again. A test is
// read at the interim looks of stats.IsLook, where only a verdict by verdict.Margin ends the
// sampling, and at one final look for each budget, where the clock ended it. The final look
// has most of alpha, so a verdict there without the margin must stand at the next interim look.
type Policy struct {
	// Rounds, if set, is the fixed number that every candidate gets. No need is then asked for.
	Rounds int
	Budget time.Duration
	// Turns, if set, is a budget in rounds, in place of the one in time.
	Turns int
	// MostRounds is where a pair stops although its budget is not spent.
	MostRounds int
	// Stretch lets a pair have the fewest rounds that can decide, however small the budget.
	Stretch bool
	// Patience, if set, is how many budgets a pair may take by the clock on the wall, whatever the time goes to.
	Patience int
	// Distant says that each order costs a wait, as in a cluster's queue, so that looks are skipped.
	Distant bool
}

// NewPolicy returns the policy for a budget, which may be nil. A case gets mostRounds,
// or more if the budget is so large that they would be long.
func NewPolicy(budget *time.Duration, mostRounds int) Policy {
	p := Policy{Budget: DefaultBudget}
	if budget != nil {
		p.Budget = *budget
	}
	p.MostRounds, p.Stretch = max(mostRounds, int(p.Budget/longRound)), p.Budget >= DefaultBudget
	return p
}

// ForBenches returns the policy for a package's own benchmarks. A sample of one may be long, and one budget must serve
// them all, so it stretches. Links, set-up and time lost to a busy machine are free of the budget, so they need a bound.
func (p Policy) ForBenches() Policy {
	p.Stretch, p.Patience = true, 6
	return p
}

func (p Policy) order(progress Progress) *Order {
	return &Order{Progress: progress.Clone(), Budget: p.Budget, MostRounds: p.MostRounds}
}

// First returns the order that opens a case with some candidates.
func (p Policy) First(names []string, opening []Need) *Order {
	o, each := p.order(Progress{}), max(1, p.Rounds)
	runs := make(map[string]bool, len(names))
	for _, name := range names {
		runs[name] = true
		o.Goals = append(o.Goals, Goal{A: name, Rounds: each, Least: each})
	}
	for _, need := range opening {
		if p.Rounds == 0 && runs[need.A] && (need.B == "" || runs[need.B]) {
			o.Goals = append(o.Goals, p.goal(need, o.Progress))
		}
	}
	return o
}

// A Standing is a case as the scheduler finds it.
type Standing struct {
	Progress
	// Sampled says that this run has added rounds to it.
	Sampled bool
}

// Next returns the orders that serve some needs, by case. It returns none once the
// budget allows no more, and asked again with the same rounds it still returns none.
func (p Policy) Next(needs []Need, standing func(result.Case) Standing) map[result.Case]*Order {
	orders := map[result.Case]*Order{}
	if p.Rounds > 0 {
		return orders
	}
	for _, need := range needs {
		for at, goal := range p.serve(need, standing) {
			if orders[at] == nil {
				orders[at] = p.order(standing(at).Progress)
			}
			orders[at].Goals = append(orders[at].Goals, goal)
		}
	}
	return orders
}

// serve returns a goal for each of the shortest cases of a need. They set the units of
// its test together, so if one of them cannot go on, none does.
func (p Policy) serve(need Need, standing func(result.Case) Standing) map[result.Case]Goal {
	rounds, sampled := math.MaxInt, false
	var shortest []result.Case
	for _, at := range need.Cases {
		s := standing(at)
		n := s.shared(need.A, need.B, s.Rounds)
		if n < rounds {
			rounds, shortest = n, nil
		}
		if n == rounds {
			shortest = append(shortest, at)
		}
		sampled = sampled || s.Sampled
	}
	// Stored rounds get no more for the sake of the report, or of a verdict that an interim
	// look has passed. So an edit that leaves the decision alone measures nothing.
	if !sampled && (need.Minor || need.Narrow && stats.IsLook(rounds)) {
		return nil
	}
	// Ending at an interim look spends no more of alpha than reading it did.
	if need.Faint && stats.IsLook(rounds) && p.Budget <= DefaultBudget {
		return nil
	}
	goals := map[result.Case]Goal{}
	for _, at := range shortest {
		progress := standing(at).Progress
		goals[at] = p.goal(need, progress)
		if !goals[at].open(progress) {
			return nil
		}
	}
	return goals
}

// needsConfirming reports a verdict at a final look that lacks the margin, although its rounds could have had it.
func needsConfirming(need Need, rounds int) bool {
	return need.Narrow && !need.Minor && !stats.IsLook(rounds) && stats.LeastP(rounds, true) < need.Level/verdict.Margin
}

// goal returns how far a need takes its candidates in one case.
func (p Policy) goal(need Need, progress Progress) Goal {
	n := progress.shared(need.A, need.B, progress.Rounds)
	g := Goal{A: need.A, B: need.B, Budget: p.Budget, Wall: time.Duration(p.Patience) * p.Budget}
	if need.Glance > n && p.Stretch {
		g.Rounds, g.Least = need.Glance, need.Glance
		return g
	}
	most := p.MostRounds
	if need.Minor {
		g.Budget, most = p.Budget/minorShare, min(most, firstLook(0, need.Level/verdict.Margin))
	}
	switch {
	case needsConfirming(need, n):
		g.Least = firstLook(n, need.Level)
	case stats.IsLook(n) && !need.Narrow && !need.Minor && !progress.hadFinalLook(need.A, need.B):
		g.Least = n + 1 // a test does not end undecided on an interim look, which has little of alpha
	}
	if p.Stretch && !need.Narrow {
		g.Least = max(g.Least, p.fewest(need))
	}
	if p.Turns > 0 {
		g.Budget, most = math.MaxInt64, min(most, p.Turns)
	}
	look := stats.NextLook(max(n, g.Least-1))
	if p.Distant {
		look = stats.NextLook(max(look, 2*n-1))
	}
	if need.B == "" && n < aloneRounds {
		look = max(aloneRounds, need.Least)
	}
	g.Rounds = max(g.Least, min(look, most))
	return g
}

// minorLevel is the p that the rounds of a minor need must be able to reach, so that its ratio has an interval.
const minorLevel = 0.05

// fewest returns the rounds without which a need's test cannot pass, if those are within reach.
func (p Policy) fewest(need Need) int {
	if need.Minor {
		return stats.FewestRounds(minorLevel, true)
	}
	fewest := stats.FewestRounds(need.Level, true)
	if need.Least <= p.MostRounds {
		fewest = max(fewest, need.Least)
	}
	return fewest
}

// firstLook returns the first interim look after n rounds at which a test can pass a level.
func firstLook(n int, level float64) int {
	look := stats.NextLook(n)
	for least := stats.LeastP(look, true); least >= level && least > 0; least = stats.LeastP(look, true) {
		look = stats.NextLook(look)
	}
	return look
}

// Effort says what the rounds of a case took, and why they ended, given the needs that are left.
func Effort(at result.Case, progress Progress, left []Need, sidelined []string) result.Effort {
	e := result.Effort{Case: at, Rounds: progress.Rounds, Spent: float64(progress.Spent()), Settled: true}
	var minor, major bool
	for _, need := range left {
		if !need.Narrow {
			minor, major = minor || need.Minor, major || !need.Minor
		}
	}
	e.Settled, e.Spared = !minor && !major, minor && !major
	for _, name := range sidelined {
		if run := progress.Runs[name]; !run.Failed && len(run.Rounds) > 0 && len(run.Rounds) < progress.Rounds {
			e.Stopped = append(e.Stopped, name)
		}
	}
	slices.Sort(e.Stopped)
	return e
}
