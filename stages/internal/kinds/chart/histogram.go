package chart

import (
	"math"
	"slices"
	"sort"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/stats"
)

// Bounds on the bins of a histogram: those that Assay chooses, and those that may be asked for.
const (
	fewestBins = 5
	usualBins  = 50
	maxBins    = 200
)

// findEdges returns the edges of the bins that all series and panels share.
func (p *plot) findEdges(values []float64) []float64 {
	if p.LogX {
		values = slices.DeleteFunc(values, func(x float64) bool { return x <= 0 })
		for i, x := range values {
			values[i] = math.Log10(x)
		}
	}
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	low, high := values[0], values[len(values)-1]
	bins := float64(p.Bins)
	if bins == 0 { // by the rule of Freedman and Diaconis
		q := stats.Quantiles(values, 0.25, 0.75)
		bins = usualBins
		if q[1] > q[0] {
			bins = min(max((high-low)/(2*(q[1]-q[0])/math.Cbrt(float64(len(values)))), fewestBins), usualBins)
		}
	}
	width := high/bins - low/bins
	if width <= math.Abs(high)*1e-12 {
		width = max(math.Abs(high)/10, 1)
		if p.calendar != nil {
			width = secondsADay
		}
	}
	var edges []float64
	if p.Bins > 0 && high > low {
		for i := range p.Bins {
			edges = append(edges, low+float64(i)*width)
		}
		edges = append(edges, high)
	} else {
		width = p.roundWidth(width, values)
		for i := math.Floor(low / width); len(edges) == 0 || edges[len(edges)-1] <= high && len(edges) <= maxBins; i++ {
			edges = append(edges, rounded(i*width))
		}
	}
	if p.LogX {
		for i, edge := range edges {
			edges[i] = rounded(math.Pow(10, edge))
		}
	}
	return slices.DeleteFunc(slices.Compact(edges), func(edge float64) bool { return math.IsInf(edge, 0) })
}

// rounded makes the edge 3 × 0.1 the 0.3 that a cell may hold.
func rounded(x float64) float64 { return unit.Significant(x, 15) }

const secondsADay = 24 * 60 * 60

// roundWidth returns the next round width. Whole numbers or days get whole ones, so that no bin holds more of them than another.
func (p *plot) roundWidth(width float64, values []float64) float64 {
	whole := func(of float64) bool {
		return !slices.ContainsFunc(values, func(x float64) bool { return math.Mod(x, of) != 0 })
	}
	multiple := 1.0
	switch u := p.unitOf(p.x); {
	case p.calendar != nil && (width > secondsADay/2 || whole(secondsADay)):
		multiple = secondsADay
	case p.calendar != nil:
		widths := []float64{1, 5, 15, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600}
		return widths[sort.SearchFloat64s(widths, width)]
	case u == exhibit.Bytes && !p.LogX && width > 1:
		return math.Exp2(math.Ceil(math.Log2(width)))
	}
	if !p.LogX && width <= multiple && whole(multiple) {
		return multiple
	}
	power := multiple * math.Pow10(int(math.Floor(math.Log10(width/multiple))))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= width {
			return m * power
		}
	}
	return min(10*power, math.MaxFloat64)
}

// count appends the bins that hold any of the values. Each takes in its lower edge, and the last its upper one too.
func (p *plot) count(at point, values []float64) {
	if len(p.edges) < 2 {
		return
	}
	counts := make([]int, len(p.edges)-1)
	for _, x := range values {
		if !p.LogX || x > 0 {
			counts[sort.Search(len(counts)-1, func(i int) bool { return x < p.edges[i+1] })]++
		}
	}
	for i, n := range counts {
		if n > 0 {
			at.X, at.Y, at.Bin = p.edges[i], float64(n), &interval{p.edges[i], p.edges[i+1]}
			p.out.Points = append(p.out.Points, at)
		}
	}
}
