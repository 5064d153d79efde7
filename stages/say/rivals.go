package say

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// rivals lists those that an option is held against: all others or, in a large
// field, only the leader, which is held against all.
func (r *Record) rivals(name string) (names []string) {
	const smallField = 4
	leader := r.Candidates[0].Name
	if r.Winner != nil {
		leader = *r.Winner
	} else if len(r.Standings) > 0 {
		leader = r.Standings[0].Name
	}
	for _, c := range r.Candidates {
		if c.Name != name && (len(r.Candidates) <= smallField || name == leader || c.Name == leader) {
			names = append(names, c.Name)
		}
	}
	return names
}

// tested lists the metrics on which options are held against each other, the
// objective's first. Memory, output and quality have arguments of their own.
func (r *Record) tested() []string {
	names := slices.Clone(r.Objective)
	if !slices.Contains(names, metric.Time.Name) {
		names = append(names, metric.Time.Name)
	}
	apart := []string{metric.PeakRSS.Name, metric.OutputBytes.Name, metric.Quality.Name}
	for _, p := range r.Comparison.MetricPairs {
		if !slices.Contains(names, p.Metric) && !slices.Contains(apart, p.Metric) {
			names = append(names, p.Metric)
		}
	}
	return names
}

// addMetric holds an option against its rivals on one metric.
func (r *Record) addMetric(o *Option, name string) {
	pairs, ahead, behind, level := r.Comparison.Pairs, "faster than ", "slower than ", "as fast as "
	words := MetricName(name)
	if name != metric.Time.Name {
		pairs = slices.DeleteFunc(slices.Clone(r.Comparison.MetricPairs), func(p result.Pair) bool { return p.Metric != name })
		ahead, behind, level = "better on "+words+" than ", "worse on "+words+" than ", "level on "+words+" with "
	}
	for _, rival := range r.rivals(o.Name) {
		var won, lost []result.Pair // each with the better as A
		cases, equivalent := 0, 0
		for _, p := range pairs {
			if (p.A != o.Name || p.B != rival) && (p.B != o.Name || p.A != rival) {
				continue
			}
			cases++
			switch {
			case p.Faster() == o.Name:
				won = append(won, p.From(o.Name))
			case p.Faster() == rival:
				lost = append(lost, p.From(rival))
			case p.Verdict == result.Equivalent:
				equivalent++
			}
		}
		if cases != 1 && slices.Contains(r.Objective, name) {
			switch all := r.overall(name, o.Name, rival); all.Verdict {
			case result.AFaster:
				o.Good = append(o.Good, "overall it is "+ahead+rival+extent([]result.Pair{{Ratio: all.Ratio}}, 1))
			case result.BFaster:
				o.Bad = append(o.Bad, "overall it is "+behind+rival+extent([]result.Pair{{Ratio: all.Ratio}}, 1))
			}
		}
		if won != nil {
			o.Good = append(o.Good, "it is "+ahead+rival+extent(won, cases))
		}
		if lost != nil {
			o.Bad = append(o.Bad, "it is "+behind+rival+extent(lost, cases))
		}
		switch {
		case cases == 0 || name != metric.Time.Name && !slices.Contains(r.Objective, name):
		case equivalent == cases:
			o.Neutral = append(o.Neutral, "it is "+level+rival)
		case won == nil && lost == nil:
			o.Neutral = append(o.Neutral, "the measurements do not separate its "+words+" from that of "+rival)
		}
	}
}

// overall returns the test of a against b over all cases, or one with no verdict.
func (r *Record) overall(name, a, b string) result.Overall {
	for _, o := range r.Overall {
		o = o.From(a)
		if o.Metric == name && o.A == a && o.B == b {
			return o
		}
	}
	return result.Overall{}
}

// extent words where and by how much: " in 3 of 4 cases, by 1.2× to 3×".
func extent(pairs []result.Pair, cases int) (words string) {
	switch {
	case cases == 1:
	case len(pairs) == cases:
		words = " in every case"
	case len(pairs) == 1:
		words = fmt.Sprintf(" in 1 of %d cases (%s)", cases, pairs[0].Label())
	default:
		words = fmt.Sprintf(" in %d of %d cases", len(pairs), cases)
	}
	var ratios []float64
	for _, p := range pairs {
		if p.Ratio != nil && *p.Ratio > 0 {
			ratios = append(ratios, max(*p.Ratio, 1 / *p.Ratio)) // the larger figure over the smaller
		}
	}
	if len(ratios) < len(pairs) {
		return words
	}
	low, high := unit.Number(slices.Min(ratios)), unit.Number(slices.Max(ratios))
	if low == high {
		return words + ", by " + low + "×"
	}
	return words + ", by " + low + "× to " + high + "×"
}
