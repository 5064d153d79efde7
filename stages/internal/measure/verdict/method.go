// Package verdict tests two candidates on one metric. A race asks it when to
// stop, and a compare stage what to report, so the two cannot disagree.
package verdict

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Method is everything that turns samples into verdicts.
type Method struct {
	Rules
	Design      result.Design
	MannWhitney bool   // test rounds as if they were unpaired, where that is valid
	Correction  string // "holm", "bonferroni", or else none
}

// A Test is a pair with what its verdict and caveats rest on.
type Test struct {
	result.Pair
	evidence
	Belied     bool // see the function; the ratio is then that of the means, or of the pooled percentiles
	Behind     bool // the generator was, so there is no verdict
	Starved    bool // the clients of a side hardly overlapped, so there is a ratio but no verdict
	Stopped    bool // a side was, as it could not be chosen
	exact      bool
	positive   bool    // both figures are, so that they have a ratio
	counts     int     // how many tests it counts for
	signedRank bool    // else Mann-Whitney
	higher     bool    // is better
	level      float64 // what the smallest p of its family must be below
}

// A Side is one metric of a series, made ready for all its pairs.
type Side struct {
	metric  metric.Metric
	series  *result.Series
	figure  float64
	samples []float64 // sorted
	rounds  []metric.Round
	units   []float64 // in the order taken
	logs    []float64 // of units, sorted
	// An exact figure is known to lie from low to high, and needs no samples.
	exact     bool
	low, high float64
	steady    float64 // of a percentile under load: see metric.Steady
	behind    bool
	starved   bool
	combined  bool // of several cases, so that series is only the first
}

// Testable reports whether a series has a metric's samples, or its exact figure.
func Testable(m metric.Metric, s *result.Series) bool {
	if s.Status != result.OK || m.OfSamples() {
		return s.Status == result.OK && len(s.Samples) > 0 && m.Short(s) == 0 && !m.Hidden(s)
	}
	return m.Of(s) != nil
}

// NewSide reads a series that is Testable.
func NewSide(m metric.Metric, s *result.Series) Side {
	samples, _ := m.Samples(s)
	side := Side{metric: m, series: s, figure: *cmp.Or(m.Of(s), new(0.0)), rounds: m.Rounds(s), units: m.Units(s)}
	side.behind = m.NeedsRate() && s.Behind()
	side.starved = m.Contended() && s.Starved()
	if m.OfLatencies(s) {
		side.steady = m.Steady(s)
	}
	side.low, side.high, side.exact = m.Exact(s)
	if len(samples) == 0 {
		samples, side.units = []float64{side.figure}, []float64{side.figure}
	}
	side.samples = stats.Sorted(samples)
	if side.rounds == nil {
		side.logs = sortedLogs(side.samples) // in order already, which saves a sort
	} else {
		side.logs = sortedLogs(side.units)
	}
	return side
}

func (s Side) bounds() stats.Estimate {
	return stats.Estimate{Value: logOf(s.figure), Low: logOf(s.low), High: logOf(s.high)}
}

func sortedLogs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, x := range values {
		logs[i] = logOf(x)
	}
	slices.Sort(logs)
	return logs
}

// Test tests two sides of one case. The test has no verdict and no interval until its family is judged.
func (m Method) Test(a, b Side) Test {
	t := Test{Pair: result.Pair{A: a.series.Candidate, B: b.series.Candidate, Case: a.series.Case}, higher: a.metric.Higher, counts: 1}
	if !a.metric.Is(metric.Time) {
		t.Metric = a.metric.Name
	}
	t.U, t.Effect = stats.Dominance(a.samples, b.samples)
	as, bs, matched := m.units(a, b)
	t.Units = [2]int{len(as), len(bs)}
	switch sequential := m.Design == result.Sequential; {
	case a.exact && b.exact:
		t.evidence, t.exact = exact(a.bounds(), b.bounds()), true
	case matched:
		t.evidence = paired(LogRatios(as, bs), sequential)
		t.PairedEffect = result.Finite(t.effect)
		t.signedRank = sequential || !m.MannWhitney
		if !t.signedRank {
			other := unpaired(sortedLogs(as), sortedLogs(bs))
			t.interval, t.p = other.interval, other.p
		}
	default:
		t.evidence = unpaired(a.logs, b.logs)
	}
	t.bound(0) // the estimate alone
	t.Belied = !t.exact && a.metric.Summed() && Belied(as, bs, t.Shift.Value)
	if t.Belied {
		t.withhold(LogRatio(stats.Mean(as), stats.Mean(bs)))
	}
	if a.metric.OfLatencies(a.series) && opposed(LogRatio(a.steady, b.steady), t.Shift.Value) {
		t.Belied = true
		t.withhold(LogRatio(a.steady, b.steady))
	}
	t.Behind = a.behind || b.behind
	// The test over all cases keeps its verdict, since a decision that rests on it names this doubt itself.
	t.Starved = (a.starved || b.starved) && !a.combined
	if t.Behind || t.Starved {
		t.withhold(t.Shift.Value)
	}
	t.P = t.p
	t.positive = a.figure > 0 && b.figure > 0
	t.state()
	return t
}

