package say

import (
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Asides returns those of an output's caveats that a decision's first screen can do without:
// they do not bear on the decision, or it says the same in other words.
func Asides(d *result.Decision, r result.Remarks) (sentences []string) {
	if d.Winner == nil || d.Conclusion == nil {
		return nil
	}
	for _, c := range caveats(r, ofStudy) {
		if isAside(d, c.Reason) {
			sentences = append(sentences, c.text.String())
		}
	}
	return sentences
}

func isAside(d *result.Decision, r result.Reason) bool {
	switch r.Kind {
	case reason.Spared.Kind:
		return true
	case reason.Unfinished.Kind, reason.TooFewInBudget.Kind, reason.TooFewRounds.Kind: // these are of single cases
		return d.Decisive
	case reason.RuledOut.Kind: // the table of options shows each requirement that is missed
		return len(r.Because) > 0 && !slices.ContainsFunc(r.Because, func(ground result.Reason) bool { return !missesByAFigure(ground) })
	}
	worst := worstCase(d)
	return worst != nil && isAhead(r, worst.Against) // the price has it
}

// missesByAFigure reports that a ground for ruling out is a figure on the wrong side of its limit, and not the lack of one.
func missesByAFigure(ground result.Reason) bool {
	return ground.Kind == reason.Misses.Kind && len(ground.Because) == 1 &&
		slices.Contains([]string{reason.WorstFigure.Kind, reason.WorstRatio.Kind, reason.Stated.Kind}, ground.Because[0].Kind)
}
