package say

import (
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// recommendation words a decision in one sentence, which ends with the winner's worst
// case. The figures of each gap that it quotes lead to the anchor that evidence gives.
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
	case c.Worst == nil || c.Cases == 1:
		return fill("{}.", r.claim())
	}
	claim := r.claim()
	worst := fill("{}, it {}", where(*c.Worst.At), standing(c.Worst, true)).to(evidence(c.Worst))
	return fill("{}; in its worst case,{}.", claim, worst)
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

func (r recommender) claim() text {
	c, winner := r.Conclusion, plain(*r.Winner)
	choose := fill("Choose {}", winner)
	if *r.Winner == r.Baseline {
		choose = fill("Keep {}", winner)
	}
	switch r.Basis {
	case result.Chosen:
		if c.Price == nil {
			return fill("The team chooses {}, which the evidence also puts first", winner)
		}
		price := versus(c.Price, true, c.Alpha).to(r.evidence(c.Price))
		return fill("The team chooses {}, though the evidence puts {} first: it {}{}", winner, plain(c.Price.Against), price, r.extent())
	case result.Kept:
		return fill("{}, the baseline: {}{}", choose, finding(c.Ground), r.quote(";"))
	case result.Doubtful:
		return fill("{} comes first, but is no clear winner: {}", winner, finding(c.Ground))
	case result.Tie:
		return fill("{}, though it is no clear winner: {}{}", choose, finding(c.Ground), r.quote(";"))
	case result.OnlyEligible:
		return fill("{}, {}{}", choose, finding(c.Ground), r.quote(";"))
	}
	return fill("{}: {}{}", choose, r.beats(), r.quote(", and"))
}

// quote words the quoted gap, if there is one, as a clause that follows a joint.
func (r recommender) quote(joint string) text {
	g := r.Conclusion.Quoted
	if g == nil {
		return nil
	}
	var at text
	if g.At != nil {
		at = where(*g.At)
	}
	return fill("{}{} {} {}", plain(joint), at, plain(g.Of), versus(g, false, r.Conclusion.Alpha)).to(r.evidence(g))
}

// beats says how a decisive winner stands to its closest rival.
func (r recommender) beats() text {
	ground, total := r.Conclusion.Ground, r.Conclusion.Cases
	ahead := fill("{} {}", finding(ground), r.runnerUp(ground.Candidates[0]))
	if ground.Kind == reason.AheadOverall.Kind {
		return fill("{}{}", ahead, r.extent())
	}
	switch won, lost := int(ground.Figures[0]), int(ground.Figures[1]); {
	case total == 1:
		return ahead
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

// runnerUp names the closest rival, with the comma that a longer sentence needs.
func (r recommender) runnerUp(name string) text {
	switch {
	case len(r.Standings) <= 2 || !r.Standings[2].Eligible: // the eligible come first
		return plain(name)
	case r.Conclusion.Cases == 1:
		return plain("the runner-up, " + name)
	}
	return plain("the runner-up, " + name + ",")
}

// extent says what an overall figure is over, unless there is only one case.
func (r recommender) extent() text {
	switch {
	case r.Conclusion.Cases == 1:
		return nil
	case r.Weights != nil:
		return plain(" on the weighted mix of cases")
	}
	return plain(" overall")
}

// byRank is claim for optimizers.
func (r recommender) byRank() text {
	rank := func(s result.Standing) text { return figure(phrase.Or(s.MeanRank, unit.Number, "")) }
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
	own := fill("its mean rank over {} is {}", counted(r.Conclusion.Cases, "function"), rank(first))
	lead := fill("{} against {} for {}", own, rank(second), plain(second.Name))
	switch {
	case r.Decisive:
		return fill("Choose {}: {}, and {}", winner, lead, ground)
	case *first.MeanRank == *second.MeanRank:
		return fill("Choose {}, though it is no clear winner: {}, the same as that of {}, and {}", winner, own, plain(second.Name), ground)
	}
	return fill("Choose {}, though it is no clear winner: {}, yet {}", winner, lead, ground)
}