// withhold leaves a test with a log ratio, and no means to a verdict.
func (t *Test) withhold(shift float64) { t.Shift, t.p, t.interval = open(shift), 1, nil }

// state gives the pair the ratio and the interval of its shift.
func (t *Test) state() {
	if t.positive && !t.Behind {
		t.Ratio, t.RatioLow, t.RatioHigh = t.ratio(t.Shift.Value), t.ratio(t.Shift.Low), t.ratio(t.Shift.High)
	}
}

// units returns what is tested of two sides, and whether it is matched by round.
func (m Method) units(a, b Side) (as, bs []float64, matched bool) {
	as, bs = metric.Matched(a.rounds, b.rounds)
	if m.Design.Interleaved() && len(as) > 0 {
		return as, bs, true
	}
	return a.units, b.units, false
}

func (t Test) ratio(log float64) *float64 {
	if math.Abs(log-t.Shift.Value) > -math.Log(least)/2 { // a bound that is open, or that rests on a zero
		return nil
	}
	return result.Finite(min(math.Exp(log), math.MaxFloat64))
}

// Judge corrects one family of tests, and gives each its verdict with the interval at the level
// that its p was held against. So an interval excludes 1 just where the test is significant.
// A stopped pair whose rounds are too few to pass in the family is judged alone.
func (m Method) Judge(tests []Test) {
	var family []*Test
	for i := range tests {
		t := &tests[i]
		if t.Stopped && t.signedRank && stats.LeastP(t.Units[0], true)*float64(len(tests)) >= m.Alpha {
			m.judge([]*Test{t})
		} else {
			family = append(family, t)
		}
	}
	m.judge(family)
}

func (m Method) judge(family []*Test) {
	p := make([]float64, len(family))
	for i, t := range family {
		p[i] = min(1, t.p*float64(t.counts))
	}
	strictest := m.Alpha / float64(len(family))
	levels := slices.Repeat([]float64{strictest}, len(family))
	switch m.Correction {
	case "holm":
		p, levels = stats.Holm(p), stats.HolmLevels(p, m.Alpha)
	case "bonferroni":
		p = stats.Bonferroni(p)
	default:
		strictest, levels = m.Alpha, slices.Repeat([]float64{m.Alpha}, len(family))
	}
	for i, t := range family {
		t.bound(levels[i] / float64(t.counts))
		t.state()
		t.PAdjusted, t.Verdict, t.level = p[i], m.verdict(t.evidence, p[i]), strictest
		if t.higher && t.Faster() != "" {
			t.Verdict = map[string]string{result.AFaster: result.BFaster, result.BFaster: result.AFaster}[t.Verdict]
		}
	}
}

// Fewest returns how many units a judged test needs on each side before any
// outcome could pass, or 0 if it has enough.
func (m Method) Fewest(t Test) int {
	if t.exact {
		return 0
	}
	if t.signedRank {
		if n := stats.FewestRounds(t.level, m.Design == result.Sequential); t.Units[0] < n {
			return n
		}
		return 0
	}
	if stats.LeastRankSumP(t.Units[0], t.Units[1]) < t.level {
		return 0
	}
	n := 1
	for p := 1.0; p >= t.level && p > 0; p = stats.LeastRankSumP(n, n) {
		n++
	}
	return n
}
