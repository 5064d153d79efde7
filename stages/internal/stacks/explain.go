package stacks

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Explain fills in where the recordings of e's two candidates differ. They have the same rounds, and at least
// two. Each table gets the top rows, and those of the collector and the cause.
func Explain(e *result.Explanation, a, b *Recording, alpha float64, top int) {
	slow := slowness(a, b)
	timeA, timeB := a.times(toOwnCode, slow), b.times(toOwnCode, slow)
	e.Rounds, e.ANS, e.BNS = len(slow), rounded(timeA.total()), rounded(timeB.total())
	if timeA.mean(waiting).Amount > e.ANS/2 {
		e.Waits = append(e.Waits, e.A)
	}
	if timeB.mean(waiting).Amount > e.BNS/2 {
		e.Waits = append(e.Waits, e.B)
	}
	e.ACosts, e.BCosts = a.times(toAnyCode, slow).costs(top), b.times(toAnyCode, slow).costs(top)
	e.AProfile, e.BProfile = a.merged(slow), b.merged(slow)

	total := test(timeA, timeB, alpha, owners(timeA, timeB)...)
	rows := differences(timeA, timeB, alpha)
	inA, inB := a.functions(slow), b.functions(slow)
	cause, located := causeAmong(rows, total.Value, inA, inB)
	switch {
	case cause.owner != waiting && !haveCommonCode(inA, inB):
		e.Finding, located = result.NoCommonCode, false
	case located:
		e.Finding, e.Cause = result.InOnePlace, new(cause.time())
		if total.significant() {
			e.Share = rounded(cause.Value / total.Value)
		}
	case total.significant():
		e.Finding = result.SpreadOut
	default:
		e.Finding = result.NoDifference
	}
	for i, r := range rows {
		if i < top || r.owner == collector || located && r.owner == cause.owner {
			e.Functions = append(e.Functions, r.time())
		}
	}
	for i, r := range allocations(a, b, alpha) {
		isCause := located && r.owner == cause.owner && r.significant()
		if isCause {
			e.CauseAllocates = new(r.allocation())
		}
		if i < top || isCause {
			e.Allocations = append(e.Allocations, r.allocation())
		}
	}
}

// slowness returns by what factor each round took more of the processor than the usual one. A noisy machine, or a
// dear input, slows every function of both sides alike. That says nothing of where they differ, so it is divided out.
func slowness(a, b *Recording) []float64 {
	both := make([]float64, len(a.Rounds))
	for i := range both {
		both[i] = a.Rounds[i].CPU + b.Rounds[i].CPU
	}
	usual := stats.Median(both)
	for i, own := range both {
		both[i] = 1
		if own > 0 && usual > 0 {
			both[i] = own / usual
		}
	}
	return both
}

// allocations has no rows unless every round of both sides has counted them.
func allocations(a, b *Recording, alpha float64) []row {
	of := func(r Round) map[int]Weight { return r.Allocations }
	if slices.ContainsFunc(slices.Concat(a.Rounds, b.Rounds), func(r Round) bool { return of(r) == nil }) {
		return nil
	}
	return differences(a.book(toOwnCode, of), b.book(toOwnCode, of), alpha)
}

// functions returns the share of the sampled time for which each of the user's functions was on the stack.
// Where the user has none, it has the outermost function of the library.
func (r *Recording) functions(slowness []float64) map[owner]float64 {
	shares, total := map[owner]float64{}, 0.0
	for i, ns := range r.meanTimes(slowness) {
		total += ns
		on := map[owner]bool{}
		if payer, ok := toOwnCode(r, r.Stacks[i]); ok {
			on[owner{function: payer.Function}] = true
		}
		for _, frame := range r.Stacks[i].Frames {
			if f := r.Frames[frame]; f.Own {
				on[owner{function: f.Function}] = true
			}
		}
		for o := range on {
			shares[o] += ns
		}
	}
	for o := range shares {
		shares[o] /= max(total, math.SmallestNonzeroFloat64)
	}
	return shares
}

// haveCommonCode reports that both run a function, and that it is more than a trifle to one of them.
// A side without any sample may run anything.
func haveCommonCode(a, b map[owner]float64) bool {
	const trifle = 0.05
	for o, inA := range a {
		if inB, common := b[o]; common && max(inA, inB) > trifle {
			return true
		}
	}
	return len(a) == 0 || len(b) == 0
}

// causeAmong returns the significant row that accounts for most of the total difference. Functions that only one
// side runs may just stand in for each other, so none of them accounts for more than they all differ by together.
func causeAmong(rows []row, total float64, inA, inB map[owner]float64) (cause row, found bool) {
	oneSided := func(r row) bool { return r.function != "" && (inA[r.owner] == 0 || inB[r.owner] == 0) }
	sign, net, most := math.Copysign(1, total), 0.0, 0.0
	for _, r := range rows {
		if oneSided(r) {
			net += sign * r.Value
		}
	}
	for _, r := range rows {
		part := sign * r.Value
		if oneSided(r) {
			part = min(part, net)
		}
		if r.significant() && r.owner != others && part > most {
			cause, found, most = r, true, part
		}
	}
	return cause, found
}
