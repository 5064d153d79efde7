package scaling

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// leeway, a log ratio, stands in for the interval of samples too few to give
// one, and is how far behind the fastest a rule's candidate may be.
const leeway = 0.1

// A search looks for crossovers.
type search struct {
	design               result.Design
	alpha, minDifference float64
}

// A gap is the log of b's time over a's at one size.
type gap struct {
	stats.Estimate
	n, difference float64 // difference is of the times
}

// crossovers returns every change of places among one sweep's curves, by rising size.
func (s search) crossovers(curves []timings.Curve) []result.Crossover {
	var found []result.Crossover
	for i, a := range curves {
		for _, b := range curves[i+1:] {
			found = append(found, s.between(a, b)...)
		}
	}
	slices.SortStableFunc(found, func(a, b result.Crossover) int { return cmp.Compare(a.Size, b.Size) })
	return found
}

// between reports a crossover only where each is firmly the faster on one side.
func (s search) between(a, b timings.Curve) []result.Crossover {
	var found []result.Crossover
	gaps := s.gaps(a, b)
	last := -1
	for i, g := range gaps {
		if g.Low <= 0 && 0 <= g.High || math.Abs(g.Value) < math.Log1p(s.minDifference) {
			continue
		}
		if last >= 0 && gaps[last].Value*g.Value < 0 {
			c := result.Crossover{A: a.Candidate, B: b.Candidate, Sweep: a.Sweep, Below: a.Candidate, Above: b.Candidate}
			if g.Value > 0 {
				c.Below, c.Above = c.Above, c.Below
			}
			c.Size, c.SizeLow, c.SizeHigh = locate(gaps[last : i+1])
			found = append(found, c)
		}
		last = i
	}
	return found
}

// gaps compares two curves at their common sizes, with intervals that hold at
// all sizes at once. It returns nil if one has the lower time throughout.
func (s search) gaps(a, b timings.Curve) []gap {
	var pairs [][2]timings.Point
	ahead, behind := false, false
	for _, x := range a.Series {
		j, ok := slices.BinarySearchFunc(b.Series, x.X, func(y timings.Point, at float64) int { return cmp.Compare(y.X, at) })
		if ok && x.X > 0 {
			y := b.Series[j]
			pairs, ahead, behind = append(pairs, [2]timings.Point{x, y}), ahead || x.Time < y.Time, behind || x.Time > y.Time
		}
	}
	if !ahead || !behind {
		return nil
	}
	gaps := make([]gap, len(pairs))
	for i, pair := range pairs {
		x, y := pair[0], pair[1]
		e := stats.Estimate{Value: verdict.LogRatio(x.Time, y.Time), Low: math.Inf(-1)}
		if timings.Sampled(x.Series) && timings.Sampled(y.Series) {
			method := verdict.Method{Rules: verdict.Rules{Alpha: s.alpha / float64(len(pairs))}, Design: s.design}
			alone := []verdict.Test{method.Test(verdict.NewSide(metric.Time, x.Series), verdict.NewSide(metric.Time, y.Series))}
			method.Judge(alone)
			e = alone[0].Shift
		}
		if math.IsInf(e.Low, 0) {
			half := leeway + 3*math.Hypot(medianNoise(x), medianNoise(y))
			e.Low, e.High = e.Value-half, e.Value+half
		}
		gaps[i] = gap{e, x.X, y.Time - x.Time}
	}
	return gaps
}

// locate finds where gaps that start and end on opposite sides cross zero, on
// log-log axes. The interval spans the crossings of their bounds. As nothing was
// measured between sizes, it is widened by how far linear axes would move the
// crossing, but never past the two ends.
func locate(gaps []gap) (size, low, high float64) {
	logSize := func(g gap) float64 { return math.Log(g.n) }
	centres := zeros(gaps, logSize, func(g gap) float64 { return g.Value })
	centre := stats.Median(centres)
	bounds := slices.Concat(centres,
		zeros(gaps, logSize, func(g gap) float64 { return g.Low }), zeros(gaps, logSize, func(g gap) float64 { return g.High }))
	doubt := 0.0
	if linear := zeros(gaps, func(g gap) float64 { return g.n }, func(g gap) float64 { return g.difference }); linear != nil {
		doubt = math.Abs(math.Log(stats.Median(linear)) - centre)
	}
	return math.Exp(centre), max(gaps[0].n, math.Exp(slices.Min(bounds)-doubt)), min(gaps[len(gaps)-1].n, math.Exp(slices.Max(bounds)+doubt))
}

// zeros returns each x at which the line through the gaps changes sign.
func zeros(gaps []gap, x, y func(gap) float64) []float64 {
	var found []float64
	for i, b := range gaps[1:] {
		if a := gaps[i]; y(a) > 0 != (y(b) > 0) {
			found = append(found, x(a)+(x(b)-x(a))*y(a)/(y(a)-y(b)))
		}
	}
	return found
}

// lead returns the crossovers at which the fastest candidate changes, by rising
// size. It is nil if there are none, or if they do not explain every size.
func lead(curves []timings.Curve, crossovers []result.Crossover) []result.Crossover {
	fastest, largest := map[float64]timings.Point{}, math.Inf(-1)
	for _, c := range curves {
		for _, s := range c.Series {
			if best, ok := fastest[s.X]; !ok || s.Time < best.Time {
				fastest[s.X], largest = s, max(largest, s.X)
			}
		}
	}
	var chain []result.Crossover
	leader := fastest[largest].Candidate
	for _, c := range slices.Backward(crossovers) {
		if c.Above == leader {
			chain, leader = append(chain, c), c.Below
		}
	}
	slices.Reverse(chain)
	for _, c := range curves {
		for _, s := range c.Series {
			if s.X > 0 && picks(chain, leader, s) && verdict.LogRatio(fastest[s.X].Time, s.Time) > leeway {
				return nil
			}
		}
	}
	return chain
}

// picks reports whether a chain that starts with first picks a series' candidate at its size.
func picks(chain []result.Crossover, first string, s timings.Point) bool {
	for _, c := range chain {
		if c.Size < s.X {
			first = c.Above
		}
	}
	return first == s.Candidate
}
