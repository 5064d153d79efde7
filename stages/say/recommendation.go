package say

import (
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// recommendation words a decision in a few short sentences: what to do, how much better that
// is, and what keeps it from being clear. Where the best changes with size, that comes first.
// The figures of each gap lead to the anchor that evidence gives.
func recommendation(d *result.Decision, evidence func(*result.Gap) string) text {
	c := d.Conclusion
	if !concluded(d) {
		return quoted(d.Recommendation)
	}
	r := recommender{d, evidence}
	switch {
	case d.Winner == nil:
		return fill("There is no winner: {}.", finding(c.Ground))
	case c.Ranked:
		return fill("{}.", r.byRank())
	}
	return fill("{}.", join(slices.Concat(r.bySize(), r.claim()), ". "))
}

// concluded reports that a decision has all the data that its recommendation names.
// One that another release stored may have none, or a ground that this one does not know.
func concluded(d *result.Decision) bool {
	c := d.Conclusion
	if c == nil {
		return false
	}
	if _, err := word(c.Ground, ofStudy); err != nil && d.Basis != result.Chosen {
		return false
	}
	switch {
	case d.Winner == nil:
		return true
	case c.Ranked && (d.Basis == result.Chosen || d.Basis == result.OnlyEligible):
		return len(d.Standings) > 0
	case c.Ranked:
		return len(d.Standings) > 1 && d.Standings[0].MeanRank != nil && d.Standings[1].MeanRank != nil
	case d.Basis == result.Faster || d.Basis == result.BetterOn:
		return len(c.Ground.Candidates) == 1 && (c.Ground.Kind == reason.AheadOverall.Kind || len(c.Ground.Figures) == 2)
	}
	return slices.Contains([]string{result.Chosen, result.Kept, result.Doubtful, result.Tie, result.OnlyEligible}, d.Basis)
}

// A recommender words a decision that has a winner and a conclusion.
type recommender struct {
	*result.Decision
	evidence func(*result.Gap) string
}

// claim gives the sentences of the decision itself, each without its full stop.
func (r recommender) claim() []text {
	c, winner, ground := r.Conclusion, called(*r.Winner), finding(r.Conclusion.Ground)
	// With a baseline to compare with, the closest rival is left to the note on how sure it is.
	gain := r.gain()
	lead := gain
	if lead == nil {
		lead = r.lead()
	}
	switch r.Basis {
	case result.Chosen:
		if c.Price == nil {
			return append([]text{fill("The team chooses {}, which the evidence also puts first", winner)}, gain...)
		}
		if c.Price.Against == r.Baseline {
			gain = nil
		}
		choice := fill("The team chooses {}, though the evidence puts {} first", winner, called(c.Price.Against))
		return append([]text{choice, fill("As measured, {} {}", winner, r.versus(c.Price, called(c.Price.Against)))}, gain...)
	case result.Kept:
		return r.kept()
	case result.Doubtful:
		return append([]text{fill("{} comes first, but is no clear winner: {}", winner, ground)}, lead...)
	case result.OnlyEligible:
		return append([]text{fill("{}, {}", r.action(), ground)}, lead...)
	case result.Tie:
		if gain != nil {
			return slices.Concat([]text{r.action()}, gain[:1], []text{fill("But it is not clearly the best: {}", ground)}, gain[1:])
		}
		if c.Ground.Kind == reason.Alike.Kind {
			lead = nil
		}
		return append([]text{fill("{}, though it is no clear winner: {}", r.action(), ground)}, lead...)
	}
	if c.Ground.Kind == reason.MoreCasesWon.Kind && c.Cases > 1 {
		return slices.Concat([]text{r.action()}, gain, []text{r.casesWon()}, r.lead())
	}
	return append([]text{r.action()}, lead...)
}

// action says what to do.
func (r recommender) action() text {
	verb := "Choose"
	switch {
	case *r.Winner == r.Baseline:
		verb = "Keep"
	case r.Baseline != "":
		verb = "Switch to"
	}
	switch {
	case r.Conclusion.BySize == nil:
		return fill("{} {}", plain(verb), called(*r.Winner))
	case r.Weights != nil:
		return fill("For your mix of cases, {} {}", plain(strings.ToLower(verb)), called(*r.Winner))
	}
	return fill("To use one at all sizes, {} {}", plain(strings.ToLower(verb)), called(*r.Winner))
}

func (r recommender) versus(g *result.Gap, other text) text {
	return versus(g, other, r.Conclusion.Alpha).toGap(r.evidence(g))
}

// subject opens a sentence on the winner over all cases. Where some go the other way, it says "overall".
func (r recommender) subject() text {
	if r.Conclusion.Untouched > 0 {
		return plain("In the benchmarks that the change touches, it")
	}
	if c := r.Conclusion; c.Cases > 1 && (c.Worst != nil || c.BySize != nil) {
		return plain("Overall it")
	}
	return plain("It")
}

// gain gives the sentences on the winner against the baseline that it replaces, if there is one.
func (r recommender) gain() []text {
	g := r.Conclusion.Gain
	if g == nil {
		return nil
	}
	sentences := []text{fill("{} {}", r.subject(), r.versus(g, fill("{}, which you use today", called(g.Against))))}
	if !standingOf(r.Decision, g.Against).Eligible && r.Basis != result.OnlyEligible {
		sentences = append(sentences, fill("You cannot keep {}, since it is ruled out", called(g.Against)))
	}
	return sentences
}

// lead gives the sentence on the winner against its closest rival, if there is one.
func (r recommender) lead() []text {
	if r.Conclusion.Quoted == nil {
		return nil
	}
	g := r.Conclusion.Quoted.Turned()
	rival := called(g.Against)
	switch {
	case !standingOf(r.Decision, g.Against).Eligible:
		rival = fill("{}, which is ruled out", rival)
	case r.Decisive && len(r.Standings) > 2 && r.Standings[2].Eligible: // the eligible come first
		rival = fill("the runner-up, {}", rival)
	}
	subject := r.subject()
	switch {
	case g.At != nil && r.Conclusion.Cases > 1:
		subject = fill("Measured{}, it", where(*g.At).to(r.evidence(g)))
	case r.Basis == result.Tie || r.Basis == result.Doubtful:
		subject = plain("As measured, it")
	}
	return []text{fill("{} {}", subject, r.versus(g, rival))}
}

// kept says why the baseline stays, and how its closest rival did.
func (r recommender) kept() []text {
	keep := fill("{}, which you use today: {}", r.action(), finding(r.Conclusion.Ground))
	g := r.Conclusion.Quoted
	if g == nil {
		return []text{keep}
	}
	return []text{keep, fill("As measured, {} {}", called(g.Of), r.versus(g, called(g.Against)))}
}

// casesWon counts the cases of a winner against its closest rival.
func (r recommender) casesWon() text {
	ground, total := r.Conclusion.Ground, r.Conclusion.Cases
	ahead := fill("It {} {}", finding(ground), called(ground.Candidates[0]))
	switch won, lost := int(ground.Figures[0]), int(ground.Figures[1]); {
	case won == total && total == 2:
		return fill("{} in both cases", ahead)
	case won == total:
		return fill("{} in all {}", ahead, counted(total, "case"))
	case lost == 0:
		return fill("{} in {} of {} and slower in none", ahead, count(won), counted(total, "case"))
	default:
		return fill("{} in {} of {} and slower in {}", ahead, count(won), counted(total, "case"), count(lost))
	}
}

// byRank is claim for optimizers.
func (r recommender) byRank() text {
	rank := func(s result.Standing) text { return figure(phrase.Or(s.MeanRank, meanRank, "")) }
	winner, ground, first := called(*r.Winner), finding(r.Conclusion.Ground), r.Standings[0]
	switch {
	case r.Basis == result.Chosen && *r.Winner == first.Name:
		return fill("The team chooses {}, which also has the best mean rank", winner)
	case r.Basis == result.Chosen:
		return fill("The team chooses {}, whose mean rank is {} against {} for {}", winner, rank(standingOf(r.Decision, *r.Winner)), rank(first), called(first.Name))
	case r.Basis == result.OnlyEligible:
		return fill("Choose {}, {}", winner, ground)
	}
	second := r.Standings[1]
	lead := fill("Over {} its mean rank is {}, against {} for {} (lower is better)",
		counted(r.Conclusion.Cases, "test function"), rank(first), rank(second), called(second.Name))
	if r.Decisive {
		return fill("Choose {}: {}. {}", winner, ground, lead)
	}
	return fill("Choose {}, though it is no clear winner: {}. {}", winner, ground, lead)
}
