package decide

import (
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// bySize returns each sweep of sizes along which the best eligible candidate changes.
func (c *contest) bySize() (sweeps []result.SizeLeads) {
	var shared []result.Case
	sized := map[result.Case][]result.Case{}
	for _, at := range c.first().cases {
		if at.Name == "" && at.Size > 0 {
			sweep := at.Without(result.SizeAxis)
			shared, sized[sweep] = append(shared, sweep), append(sized[sweep], at)
		}
	}
	tests := caseTests{c.first(), map[*entrant]map[caseRival]result.Pair{}}
	for _, sweep := range phrase.Distinct(shared) {
		cases := slices.SortedFunc(slices.Values(sized[sweep]), func(a, b result.Case) int { return a.Size - b.Size })
		if len(cases) < 2 {
			continue
		}
		if leads := c.leads(cases, tests); len(leads) > 1 {
			sweeps = append(sweeps, result.SizeLeads{Case: sweep, Leads: leads, RuledOut: c.ruledOutAhead(sweep, leads[0], tests)})
		}
	}
	return sweeps
}

// leads follows the best candidate through rising sizes. The lead changes hands only where
// each of two is clearly the better on its own side, so noise between equals changes nothing.
func (c *contest) leads(cases []result.Case, tests caseTests) (leads []result.SizeLead) {
	var leader *entrant
	for i, at := range cases {
		best := c.bestAt(at, c.eligible)
		if best == nil || best == leader || leader != nil && !tests.clearly(best, leader, at) {
			continue
		}
		if leader != nil {
			last := &leads[len(leads)-1]
			for _, earlier := range cases[:i] {
				if earlier.Size >= last.From && tests.clearly(leader, best, earlier) {
					last.To = earlier.Size
				}
			}
			if last.To == 0 { // it was never ahead of the one that beats it now
				leads = leads[:len(leads)-1]
			}
		}
		leader = best
		if n := len(leads); n > 0 && leads[n-1].Candidate == best.Name {
			leads[n-1].To = 0
		} else {
			leads = append(leads, result.SizeLead{Candidate: best.Name, From: at.Size})
		}
	}
	return leads
}

// ruledOutAhead names the best of the candidates that are ruled out at the start of a lead, if it clearly beats the leader there.
func (c *contest) ruledOutAhead(sweep result.Case, lead result.SizeLead, tests caseTests) string {
	at := sweep
	at.Size = lead.From
	best := c.bestAt(at, slices.DeleteFunc(slices.Clone(c.excluded), (*entrant).wrong))
	if best == nil || !tests.clearly(best, c.byName[lead.Candidate], at) {
		return ""
	}
	return best.Name
}

// bestAt returns the entrant with the best figure in a case, or nil.
func (c *contest) bestAt(at result.Case, entrants []*entrant) (best *entrant) {
	m := c.first().Metric
	for _, e := range entrants {
		if x := e.figure(m, at); x != nil && (best == nil || m.Better(*x, *best.figure(m, at))) {
			best = e
		}
	}
	return best
}

// caseTests looks up the tests of single cases on one scale.
type caseTests struct {
	scale *scale
	known map[*entrant]map[caseRival]result.Pair
}

type caseRival struct {
	at    result.Case
	rival string
}

// clearly reports that a is shown to be better than b in a case, and by enough to matter.
func (t caseTests) clearly(a, b *entrant, at result.Case) bool {
	if t.known[a] == nil {
		t.known[a] = map[caseRival]result.Pair{}
		for _, p := range t.scale.byCase(a) {
			t.known[a][caseRival{p.Case, p.B}] = p
		}
	}
	p := t.known[a][caseRival{at, b.Name}]
	return p.Verdict == result.AFaster && (p.Ratio == nil || factor(*p.Ratio) >= material)
}
