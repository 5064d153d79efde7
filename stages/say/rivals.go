package say

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// rivalOf returns the one candidate that a record holds an option against, or "". That is the leader
// or, for the leader itself, the baseline or else the runner-up. The report has every other pair.
func (r *Record) rivalOf(name string) string {
	order := []string{*cmp.Or(r.Winner, new("")), r.Baseline}
	for _, s := range r.Standings {
		order = append(order, s.Name)
	}
	for _, c := range r.Candidates {
		order = append(order, c.Name)
	}
	order = append(slices.DeleteFunc(order, func(other string) bool { return other == "" || other == name }), "")
	return order[0]
}

// addObjective holds an option against its rival on what decides, and names the cases that go the other way.
func (r *Record) addObjective(o *Option, rival string) {
	names := r.Objective
	if len(names) == 0 {
		names = []string{metric.Time.Name}
	}
	for _, name := range names {
		all, tested := r.overall(name, rival, o.Name)
		words := fmt.Sprintf("it is %s than %s", better(name), rival)
		if all.Verdict == result.AFaster {
			words = fmt.Sprintf("%s is %s", rival, better(name))
		}
		if all.Ratio != nil {
			words = "it " + standing(&result.Gap{Metric: result.Metric{Name: name}, Ratio: all.Ratio, RatioLow: all.RatioLow, RatioHigh: all.RatioHigh}, plain(rival)).String()
		}
		switch {
		case all.Verdict == result.BFaster:
			o.Good = append(o.Good, words)
		case all.Verdict == result.AFaster:
			o.Bad = append(o.Bad, words)
		case all.Verdict == result.Equivalent:
			o.Neutral = append(o.Neutral, fmt.Sprintf("its %s is the same as that of %s", MetricName(name), rival))
		case tested:
			o.Neutral = append(o.Neutral, fmt.Sprintf("the measurements do not separate its %s from that of %s", MetricName(name), rival))
		}
		if where := r.casesWon(name, o.Name, rival); where != "" && all.Verdict != result.BFaster {
			o.Good = append(o.Good, fmt.Sprintf("it is %s than %s%s", better(name), rival, where))
		}
		if where := r.casesWon(name, rival, o.Name); where != "" && all.Verdict != result.AFaster {
			o.Bad = append(o.Bad, fmt.Sprintf("%s is %s%s", rival, better(name), where))
		}
	}
}

// overall returns the test of b against a over all cases, if there is one.
func (r *Record) overall(name, a, b string) (result.Overall, bool) {
	for _, o := range r.Overall {
		o = o.From(a)
		if o.Metric == name && o.A == a && o.B == b {
			return o, true
		}
	}
	return result.Overall{}, false
}

// casesWon words where one candidate beats another: " in 3 of 4 cases", or "" if nowhere.
func (r *Record) casesWon(name, winner, loser string) string {
	var won []result.Pair
	cases := 0
	for _, p := range slices.Concat(r.Comparison.Pairs, r.Comparison.MetricPairs) {
		if p = p.From(winner); p.A != winner || p.B != loser || cmp.Or(p.Metric, metric.Time.Name) != name {
			continue
		}
		cases++
		if p.Faster() == winner {
			won = append(won, p)
		}
	}
	switch len(won) {
	case 0:
		return ""
	case 1:
		return " at " + won[0].Label()
	case cases:
		return " in every case"
	}
	return fmt.Sprintf(" in %d of %d cases", len(won), cases)
}

// addCosts gives the price of the decision to the winner as a fault, and to those that it is compared with as a merit.
func (r *Record) addCosts(o *Option) {
	if r.Conclusion == nil {
		return
	}
	byOther := map[string][]text{}
	var others []string
	for _, g := range r.Conclusion.Costs {
		if g.Against == o.Name {
			g = *g.Turned()
		}
		if g.Of == o.Name && !slices.Contains(r.Objective, g.Metric.Name) { // addObjective has those
			others, byOther[g.Against] = append(others, g.Against), append(byOther[g.Against], standing(&g, nil))
		}
	}
	for _, other := range phrase.Distinct(others) {
		words := fmt.Sprintf("compared with %s it %s", other, list(byOther[other]))
		if o.Chosen {
			o.Bad = append(o.Bad, words)
		} else {
			o.Good = append(o.Good, words)
		}
	}
}
