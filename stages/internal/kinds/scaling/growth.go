package scaling

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
	"github.com/assay/assay/stages/stats"
)

const (
	leastSize = 2 // log n vanishes below it
	// The least relative errors that a point is given. Memory comes in size classes and pages.
	timeNoise, memoryNoise = 0.002, 0.02
	// falling is the exponent below which a figure is not called constant.
	falling = -0.05
	// trivialMemory is too little to call its growth a fault.
	trivialMemory = 64 * unit.KB
)

// usable reports whether a point counts. On another axis than size, such as
// threads, 1 is a value that matters, so the exponent takes it in.
func usable(c timings.Curve, s timings.Point) bool {
	return s.X >= leastSize || c.Axis != "" && s.X > 0
}

// places words the values on a sweep's axis.
func places(s result.Sweep) string {
	if s.Axis == "" {
		return "sizes"
	}
	return "values"
}

// timeGrowth fits a candidate's times.
func timeGrowth(c timings.Curve, declared string, alpha float64) result.Fit {
	var points []point
	for _, s := range c.Series {
		if usable(c, s) && s.Time > 0 {
			points = append(points, point{s.X, math.Log(s.Time), max(timeNoise, medianNoise(s))})
		}
	}
	return describe(c, result.OfTime, points, declared, alpha)
}

// medianNoise returns the relative standard error of a series' median.
func medianNoise(s timings.Point) float64 {
	units := metric.Time.Units(s.Series)
	if len(units) < 2 {
		return 0
	}
	// For normal data it is 1.253 σ/√n, and σ is the interquartile range over 1.349.
	q := stats.Quantiles(units, 0.25, 0.75)
	return 0.929 * (q[1] - q[0]) / s.Time / math.Sqrt(float64(len(units)))
}

// spaceGrowth fits a candidate's peak heap, or else its peak RSS. ok is false if it has neither.
func spaceGrowth(c timings.Curve, declared string, alpha float64) (g result.Fit, ok bool) {
	of, read := result.OfRSS, metric.PeakRSS.Of
	if slices.ContainsFunc(c.Series, func(s timings.Point) bool { return s.PeakHeap != nil }) {
		of, read = result.OfHeap, metric.PeakHeap.Of
	}
	var points []point
	for _, s := range c.Series {
		if bytes := read(s.Series); bytes != nil && usable(c, s) {
			// A call that allocates nothing still needs a logarithm.
			points = append(points, point{s.X, math.Log(max(*bytes, 1)), memoryNoise})
		}
	}
	return describe(c, of, points, declared, alpha), points != nil
}

func describe(c timings.Curve, of string, points []point, declared string, alpha float64) result.Fit {
	g := result.Fit{
		Candidate: c.Candidate, Sweep: c.Sweep, Of: of, Sizes: []int{}, Declared: declared, Agreement: result.NotCompared,
	}
	for _, p := range points {
		if c.Axis == "" {
			g.Sizes = append(g.Sizes, int(p.n))
		} else {
			g.Values = append(g.Values, p.n)
		}
	}
	var named *curve
	large := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.n < leastSize })
	if len(large) < 3 {
		g.Untold = reason.TooFewSizes.Quoting(c.Axis).Counting(leastSize, len(large))
	} else if c.Axis != "" && slope(points, alpha).High < falling {
		g.Untold = reason.Falls.Quoting(c.Axis)
	} else {
		named, g.Untold = identify(large)
	}
	if named != nil {
		g.Model, g.FixedCost, g.Error = &named.name, result.Finite(named.fixed), result.Finite(named.miss(large))
	} else {
		g.Reason = say.Words(g.Untold)
	}
	if len(points) < 2 {
		return g
	}
	e := slope(points, alpha)
	g.Exponent, g.ExponentLow, g.ExponentHigh = result.Finite(e.Value), result.Finite(e.Low), result.Finite(e.High)
	if o, ok := parseComplexity(declared); ok {
		hold(&g, points, named, o)
	}
	return g
}

// hold sets the agreement with a declared complexity.
func hold(g *result.Fit, points []point, named *curve, o complexity) {
	g.Agreement = agreement(points, named, o)
	// A process holds its input, which a declared space leaves out.
	if linear := (complexity{polynomial: 1}); g.Of == result.OfRSS && o.compare(linear) < 0 {
		o = linear
		if g.Agreement == result.Steeper {
			g.Agreement = result.NotCompared
		}
	}
	if g.Of != result.OfTime && points[len(points)-1].log < math.Log(trivialMemory) {
		return
	}
	if from, factor := overshoot(points, o); factor > 0 {
		g.Agreement, g.WorseFrom, g.WorseBy = result.Worse, from, phrase.Roughly(factor)
	}
}

// worse returns the caveat on one candidate's fits of one figure, if any is worse than declared.
func worse(fits []result.Fit) []result.Reason {
	var distributions []string
	var worst result.Fit
	for _, g := range fits {
		if g.WorseBy > 0 && g.Shared() != "" {
			distributions = append(distributions, g.Shared())
		}
		if g.WorseBy > worst.WorseBy {
			worst = g
		}
	}
	if worst.WorseBy == 0 {
		return nil
	}
	model := cmp.Or(worst.Model, new(""))
	return []result.Reason{reason.GrowsWorse.Of(worst.Candidate).With(worst.WorseFrom, float64(slices.Max(worst.Sizes)), worst.WorseBy, float64(len(distributions))).
		Quoting(worst.Of, worst.Declared, *model, phrase.List(distributions))}
}
