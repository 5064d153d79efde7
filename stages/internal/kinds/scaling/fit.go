package scaling

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A point is a figure at a size. Errors are relative, so fits work on logarithms.
type point struct {
	n, log float64
	noise  float64 // standard error of log
}

// A model is fixed + scale × growth(n).
type model struct {
	name string
	complexity
}

var (
	constantModel = model{"1", complexity{}}
	growingModels = [...]model{
		{"log n", complexity{logarithm: 1}},
		{"n", complexity{polynomial: 1}},
		{"n log n", complexity{polynomial: 1, logarithm: 1}},
		{"n^2", complexity{polynomial: 2}},
		{"n^3", complexity{polynomial: 3}},
	}
)

const (
	// rivalAlpha is the two-sided level at which one model must beat another.
	// Half of it bounds the chance that a wrong one beats the true one.
	rivalAlpha = 0.04
	// growthAlpha is stricter, since every growing model contains the constant one.
	growthAlpha = 0.01

	maxError  = 0.3  // a model that misses by more describes nothing
	flatError = 0.07 // the most scatter that a constant may have
	flatRange = 0.05 // figures within this of each other are constant however exact
	flatSpan  = 8    // the least range of sizes that can show a constant

	// "2^n" stands for any base between these. No larger size can be exponential and end.
	leastBase, mostBase = 1.1, 16
	mostExponentialSize = 1024
)

// A curve is a model fitted to points.
type curve struct {
	model
	fixed      float64
	squares    float64 // of the log residuals
	parameters int
}

// identify names the model of three or more points, or says why it cannot.
func identify(points []point) (*curve, result.Reason) {
	curves := fitAll(points)
	best, second := curves[0], curves[1]
	freedom := float64(len(points) - best.parameters)
	variance := max(best.squares/freedom, meanNoise(points))
	beats := func(rival curve, alpha, freedom float64) bool {
		return rival.squares-best.squares > variance*math.Pow(stats.CriticalT(alpha, freedom), 2)
	}
	flat := fitConstant(points)
	byLog := func(a, b point) int { return cmp.Compare(a.log, b.log) }
	// With few sizes the test has no power, and a constant would win by default.
	grows := beats(flat, growthAlpha, max(freedom, 4)) && slices.MaxFunc(points, byLog).log-slices.MinFunc(points, byLog).log > flatRange
	switch {
	case !grows && flat.miss(points) <= flatError && points[len(points)-1].n >= flatSpan*points[0].n:
		return &flat, result.Reason{}
	case !grows:
		return nil, reason.Inseparable.Quoting("1", best.name)
	case best.miss(points) > maxError:
		return nil, reason.NoModelFits.Quoting(best.name).With(best.miss(points))
	case !beats(second, rivalAlpha, freedom):
		if best.compare(second.complexity) > 0 {
			return nil, reason.Inseparable.Quoting(second.name, best.name)
		}
		return nil, reason.Inseparable.Quoting(best.name, second.name)
	}
	return &best, result.Reason{}
}

// miss returns the curve's root mean square relative error.
func (c curve) miss(points []point) float64 {
	return math.Expm1(math.Sqrt(c.squares / float64(len(points))))
}

// meanNoise returns the variance that measuring alone gives a point.
func meanNoise(points []point) float64 {
	sum := 0.0
	for _, p := range points {
		sum += p.noise * p.noise
	}
	return sum / float64(len(points))
}

// fitAll fits every growing model and returns the closest first.
func fitAll(points []point) []curve {
	var curves []curve
	for _, m := range growingModels {
		curves = append(curves, fit(points, m, true))
	}
	if points[len(points)-1].n <= mostExponentialSize {
		withFixed := len(points) > 3 // the base is a parameter too
		at := func(logRate float64) curve {
			return fit(points, model{"2^n", complexity{exponential: math.Exp(logRate)}}, withFixed)
		}
		c := at(minimize(func(x float64) float64 { return at(x).squares }, math.Log(math.Log(leastBase)), math.Log(math.Log(mostBase))))
		c.parameters++
		curves = append(curves, c)
	}
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(a.squares, b.squares) })
	return curves
}

func fitConstant(points []point) curve {
	level, squares := scatter(len(points), func(i int) float64 { return points[i].log })
	return curve{constantModel, math.Exp(level), squares, 1}
}

