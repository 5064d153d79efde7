package say

import (
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// bySize gives the sentences on where the best changes with size, if it does.
func (r recommender) bySize() (sentences []text) {
	const most = 3
	sweeps := r.Conclusion.BySize
	best := "the best option"
	if slices.ContainsFunc(r.Standings, func(s result.Standing) bool { return !s.Eligible }) {
		best = "the best eligible option"
	}
	var ruledOut []string
	shown := sweeps[:min(len(sweeps), most)]
	for i, sweep := range shown {
		if i > 0 && len(sweep.Leads) == 2 && sameLeaders(sweep, shown[i-1]) {
			sentences = append(sentences, fill("{}that change comes {}", onSweep(sweep), change(sweep, 1)))
		} else {
			sentences = append(sentences, changes(sweep, best))
		}
		ruledOut = append(ruledOut, sweep.RuledOut)
	}
	if len(sweeps) > most {
		sentences = append(sentences, plain("It changes on further inputs too"))
	}
	// The sentence names no input, so it must hold for all that were named.
	if ruledOut = phrase.Distinct(ruledOut); len(ruledOut) == 1 && ruledOut[0] != "" {
		sentences = append(sentences, fill("At small sizes {} would be the best, but it is ruled out", called(ruledOut[0])))
	}
	return sentences
}

func sameLeaders(a, b result.SizeLeads) bool {
	return slices.EqualFunc(a.Leads, b.Leads, func(x, y result.SizeLead) bool { return x.Candidate == y.Candidate })
}

// changes gives the sentence on each change of leader along one sweep.
func changes(sweep result.SizeLeads, best string) text {
	var each []text
	for i := 1; i < len(sweep.Leads); i++ {
		each = append(each, fill("to {} {}", called(sweep.Leads[i].Candidate), change(sweep, i)))
	}
	opening := onSweep(sweep)
	if opening == nil {
		opening = plain("As the size grows, ")
	}
	return fill("{}{} changes from {} {}", opening, plain(best), called(sweep.Leads[0].Candidate), join(each, ", and "))
}

// change names the measured sizes between which the i-th lead begins.
func change(sweep result.SizeLeads, i int) text {
	size := func(n int) text {
		at := sweep.Case
		at.Size = n
		return place("n = "+unit.Count(n), at).to(cite.Figures)
	}
	return fill("somewhere between {} and {}", size(sweep.Leads[i-1].To), size(sweep.Leads[i].From))
}

// onSweep opens a clause with what the cases of a sweep share, if anything: "On random input, ".
func onSweep(sweep result.SizeLeads) text {
	switch shared := sweep.Case.Sweep(result.SizeAxis).Shared(); shared {
	case "":
		return nil
	case sweep.Case.Distribution:
		return plain("On " + shared + " input, ")
	default:
		return fill("With {}, ", figure(shared).to(cite.Figures))
	}
}
