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
				return fill("{} {}", loses, whyStillFirst(d))
			}
			return loses
		}
	}
	return fill("It loses to {}{}, where it {}.", rival, where(*worst.At), cost(worst))
}

// whyStillFirst explains a winner that loses most cases. By a geometric mean it need not take the least time in total.
func whyStillFirst(d *result.Decision) text {
	if q := d.Conclusion.Quoted; q != nil && q.Geometric {
		return plain("It still comes first, since its lead elsewhere is the larger as a ratio, and a small case counts as much as a large one.")
	}
	return plain("Its lead in the other cases outweighs that.")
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
	if found := price(s.Decision, costs, s.gapRow); found != nil {
		return found
	}
	switch g := s.unconfirmedCost(); {
	case g != nil:
		worse := standing(g, called(g.Against))
		if g.At != nil {
			worse = fill("{}{}", worse, where(*g.At))
		}
		return fill("Not confirmed, but as measured it {}.", worse.toGap(s.gapRow(g)))
	case s.SelfReported():
		return plain("No downside shows in the figures that the commands report. Their own time and memory are not counted.")
	case len(s.shownMetrics()) == 1:
		return plain("Not known: nothing but " + MetricName(s.first.Name) + " was measured.")
	}
	return fill("No downside was found in what was measured, compared with {}.", others)
}

// unconfirmedCost returns where the winner looks worse although no test could tell, or nil.
func (s *screen) unconfirmedCost() *result.Gap {
	if p := s.Price; p != nil && p.Verdict == result.Undecided && p.Ratio != nil && decide.Material(*p.Ratio) {
		return s.Gap(*p)
	}
	if suspect := s.Suspect(); suspect != nil {
		return suspect
	}
	if doubt := s.DoubtfulCost(); doubt != nil {
		return s.Gap(*doubt)
	}
	return nil
}
