package say

import (
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// standing words a gap to follow its first candidate: "is 2.0× as fast as b", where other is
// the words for b. With none it stops after "fast". Where there is no ratio it gives the two figures.
func standing(g *result.Gap, other text) text {
	name, against := plain(MetricName(g.Metric.Name)), other
	if other == nil {
		against = plain(g.Against)
	}
	switch {
	case g.Ratio == nil && g.Figures == nil:
		return fill("shares no case with {}", against)
	case g.Ratio == nil:
		format := metricOf(g.Metric).Unit.Format
		return fill("has {} for {}, against {} for {}", figure(format(g.Figures[0])), name, figure(format(g.Figures[1])), against)
	}
	f := newFactor(*g.Ratio, g.RatioLow, g.RatioHigh)
	by := figure(f.value)
	var relation text
	joint := "as"
	switch time := g.Metric.Name == metric.Time.Name; {
	case time && f.lower:
		relation = fill("is {} as fast", by)
	case time:
		relation = fill("takes {} as long", by)
	case f.lower:
		relation, joint = fill("has {} lower {}", by, name), "than"
	default:
		relation, joint = fill("has {} the {}", by, name), "of"
	}
	if other == nil {
		return relation
	}
	return fill("{} {} {}", relation, plain(joint), other)
}

// versus is standing with the ratio's interval.
func versus(g *result.Gap, other text, alpha float64) text {
	words := standing(g, other)
	if g.Ratio == nil {
		return words
	}
	switch f := newFactor(*g.Ratio, g.RatioLow, g.RatioHigh); {
	case !f.bounded:
		return fill("{} (too few measurements for an interval)", words)
	case f.low != "":
		return fill("{} ({} interval {})", words, plain(phrase.Confidence(alpha)), figure(f.low+" to "+f.high))
	}
	return words
}

// price words the winner's costs, in a sentence for each that it is compared with.
func price(costs []result.Gap, evidence func(*result.Gap) string) text {
	var others []string
	for _, g := range costs {
		others = append(others, g.Against)
	}
	var sentences []text
	for _, other := range phrase.Distinct(others) {
		var own []text
		for _, g := range slices.DeleteFunc(slices.Clone(costs), func(g result.Gap) bool { return g.Against != other }) {
			own = append(own, standing(&g, nil).to(evidence(&g)))
		}
		sentences = append(sentences, fill("Compared with {}, it {}.", plain(other), list(own)))
	}
	return join(sentences, " ")
}

// bar words the gain that switch_if asks for. A share less is another factor than a share more, so it gives both.
func bar(m metric.Metric, share float64) text {
	if m.Higher {
		return plain(setting(share) + " higher " + MetricName(m.Name))
	}
	words := setting(share) + " lower " + MetricName(m.Name)
	if m.Is(metric.Time) {
		words = setting(share) + " less time"
	}
	if share < 0.1 || share >= 1 { // the two hardly differ, or there is no factor
		return plain(words)
	}
	f := newFactor(1-share, new(1-share), new(1-share))
	if m.Is(metric.Time) {
		return plain(words + " (" + f.value + " as fast)")
	}
	return plain(words + " (a factor of " + strings.TrimSuffix(f.value, "×") + ")")
}
