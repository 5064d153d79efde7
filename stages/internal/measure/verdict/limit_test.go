package verdict_test

import (
	"math"
	"slices"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func TestTheThreeAnswers(t *testing.T) {
	rise, fall, gain := verdict.Worsening(0.05, false, 1), verdict.Worsening(0.05, true, 1), verdict.Worsening(-0.2, false, 1)
	for _, c := range []struct {
		limit               verdict.Limit
		low, estimate, high float64
		answer              string
		open                bool
	}{
		{rise, 0.98, 1.04, 1.09, result.LimitKept, false},
		{rise, 0.98, 1.04, 1.10, result.CannotTell, true},
		{rise, 0.99, 1.06, 1.09, result.CannotTell, true},
		{rise, 1.01, 1.06, 1.09, result.LimitBroken, true},
		{rise, 1.06, 1.07, 1.08, result.LimitBroken, false},
		{fall, 0.91, 0.96, 1.02, result.LimitKept, false},
		{fall, 0.89, 0.96, 1.02, result.CannotTell, true},
		{fall, 0.89, 0.94, 0.99, result.LimitBroken, true},
		{gain, 0.70, 0.75, 0.80, result.LimitKept, false},
		{gain, 0.70, 0.75, 0.81, result.CannotTell, true},
		{gain, 0.79, 0.85, 0.90, result.CannotTell, true},
		{gain, 0.81, 0.85, 0.90, result.LimitBroken, false},
	} {
		r := c.limit.Tested(result.Overall{Ratio: &c.estimate, RatioLow: &c.low, RatioHigh: &c.high}, 20)
		if r.Answer != c.answer || r.Open != c.open || r.Enough > 20 != (c.answer == result.CannotTell) {
			t.Errorf("%+v gave %+v", c, r)
		}
	}
}

// The true figure lies on the line, so each answer but "cannot tell" is an error, of which 1 in 100 is allowed.
func TestAFigureOnItsLineIsInDoubt(t *testing.T) {
	const trials, byRound, byCall = 300, 0.05, 0.1
	method := verdict.Method{Rules: verdict.Rules{Alpha: 0.05}, Design: result.Paired}
	for _, c := range []struct {
		metric metric.Metric
		truth  float64
	}{
		{metric.Time, math.Exp(byCall * byCall / 2)},
		{metric.Median, 1},
		{metric.P95, math.Exp(stats.CriticalZ(0.1) * math.Hypot(byRound, byCall))},
	} {
		m, answers := simulate.Quiet(1), map[string]int{}
		m.Input, m.Process, m.Sample, m.PerRound = 0, byRound, byCall, 20
		for range trials {
			answers[method.Figure(verdict.NewSide(c.metric, &m.Case(1, 100)[0]), verdict.Limit{Line: 100 * c.truth}).Answer]++
		}
		t.Log(c.metric.Name, answers)
		if limit := trials * 2 / 100; answers[result.LimitKept] > limit || answers[result.LimitBroken] > limit { // with two standard errors
			t.Errorf("%s: %v", c.metric.Name, answers)
		}
	}
}

func TestABaselineThatIsInterruptedExcusesNoTail(t *testing.T) {
	p99, _ := metric.Named("p99", nil)
	// side has 400 calls a round, of which some are slow.
	side := func(usual, slow float64, slowCalls int) verdict.Side {
		s := &result.Series{Status: result.OK, Batch: 100}
		for round := range 30 {
			calls := slices.Concat(slices.Repeat([]float64{usual}, 400-slowCalls), slices.Repeat([]float64{slow}, slowCalls))
			s.Samples, s.Rounds, s.Singles = append(s.Samples, stats.Mean(calls)), append(s.Rounds, round), append(s.Singles, result.NewSingles(round, calls))
		}
		return verdict.NewSide(p99, s)
	}
	method := verdict.Method{Rules: verdict.Rules{Alpha: 0.05}, Design: result.Paired}
	for name, c := range map[string]struct {
		baseline, own verdict.Side
		want          string
	}{
		"a quiet machine":       {side(8e3, 30e3, 1), side(3e3, 40e3, 13), result.LimitBroken},
		"an interrupted one":    {side(8e3, 30e3, 6), side(3e3, 40e3, 13), result.CannotTell},
		"and no tail":           {side(8e3, 30e3, 6), side(3e3, 9e3, 13), result.LimitKept},
		"a tail that is common": {side(8e3, 30e3, 20), side(3e3, 40e3, 13), result.LimitKept},
		"a tail that is long":   {side(8e3, 3e6, 6), side(3e3, 4e6, 13), result.LimitKept},
	} {
		if got := method.Ratio(c.baseline, c.own, verdict.Limit{Line: 1.5}); got.Answer != c.want {
			t.Errorf("%s: %s, want %s", name, got.Answer, c.want)
		}
	}
}
