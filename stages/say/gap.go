package say

import (
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// standing words a gap to follow its first candidate: "takes 2× as long", and with
// naming "takes 2× as long as b". Where there is no ratio it gives the two figures.
func standing(g *result.Gap, naming bool) text {
	name, other := plain(g.Metric.Name), plain(g.Against)
	switch {
	case g.Ratio == nil && g.Figures == nil:
		return fill("shares no case with {}", other)
	case g.Ratio == nil:
		format := metricOf(g.Metric).Unit.Format
		return fill("has a figure of {} for {}, against {} for {}", figure(format(g.Figures[0])), name, figure(format(g.Figures[1])), other)
	}
	ratio := figure(phrase.Ratio(*g.Ratio))
	relation, joint := fill("has {} the {}", ratio, name), "of"
	if g.Metric.Name == metric.Time.Name {
		relation, joint = fill("takes {} as long", ratio), "as"
	}
	if naming {
		return fill("{} {} {}", relation, plain(joint), other)
	}
	return relation
}

// versus is standing with the ratio's interval.
func versus(g *result.Gap, naming bool, alpha float64) text {
	words := standing(g, naming)
	switch {
	case g.Ratio == nil:
		return words
	case g.RatioLow == nil || g.RatioHigh == nil:
		return fill("{} (too few measurements for an interval)", words)
	case phrase.Ratio(*g.RatioLow) == phrase.Ratio(*g.RatioHigh):
		return words
	}
	return fill("{} ({})", words, figure(phrase.Confidence(alpha)+" interval "+phrase.Span(g.RatioLow, g.RatioHigh)))
}
