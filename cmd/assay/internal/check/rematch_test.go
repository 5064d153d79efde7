package check

import (
	"math"
	"testing"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

func TestShiftOfAComparison(t *testing.T) {
	score := metric.Time
	score.Higher = true
	for _, c := range []struct {
		name             string
		metric           metric.Metric
		verdict          string
		low, ratio, high float64 // now over then; a bound of 0 is open
		worse            bool
		notRuledOut      float64 // the factor of the largest loss in the interval
	}{
		{"slower", metric.Time, result.AFaster, 1.06, 1.1, 1.2, true, 1.2},
		{"slower, but not clearly", metric.Time, result.Undecided, 0.9, 1.1, 1.3, false, 1.3},
		{"too few rounds", metric.Time, result.Undecided, 0, 2, 0, false, math.Inf(1)},
		{"faster", metric.Time, result.BFaster, 0.2, 0.5, 0.9, false, 0.9},
		{"a lower score", score, result.AFaster, 0.8, 0.9, 0.92, true, 1.25},
		{"a score that drops by less than the tolerance", score, result.AFaster, 0.95, 0.951, 0.96, false, 1 / 0.95},
		{"a higher score", score, result.BFaster, 1.25, 1.5, 2, false, 0.8},
	} {
		pair := result.Pair{Verdict: c.verdict, Ratio: &c.ratio}
		if c.low > 0 {
			pair.RatioLow, pair.RatioHigh = &c.low, &c.high
		}
		s := shiftOf(pair, c.metric, "itself", DefaultTolerance)
		if got := math.Exp(s.visible); s.worse != c.worse || got < c.notRuledOut-1e-9 || got > c.notRuledOut+1e-9 {
			t.Errorf("%s: worse is %v, and a loss of %v× is not ruled out; want %v and %v×", c.name, s.worse, got, c.worse, c.notRuledOut)
		}
	}
}