// fit writes the model as scale × (offset + growth). For each offset the best
// scale is a mean, which leaves a search in one dimension.
func fit(points []point, m model, withFixed bool) curve {
	growth := make([]float64, len(points))
	for i, p := range points {
		growth[i] = m.log(p.n)
	}
	at := func(logOffset float64) curve {
		logScale, squares := scatter(len(points), func(i int) float64 { return points[i].log - logSum(logOffset, growth[i]) })
		return curve{m, math.Exp(logScale + logOffset), squares, 1}
	}
	best := at(math.Inf(-1))
	if withFixed {
		const reach = 7 // past this, the offset or the growth is under 0.1% of the other
		if c := at(minimize(func(x float64) float64 { return at(x).squares }, growth[0]-reach, growth[len(growth)-1]+reach)); c.squares < best.squares {
			best = c
		}
		best.parameters++
	}
	return best
}

// logSum returns log(e^a + e^b) without overflow.
func logSum(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// scatter returns the mean of n values and the sum of their squares about it.
func scatter(n int, value func(int) float64) (mean, squares float64) {
	for i := range n {
		x := value(i)
		step := x - mean
		mean += step / float64(i+1)
		squares += step * (x - mean)
	}
	return mean, squares
}

// minimize finds the lowest point of f on a coarse grid, then by golden section around it.
func minimize(f func(float64) float64, low, high float64) float64 {
	const cells, sections = 12, 26
	width, best, least := (high-low)/cells, low, math.Inf(1)
	for i := range cells + 1 {
		x := low + float64(i)*width
		if y := f(x); y < least {
			best, least = x, y
		}
	}
	low, high = max(low, best-width), min(high, best+width)
	for range sections {
		far := high
		if best-low > high-best {
			far = low
		}
		x := best + (far-best)*(2-math.Phi)
		if y := f(x); y < least {
			best, least, x = x, y, best
		}
		if x < best {
			low = x
		} else {
			high = x
		}
	}
	return best
}

// slope returns the log-log exponent of two or more points.
func slope(points []point, alpha float64) stats.Estimate {
	x := func(i int) float64 { return math.Log(points[i].n) }
	meanX, spread := scatter(len(points), x)
	exponent := 0.0
	for i, p := range points {
		exponent += (x(i) - meanX) * (p.log - points[0].log) / spread
	}
	half := math.Inf(1)
	if freedom := float64(len(points) - 2); freedom > 0 {
		_, squares := scatter(len(points), func(i int) float64 { return points[i].log - exponent*x(i) })
		half = max(stats.CriticalT(alpha, freedom)*math.Sqrt(squares/freedom), stats.CriticalZ(alpha)*math.Sqrt(meanNoise(points))) / math.Sqrt(spread)
	}
	return stats.Estimate{Value: exponent, Low: exponent - half, High: exponent + half}
}

// overshoot returns the size from which the figures clearly outgrow a complexity,
// and by what factor up to the largest size; the factor is 0 if they do not.
//
// Falling out of a cache can cost ten times, but over a wide range of sizes. So
// the excess must be steep, as a further factor of n is, or larger than that.
func overshoot(points []point, o complexity) (from, factor float64) {
	last := points[len(points)-1]
	for _, p := range points[:len(points)-1] {
		excess, span := last.log-o.log(last.n)-p.log+o.log(p.n), math.Log(last.n/p.n)
		sure := excess - 3*math.Hypot(p.noise, last.noise)
		steep := sure >= math.Log(3) && sure >= 0.6*span && last.n >= 4*p.n
		large := sure >= math.Log(16) && sure >= 0.4*span
		if (steep || large) && math.Exp(excess) > factor {
			from, factor = p.n, math.Exp(excess)
		}
	}
	return from, factor
}

// agreement says how points that do not overshoot a complexity stand to it. named may be nil.
func agreement(points []point, named *curve, o complexity) string {
	var sign int
	switch {
	case named == nil:
		// The upper half of the sizes, where a fixed cost hides the least.
		a, b := points[(len(points)-1)/2], points[len(points)-1]
		if excess := (b.log - o.log(b.n) - a.log + o.log(a.n)) / math.Log(b.n/a.n); math.Abs(excess) > 0.2 {
			sign = cmp.Compare(excess, 0)
		}
	case named.complexity[exponential] == 0 || o[exponential] == 0:
		sign = named.compare(o)
	}
	return [...]string{result.Better, result.Agrees, result.Steeper}[sign+1]
}
