package say

import (
	"math"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// standing words a gap to follow its first candidate: "is 2.0× as fast as b", where other is
// the words for b. With none it stops after "fast". Where there is no ratio it gives the two figures.
func standing(g *result.Gap, other text) text {
	name, against := plain(MetricName(g.Metric.Name)), other
	if other == nil {
		against = called(g.Against)
	}
	switch {
	case g.Ratio == nil && g.Figures == nil:
		return fill("shares no case with {}", against)
	case g.Ratio == nil:
		return withoutRatio(g, other)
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

// withoutRatio is standing where a figure of zero or less leaves no ratio: "is higher in allocation count than b (1 against 0 per call)".
func withoutRatio(g *result.Gap, other text) text {
	relation, joint := "the same", "as"
	switch {
	case g.Figures[0] > g.Figures[1]:
		relation, joint = "higher", "than"
	case g.Figures[0] < g.Figures[1]:
		relation, joint = "lower", "than"
	}
	words := fill("is {} in {}", plain(relation), plain(MetricName(g.Metric.Name)))
	if other != nil {
		words = fill("{} {} {}", words, plain(joint), other)
	}
	return fill("{} ({})", words, bothFigures(g))
}

// bothFigures gives the two figures of a gap, which lead to its whole row.
func bothFigures(g *result.Gap) text {
	m := metricOf(g.Metric)
	both := m.Unit.Format(g.Figures[0]) + " against " + m.Unit.Format(g.Figures[1])
	return fill("{}{}", text{{words: both, figure: true, beside: true}}, plain(per(m, g.UnderLoad)))
}

// sideBySide gives the two figures behind a gap's ratio: "2 ms against 4 ms per call". It gives nothing
// where they would seem to belie the ratio, which comes from paired rounds and not from them.
func sideBySide(g *result.Gap) text {
	const belying = 0.15
	if g.Ratio == nil || g.Figures == nil || (*g.Ratio < 1) != (g.Figures[0] < g.Figures[1]) {
		return nil
	}
	if straying(*g.Ratio, g.Figures[0], g.Figures[1]) > belying {
		return nil
	}
	if format := metricOf(g.Metric).Unit.Format; format(g.Figures[0]) == format(g.Figures[1]) {
		return nil
	}
	return bothFigures(g)
}

// per says of how much work a metric is the cost, with a leading space, or "".
func per(m metric.Metric, underLoad bool) string {
	switch {
	case !slices.ContainsFunc([]metric.Metric{metric.Time, metric.CPUTime, metric.Allocs, metric.AllocBytes}, m.Is):
		return ""
	case underLoad:
		return " per operation"
	}
	return " per call"
}

// toGap leads a text's figures to the row of a gap: its ratio to that cell, and the two figures to the whole row.
func (t text) toGap(anchor string) text {
	return t.led(func(s span) string {
		if s.beside && anchor != "" && anchor != cite.Figures {
			return wholeRow(anchor)
		}
		return anchor
	})
}

// cost is standing with the two figures, and without the other's name.
func cost(g *result.Gap) text {
	if both := sideBySide(g); both != nil {
		return fill("{} ({})", standing(g, nil), both)
	}
	return standing(g, nil)
}

// versus is standing with the ratio's interval and the two figures.
func versus(g *result.Gap, other text, alpha float64) text {
	switch ratio, both := withInterval(g, other, alpha), sideBySide(g); {
	case both == nil:
		return ratio
	case strays(*g.Ratio, g.Figures[0], g.Figures[1]):
		return fill("{}: roughly {}{}", ratio, both, overCases(g))
	default:
		return fill("{}: {}{}", ratio, both, overCases(g))
	}
}

// overCases follows two figures that are means over several cases. A geometric one is named, since it is not the average call.
func overCases(g *result.Gap) text {
	switch {
	case g.Geometric:
		return plain(", as geometric means")
	case g.Averaged:
		return plain(", on average")
	}
	return nil
}

// strays reports that a reader who divides one figure by the other would notice that it does not give the ratio.
func strays(ratio, own, other float64) bool {
	const noticed = 0.03 // figures have three digits, and most ratios two
	return straying(ratio, own, other) > noticed
}

// straying returns how far the quotient of two figures is from a ratio, as a logarithm.
func straying(ratio, own, other float64) float64 {
	if own <= 0 || other <= 0 {
		return 0
	}
	return math.Abs(math.Log(ratio * other / own))
}

func withInterval(g *result.Gap, other text, alpha float64) text {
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

// gain words the least that switch_if asks for: "20% less time".
func gain(m metric.Metric, share float64) string {
	words := setting(share) + map[bool]string{false: " lower ", true: " higher "}[m.Higher] + MetricName(m.Name)
	switch {
	case m.Is(metric.Time):
		return setting(share) + " less time"
	case m.Unit.Ticks == exhibit.Share: // it could be taken for percentage points
		return words + " (relative)"
	}
	return words
}

// bar is gain to stand beside a ratio. A share less is another factor than a share more, so it gives both.
func bar(m metric.Metric, share float64) text {
	if m.Higher || share < 0.1 || share >= 1 { // the two hardly differ, or there is no factor
		return plain(gain(m, share))
	}
	f := newFactor(1-share, new(1-share), new(1-share))
	return plain(gain(m, share) + " (" + f.value + " " + f.direction(m.Name) + ")")
}
