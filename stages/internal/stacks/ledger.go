package stacks

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/stages/result"
)

// An owner is a row of a table: a function, or a kind of result.Place.
type owner struct{ function, kind string }

func (o owner) compare(other owner) int {
	return cmp.Or(cmp.Compare(o.function, other.function), cmp.Compare(o.kind, other.kind))
}

var (
	collector = owner{kind: result.Collector}
	waiting   = owner{kind: result.Waiting}
	runtime   = owner{kind: result.Runtime}
	others    = owner{kind: result.OtherFunctions}
)

var kindNames = map[string]string{
	result.Collector: "garbage collector", result.Waiting: "waiting", result.Runtime: "runtime", result.OtherFunctions: "other functions",
}

// An attribution says who pays for a stack.
type attribution func(*Recording, Stack) (Frame, bool)

// toOwnCode has the user's innermost function pay or, on a stack that has none, the outermost that is not the runtime's.
func toOwnCode(r *Recording, s Stack) (Frame, bool) {
	if f, ok := r.innermost(s, func(f Frame) bool { return f.Own }); ok {
		return f, true
	}
	s.Frames = slices.Clone(s.Frames)
	slices.Reverse(s.Frames)
	return toAnyCode(r, s)
}

// toAnyCode has the innermost function pay that is not the runtime's.
func toAnyCode(r *Recording, s Stack) (Frame, bool) {
	return r.innermost(s, func(f Frame) bool { return !f.Runtime })
}

// A ledger has what each owner has cost one candidate, round by round.
type ledger struct {
	rounds []map[owner]Weight
	places map[owner]result.Place
	// sampled is the part of the mean round that was shared out by samples, with their number.
	sampled Weight
}

// book returns a ledger of some weights of each round.
func (r *Recording) book(to attribution, weights func(Round) map[int]Weight) *ledger {
	l := &ledger{places: map[owner]result.Place{}}
	owners := make([]owner, len(r.Stacks))
	for i, s := range r.Stacks {
		switch f, ok := to(r, s); {
		case s.Collector:
			owners[i] = collector
		case !ok:
			owners[i] = runtime
		default:
			owners[i] = owner{function: f.Function}
			l.places[owners[i]] = f.place()
		}
	}
	for _, round := range r.Rounds {
		sums, own := map[owner]Weight{}, weights(round)
		for _, i := range slices.Sorted(maps.Keys(own)) { // so that the sums are the same in every run
			sums[owners[i]] = sums[owners[i]].plus(own[i])
		}
		l.rounds = append(l.rounds, sums)
	}
	return l
}

func (f Frame) place() result.Place {
	return result.Place{Name: cmp.Or(f.Name, f.Function), File: f.File, Line: cmp.Or(f.Start, f.Line)}
}

func (l *ledger) place(o owner) (result.Place, bool) {
	if o.kind != "" {
		return result.Place{Name: kindNames[o.kind], Kind: o.kind}, true
	}
	p, ok := l.places[o]
	return p, ok
}

// times returns the ledger of time, with each round's divided by its slowness.
func (r *Recording) times(to attribution, slowness []float64) *ledger {
	l := r.book(to, func(round Round) map[int]Weight { return round.Time })
	for i, round := range r.Rounds {
		sums := l.rounds[i]
		if round.Time == nil {
			sums[others] = Weight{Amount: round.CPU}
		}
		for o, w := range sums {
			sums[o] = Weight{Count: w.Count, Amount: w.Amount / slowness[i]}
			l.sampled.Count += w.Count
		}
		l.sampled.Amount += round.CPU / slowness[i] / float64(len(r.Rounds))
		if round.Waiting > 0 {
			sums[waiting] = Weight{Amount: round.Waiting}
		}
	}
	return l
}

// owners lists those of some ledgers, in a fixed order.
func owners(ledgers ...*ledger) []owner {
	var all []owner
	for _, l := range ledgers {
		for _, round := range l.rounds {
			all = slices.AppendSeq(all, maps.Keys(round))
		}
	}
	slices.SortFunc(all, owner.compare)
	return slices.Compact(all)
}

// mean returns what some owners cost together in the mean round, with the count of all their samples.
func (l *ledger) mean(of ...owner) (sum Weight) {
	for _, round := range l.rounds {
		for _, o := range of {
			sum = sum.plus(round[o])
		}
	}
	n := float64(len(l.rounds))
	return Weight{sum.Count, sum.Amount / n, sum.Objects / n}
}

func (l *ledger) total() float64 { return l.mean(owners(l)...).Amount }

// fold adds an owner's costs to those of the other functions.
func (l *ledger) fold(o owner) {
	for _, round := range l.rounds {
		round[others] = round[others].plus(round[o])
		delete(round, o)
	}
}

// costs returns the largest, and at most so many.
func (l *ledger) costs(top int) []result.Cost {
	costs := []result.Cost{}
	for _, o := range owners(l) {
		place, _ := l.place(o)
		costs = append(costs, result.Cost{Place: place, NS: rounded(l.mean(o).Amount)})
	}
	slices.SortStableFunc(costs, func(a, b result.Cost) int { return cmp.Compare(b.NS, a.NS) })
	return costs[:min(top, len(costs))]
}
