package say

import (
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// recommendation words a decision in a few short sentences: what to do, how much better that
// is, what keeps it from being clear, and the winner's worst case. Where the best changes with
// size, that comes first. The figures of each gap lead to the anchor that evidence gives.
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
	sentences := slices.Concat(r.bySize(), r.claim())
	if c.Worst != nil && c.Cases > 1 {
		worst := fill("{}, it {}", where(*c.Worst.At), standing(c.Worst, plain(c.Worst.Against)))
		sentences = append(sentences, fill("In its worst case,{}", worst.to(evidence(c.Worst))))
	}
	return fill("{}.", join(sentences, ". "))
}

// concluded reports that a decision has all the data that its recommendation names.
// One that another release stored may have none, or a ground that this one does not know.
func concluded(d *result.Decision) bool {
	c := d.Conclusion
	if c == nil || c.Worst != nil && c.Worst.At == nil {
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
	c, winner, ground := r.Conclusion, plain(*r.Winner), finding(r.Conclusion.Ground)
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
		choice := fill("The team chooses {}, though the evidence puts {} first", winner, plain(c.Price.Against))
		return append([]text{choice, fill("As measured, {} {}", winner, r.versus(c.Price, plain(c.Price.Against)))}, gain...)
	case result.Kept:
		return r.kept()
	case result.Doubtful:
		return append([]text{fill("{} comes first, but is no clear winner: {}", winner, ground)}, lead...)
	case result.OnlyEligible:
		return append([]text{fill("{}, {}", r.action(), ground)}, lead...)
	case result.Tie:
		if gain != nil {
			return []text{r.action(), gain[0], fill("Among the other options it is no clear winner: {}", ground)}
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
		return plain(verb + " " + *r.Winner)
	case r.Weights != nil:
		return plain("For your mix of cases, " + strings.ToLower(verb) + " " + *r.Winner)
	}
	return plain("To use one at all sizes, " + strings.ToLower(verb) + " " + *r.Winner)
}

func (r recommender) versus(g *result.Gap, other text) text {
	return versus(g, other, r.Conclusion.Alpha).to(r.evidence(g))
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

// gain gives the sentence on the winner against the baseline that it replaces, if there is one.
func (r recommender) gain() []text {
	g := r.Conclusion.Gain
	if g == nil {
		return nil
	}
	today := g.Against + ", which you use today"
	if !standingOf(r.Decision, g.Against).Eligible {
		today += " but is ruled out"
	}
	return []text{fill("{} {}", r.subject(), r.versus(g, plain(today)))}
}

// lead gives the sentence on the winner against its closest rival, if there is one.
func (r recommender) lead() []text {
	if r.Conclusion.Quoted == nil {
		return nil
	}
	g := r.Conclusion.Quoted.Turned()
	rival := g.Against
	switch {
	case !standingOf(r.Decision, rival).Eligible:
		rival += ", which is ruled out"
	case r.Decisive && len(r.Standings) > 2 && r.Standings[2].Eligible: // the eligible come first
		rival = "the runner-up, " + rival
	}
	subject := r.subject()
	switch {
	case g.At != nil && r.Conclusion.Cases > 1:
		subject = fill("Measured{}, it", where(*g.At).to(r.evidence(g)))
	case r.Basis == result.Tie || r.Basis == result.Doubtful:
		subject = plain("As measured, it")
	}
	return []text{fill("{} {}", subject, r.versus(g, plain(rival)))}
}

// kept says why the baseline stays, and how its closest rival did.
func (r recommender) kept() []text {
	keep := fill("{}, which you use today: {}", r.action(), finding(r.Conclusion.Ground))
	g := r.Conclusion.Quoted
	if g == nil {
		return []text{keep}
	}
	return []text{keep, fill("As measured, {} {}", plain(g.Of), r.versus(g, plain(g.Against)))}
}

// casesWon counts the cases of a winner against its closest rival.
func (r recommender) casesWon() text {
	ground, total := r.Conclusion.Ground, r.Conclusion.Cases
	ahead := fill("It {} {}", finding(ground), plain(ground.Candidates[0]))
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

// bySize gives the sentences on where the best changes with size, if it does. They name sizes that were measured.
func (r recommender) bySize() []text {
	const most = 3
	sweeps := r.Conclusion.BySize
	if sweeps == nil {
		return nil
	}
	sentences := []text{plain("The best option depends on the size")}
	if slices.ContainsFunc(r.Standings, func(s result.Standing) bool { return !s.Eligible }) {
		sentences[0] = plain("Of the options that are not ruled out, the best depends on the size")
	}
	for _, sweep := range sweeps[:min(len(sweeps), most)] {
		size := func(n int) text {
			at := sweep.Case
			at.Size = n
			return place("n = "+unit.Count(n), at).to(cite.Figures)
		}
		var spans []text
		for i, lead := range sweep.Leads {
			switch name := plain(lead.Candidate); {
			case i == 0:
				spans = append(spans, fill("{} is best up to {}", name, size(lead.To)))
			case lead.To == 0:
				spans = append(spans, fill("{} from {}", name, size(lead.From)))
			case lead.To == lead.From:
				spans = append(spans, fill("{} at {}", name, size(lead.From)))
			default:
				spans = append(spans, fill("{} from {} to {}", name, size(lead.From), size(lead.To)))
			}
		}
		on := plain("As measured")
		if shared := sweep.Case.Sweep(result.SizeAxis).Shared(); shared == sweep.Case.Distribution && shared != "" {
			on = plain("On " + shared + " input")
		} else if shared != "" {
			on = fill("With {}", figure(shared).to(cite.Figures))
		}
		sentences = append(sentences, fill("{}, {}", on, list(spans)))
	}
	if more := len(sweeps) - most; more > 0 {
		sentences = append(sentences, plain("It changes on further inputs too"))
	}
	return sentences
}

// byRank is claim for optimizers.
func (r recommender) byRank() text {
	rank := func(s result.Standing) text { return figure(phrase.Or(s.MeanRank, meanRank, "")) }
	winner, ground, first := plain(*r.Winner), finding(r.Conclusion.Ground), r.Standings[0]
	switch {
	case r.Basis == result.Chosen && *r.Winner == first.Name:
		return fill("The team chooses {}, which also has the best mean rank", winner)
	case r.Basis == result.Chosen:
		return fill("The team chooses {}, whose mean rank is {} against {} for {}", winner, rank(standingOf(r.Decision, *r.Winner)), rank(first), plain(first.Name))
	case r.Basis == result.OnlyEligible:
		return fill("Choose {}, {}", winner, ground)
	}
	second := r.Standings[1]
	lead := fill("Over {} its mean rank is {}, against {} for {} (lower is better)",
		counted(r.Conclusion.Cases, "test function"), rank(first), rank(second), plain(second.Name))
	if r.Decisive {
		return fill("Choose {}: {}. {}", winner, ground, lead)
	}
	return fill("Choose {}, though it is no clear winner: {}. {}", winner, ground, lead)
}
