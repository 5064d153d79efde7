package content

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// rivals lists those that an option is held against: all others or, in a large
// field, only the leader, which is held against all.
func (f *findings) rivals(name string) (names []string) {
	const smallField = 4
	leader := f.Candidates[0].Name
	if f.Winner != nil {
		leader = *f.Winner
	} else if len(f.decision.Standings) > 0 {
		leader = f.decision.Standings[0].Name
	}
	for _, c := range f.Candidates {
		if c.Name != name && (len(f.Candidates) <= smallField || name == leader || c.Name == leader) {
			names = append(names, c.Name)
		}
	}
	return names
}

// tested lists the metrics on which options are held against each other, the
// objective's first. Memory, output and quality have arguments of their own.
func (f *findings) tested() []string {
	names := slices.Clone(f.Objective)
	if !slices.Contains(names, metric.Time.Name) {
		names = append(names, metric.Time.Name)
	}
	apart := []string{metric.PeakRSS.Name, metric.OutputBytes.Name, metric.Quality.Name}
	for _, p := range f.MetricComparisons {
		if !slices.Contains(names, p.Metric) && !slices.Contains(apart, p.Metric) {
			names = append(names, p.Metric)
		}
	}
	return names
}

// addMetric holds an option against its rivals on one metric.
func (f *findings) addMetric(o *Option, name string) {
	pairs, ahead, behind, level := f.Comparisons, "faster than ", "slower than ", "as fast as "
	if name != metric.Time.Name {
		pairs = slices.DeleteFunc(slices.Clone(f.MetricComparisons), func(p result.Pair) bool { return p.Metric != name })
		ahead, behind, level = "better on "+name+" than ", "worse on "+name+" than ", "level on "+name+" with "
	}
	for _, rival := range f.rivals(o.Name) {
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
		if cases != 1 && slices.Contains(f.Objective, name) {
			switch all := f.overall(name, o.Name, rival); all.Verdict {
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
		case cases == 0 || name != metric.Time.Name && !slices.Contains(f.Objective, name):
		case equivalent == cases:
			o.Neutral = append(o.Neutral, "it is "+level+rival)
		case won == nil && lost == nil:
			o.Neutral = append(o.Neutral, "the measurements do not separate its "+name+" from that of "+rival)
		}
	}
}

// overall returns the test of a against b over all cases, or one with no verdict.
func (f *findings) overall(name, a, b string) result.Overall {
	for _, o := range f.Overall {
		if o = o.From(a); o.Metric == name && o.A == a && o.B == b {
			return o
		}
	}
	return result.Overall{}
}

// extent words where and by how much: " in 3 of 4 cases, by 1.2× to 3×".
func extent(pairs []result.Pair, cases int) (text string) {
	switch {
	case cases == 1:
	case len(pairs) == cases:
		text = " in every case"
	case len(pairs) == 1:
		text = fmt.Sprintf(" in 1 of %d cases (%s)", cases, pairs[0].Label())
	default:
		text = fmt.Sprintf(" in %d of %d cases", len(pairs), cases)
	}
	var ratios []float64
	for _, p := range pairs {
		if p.Ratio != nil && *p.Ratio > 0 {
			ratios = append(ratios, max(*p.Ratio, 1 / *p.Ratio)) // the larger figure over the smaller
		}
	}
	if len(ratios) < len(pairs) {
		return text
	}
	low, high := unit.Number(slices.Min(ratios)), unit.Number(slices.Max(ratios))
	if low == high {
		return text + ", by " + low + "×"
	}
	return text + ", by " + low + "× to " + high + "×"
}
