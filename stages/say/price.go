package say

import (
	"slices"

	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// price words what a winner costs: the cases that it loses, and the metrics on which it is worse,
// in a sentence for each that it is compared with. It gives nothing if there are none.
func price(d *result.Decision, costs []result.Gap, evidence func(*result.Gap) string) text {
	var sentences []text
	if worst := worstCase(d); worst != nil {
		sentences = append(sentences, casesLost(d, worst).toGap(evidence(worst)))
	}
	var others []string
	for _, g := range costs {
		others = append(others, g.Against)
	}
	for _, other := range phrase.Distinct(others) {
		var own []text
		for _, g := range slices.DeleteFunc(slices.Clone(costs), func(g result.Gap) bool { return g.Against != other }) {
			own = append(own, cost(&g).toGap(evidence(&g)))
		}
		sentences = append(sentences, fill("Compared with {}, it {}.", called(other), list(own)))
	}
	return join(append(sentences, whichAverages(costs)...), " ")
}

// whichAverages says which figures of a price are over several cases, if any. A requirement
// on the same metric shows another figure, that of the worst case.
func whichAverages(costs []result.Gap) []text {
	var names []string
	kind := "geometric means"
	for _, g := range costs {
		if g.Averaged && sideBySide(&g) != nil {
			names = append(names, MetricName(g.Metric.Name))
			if !g.Geometric {
				kind = "averages"
			}
		}
	}
	if names == nil {
		return nil
	}
	return []text{plain("The figures for " + phrase.List(phrase.Distinct(names)) + " are " + kind + " over the cases.")}
}

// worstCase returns the winner against the rival that beats it by most in one of several cases, or nil.
func worstCase(d *result.Decision) *result.Gap {
	if c := d.Conclusion; c != nil && c.Cases > 1 && c.Worst != nil && c.Worst.At != nil {
		return c.Worst
	}
	return nil
}

// casesLost names the rival of the winner's worst case before any figure, since it need not be the one last spoken of.
func casesLost(d *result.Decision, worst *result.Gap) text {
	rival := called(worst.Against)
	for _, r := range d.Findings {
		if isAhead(r, worst.Against) && len(r.Cases) > 1 {
			lost := fill("{} of {}", count(len(r.Cases)), counted(d.Conclusion.Cases, "case")).to(byCaseTable)
			loses := fill("It loses to {} in {}, most of all{}, where it {}.", rival, lost, where(*worst.At), cost(worst))
			if d.Decisive && len(d.Objective) > 0 && 2*len(r.Cases) > d.Conclusion.Cases {
				return fill("{} Its lead in the other cases outweighs that.", loses)
			}
			return loses
		}
	}
	return fill("It loses to {}{}, where it {}.", rival, where(*worst.At), cost(worst))
}

// isAhead reports that a caveat lists the cases in which an eligible rival beats the winner.
func isAhead(r result.Reason, rival string) bool {
	return r.Kind == reason.Ahead.Kind && len(r.Candidates) > 0 && r.Candidates[0] == rival
}

// price is that of the first screen, which also says so if there is none.
func (s *screen) price() text {
	var costs []result.Gap
	for _, o := range s.costs {
		costs = append(costs, *s.Gap(o))
	}
	others := plain("the other eligible options")
	if s.baseline != nil && s.baseline != s.winner && len(s.first.Shared(s.baseline.Name)) > 0 {
		others = called(s.baseline.Name)
	}
	switch found, suspect := price(s.Decision, costs, s.gapRow), s.Suspect(); {
	case found != nil:
		return found
	case s.Price != nil && s.Price.Verdict == result.Undecided && s.Price.Ratio != nil && decide.Material(*s.Price.Ratio):
		g := s.Gap(*s.Price)
		return fill("Not confirmed, but as measured it {}.", standing(g, called(g.Against)).toGap(s.gapRow(g)))
	case suspect != nil:
		return fill("Not confirmed, but as measured it {}{}.", standing(suspect, called(suspect.Against)), where(*suspect.At)).toGap(s.gapRow(suspect))
	case s.SelfReported():
		return plain("No downside shows in the figures that the commands report. Their own time and memory are not counted.")
	case len(s.shownMetrics()) == 1:
		return plain("Not known: nothing but " + MetricName(s.first.Name) + " was measured.")
	}
	return fill("No downside was found in what was measured, compared with {}.", others)
}
