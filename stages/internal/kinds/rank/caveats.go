package rank

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/stats"
)

// fewFunctions is the least on which an uncorrected Wilcoxon test can pass 0.05.
const fewFunctions = 6

func (a *analysis) caveats(out *Output) []string {
	caveats := slices.Concat(gaps(out), a.power(out))
	if a.Assumed {
		caveats = slices.Insert(caveats, 0, "Lower scores are taken to be better. If more is better, as with throughput or accuracy, "+
			"this ranking is upside down: set higher_is_better to true, or to false to confirm it.")
	}
	if a.traced {
		caveats = slices.Concat(caveats, a.lastDigits(out), a.targetCaveats(), a.costCaveats(out))
	}
	return caveats
}

// lastDigits names the functions that the two leaders both solved, and on which
// they are ranked apart all the same.
func (a *analysis) lastDigits(out *Output) []string {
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
	return []string{fmt.Sprintf("On %s, %s and %s both came within 1e-8 of the optimum, so their order there rests on the last digits. To see which gets there first, set at_iter or at_cu.",
		phrase.List(functions), names[0], names[1])}
}

// gaps names what the ranking leaves out.
func gaps(out *Output) (caveats []string) {
	if out.Functions == 0 {
		return []string{"Nothing is ranked: no function has a score from every optimizer."}
	}
	var functions []string
	for _, row := range out.byFunction() {
		if !slices.ContainsFunc(row, func(e Entry) bool { return e.Rank != nil }) {
			functions = append(functions, row[0].Function)
		}
	}
	if functions != nil {
		caveats = append(caveats, fmt.Sprintf("The ranking leaves out %s, where not every optimizer has a score.", phrase.List(functions)))
	}
	if names := slices.DeleteFunc(slices.Clone(out.Names), func(name string) bool { return out.Ranks[name] > 0 }); len(names) > 0 {
		caveats = append(caveats, fmt.Sprintf("The ranking leaves out %s, which %s no score.", phrase.List(names), phrase.Agree(len(names), "has", "have")))
	}
	return caveats
}

// power warns when the functions are too few for the tests to say much.
func (a *analysis) power(out *Output) []string {
	if len(out.Pairs) == 0 {
		return nil
	}
	level := a.alpha
	if a.Correction != "none" {
		level /= float64(len(out.Pairs))
	}
	functions := phrase.Count(out.Functions, "function")
	switch least := stats.FewestRounds(level, false); {
	case out.Functions < least:
		return []string{fmt.Sprintf("With only %s, no test can ever separate two of these optimizers: that takes at least %d functions.", functions, least)}
	case out.Functions < fewFunctions:
		return []string{fmt.Sprintf("The ranking rests on only %s; use at least %d.", functions, fewFunctions)}
	}
	return nil
}

func (a *analysis) targetCaveats() []string {
	var guessed []string
	for _, f := range a.in.Functions {
		if _, given := a.query().Given(f); !given && f.Optimum == nil && f.BestSeen != nil {
			guessed = append(guessed, f.Name)
		}
	}
	if guessed == nil {
		return nil
	}
	return []string{fmt.Sprintf("The optimum of %s is not known, so the best value seen stands in for it in the target. Give an optimum or a target.", phrase.List(guessed))}
}

func (a *analysis) costCaveats(out *Output) (caveats []string) {
	budget, scored := a.in.Budget, 0
	for _, e := range out.Summary {
		scored += e.Seeds
	}
	if late := len(a.in.Trials) - scored; late > 0 {
		caveats = append(caveats, fmt.Sprintf("%s of the trials had no score yet%s, and %s left out.", unit.Count(late), a.when(), phrase.Agree(late, "is", "are")))
	}
	if budget.CU > 0 && a.AtCU > budget.CU || budget.Iter > 0 && a.AtIter > budget.Iter {
		caveats = append(caveats, fmt.Sprintf("The scores%s are those at the end of the trials, whose budget is smaller.", a.when()))
	} else if a.AtIter > 0 && budget.CU > 0 && slices.ContainsFunc(a.in.Trials, func(t optimize.Trial) bool { return t.Evaluations < a.AtIter }) {
		caveats = append(caveats, fmt.Sprintf("Some trials ended before %s, and count with their last score.", phrase.Count(a.AtIter, "evaluation")))
	}
	if a.AtCU > 0 && budget.CU == 0 {
		caveats = append(caveats, fmt.Sprintf("The scores%s depend on timing, and a trial that ended sooner counts with its last score. Use at_iter, or set budget_cu.", a.when()))
	}
	asked := cache.KeyOf(a.query())
	if !slices.ContainsFunc(a.in.Serves, func(q optimize.Query) bool { return cache.KeyOf(q) == asked }) {
		caveats = append(caveats, "The recorded curves were thinned for other rank settings, so scores and costs here may lag the true ones. Run the study where its traces are cached.")
	}
	return caveats
}

// when words the cost at which scores are taken, with its leading space.
func (a *analysis) when() string {
	switch {
	case a.AtCU > 0:
		return " at " + unit.Number(a.AtCU) + " CU"
	case a.AtIter > 0:
		return " after " + phrase.Count(a.AtIter, "evaluation")
	}
	return ""
}
