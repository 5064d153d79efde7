package rank

import (
	"math"
	"slices"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// fewFunctions is the least on which an uncorrected Wilcoxon test can pass 0.05.
const fewFunctions = 6

func (a *analysis) caveats(out *Output) []result.Reason {
	caveats := slices.Concat(gaps(out), a.power(out))
	if a.traced {
		caveats = slices.Concat(caveats, a.lastDigits(out), a.targetCaveats(), a.costCaveats(out))
	}
	return caveats
}

// lastDigits names the functions that the two leaders both solved, and on which
// they are ranked apart all the same.
func (a *analysis) lastDigits(out *Output) []result.Reason {
	names := out.standings()
	if len(names) < 2 {
		return nil
	}
	var functions []string
	for i, row := range out.byFunction() {
		first, second := row[slices.Index(out.Names, names[0])], row[slices.Index(out.Names, names[1])]
		optimum := a.in.Functions[i].Optimum
		if optimum != nil && first.Rank != nil && *first.Rank != *second.Rank &&
			max(math.Abs(*first.Mean-*optimum), math.Abs(*second.Mean-*optimum)) <= solved {
			functions = append(functions, first.Function)
		}
	}
	if functions == nil {
		return nil
	}
	return []result.Reason{reason.LastDigits.Of(names[:2]...).Quoting(functions...)}
}

// gaps names what the ranking leaves out.
func gaps(out *Output) (caveats []result.Reason) {
	if out.Functions == 0 {
		return []result.Reason{reason.NothingRanked}
	}
	var functions []string
	for _, row := range out.byFunction() {
		if !slices.ContainsFunc(row, func(e Entry) bool { return e.Rank != nil }) {
			functions = append(functions, row[0].Function)
		}
	}
	if functions != nil {
		caveats = append(caveats, reason.FunctionsUnranked.Quoting(functions...))
	}
	if names := slices.DeleteFunc(slices.Clone(out.Names), func(name string) bool { return out.Ranks[name] > 0 }); len(names) > 0 {
		caveats = append(caveats, reason.Unscored.Of(names...).Counting(len(names)))
	}
	return caveats
}

// power warns when the functions are too few for the tests to say much.
func (a *analysis) power(out *Output) []result.Reason {
	if len(out.Pairs) == 0 {
		return nil
	}
	level := a.alpha
	if a.Correction != "none" {
		level /= float64(len(out.Pairs))
	}
	functions := out.mostShared()
	switch least := stats.FewestRounds(level, false); {
	case functions < least:
		return []result.Reason{reason.TooFewFunctions.Counting(functions, least)}
	case functions < fewFunctions:
		return []result.Reason{reason.FewFunctions.Counting(functions, fewFunctions)}
	}
	return nil
}

// mostShared returns the most functions on which any pair is tested.
func (o *Output) mostShared() (most int) {
	rows := o.byFunction()
	for i := range o.Names {
		for j := range i {
			shared := 0
			for _, row := range rows {
				shared += min(1, row[i].Seeds, row[j].Seeds)
			}
			most = max(most, shared)
		}
	}
	return most
}

func (a *analysis) targetCaveats() []result.Reason {
	var guessed []string
	for _, f := range a.in.Functions {
		if _, given := a.query().Given(f); !given && f.Optimum == nil && f.BestSeen != nil {
			guessed = append(guessed, f.Name)
		}
	}
	if guessed == nil {
		return nil
	}
	return []result.Reason{reason.NoOptimum.Quoting(guessed...)}
}

func (a *analysis) costCaveats(out *Output) (caveats []result.Reason) {
	budget, scored := a.in.Budget, 0
	for _, e := range out.Summary {
		scored += e.Seeds
	}
	if late := len(a.in.Trials) - scored; late > 0 {
		caveats = append(caveats, reason.NoScoreYet.Counting(late).For(a.when()))
	}
	if budget.CU > 0 && a.AtCU > budget.CU || budget.Iter > 0 && a.AtIter > budget.Iter {
		caveats = append(caveats, reason.PastBudget.For(a.when()))
	} else if a.AtIter > 0 && budget.CU > 0 && slices.ContainsFunc(a.in.Trials, func(t optimize.Trial) bool { return t.Evaluations < a.AtIter }) {
		caveats = append(caveats, reason.EndedSooner.Counting(a.AtIter))
	}
	if a.AtCU > 0 && budget.CU == 0 {
		caveats = append(caveats, reason.TimedScores.For(a.when()))
	}
	asked := cache.KeyOf(a.query())
	if !slices.ContainsFunc(a.in.Serves, func(q optimize.Query) bool { return cache.KeyOf(q) == asked }) {
		caveats = append(caveats, reason.Thinned)
	}
	return caveats
}

// when returns the cost at which scores are taken.
func (a *analysis) when() result.Reason {
	switch {
	case a.AtCU > 0:
		return reason.AtCost.With(a.AtCU)
	case a.AtIter > 0:
		return reason.AtEvaluation.Counting(a.AtIter)
	}
	return reason.AtEnd
}
