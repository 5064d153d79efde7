package check

import (
	"math"
	"slices"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/stages/result"
)

// reading returns evidence in which a and b have read a metric, which is the objective, in each round.
func reading(name string, a, b []float64) *evidence {
	e := withVerdicts("")
	e.decision.Objective = []string{name}
	e.timings.Metrics = []result.Metric{{Name: "hits", Better: result.Higher}}
	for i, values := range [][]float64{a, b} {
		s := result.Series{Candidate: "ab"[i : i+1], Status: result.OK}
		for round := range values {
			s.Samples, s.Rounds = append(s.Samples, 1), append(s.Rounds, round)
		}
		s.Readings = map[string]result.Readings{name: {Values: values, Rounds: s.Rounds}}
		e.timings.Series = append(e.timings.Series, s)
	}
	return e
}

func checkOf(record, now *evidence) *checker {
	return &checker{Options: Options{Tolerance: DefaultTolerance}, chosen: "a", recorded: &report.Report{}, record: record, sittings: []*evidence{now, now}}
}

func TestEachMetricIsHeldItsOwnWay(t *testing.T) {
	flat := func(x float64) []float64 { return slices.Repeat([]float64{x}, 12) }
	near := func(x float64) []float64 { return slices.Repeat([]float64{x, x * 1.001, x * 0.999}, 4) }
	for _, c := range []struct {
		name, metric               string
		was, is, rivalWas, rivalIs []float64
		fails                      bool
	}{
		{"none become three", "allocs", flat(0), flat(3), flat(9), flat(9), true},
		{"none become a few", "allocs", flat(0), near(3), flat(0), flat(0), true},
		{"none stay none", "allocs", flat(0), flat(0), flat(0), flat(0), false},
		{"three become none", "allocs", flat(3), flat(0), flat(9), flat(9), false},
		{"within the tolerance", "allocs", flat(100), flat(105), flat(9), flat(9), false},
		{"past it", "allocs", flat(100), flat(106), flat(9), flat(9), true},
		{"fewer hits", "hits", near(90), near(70), near(50), near(50), true},
		{"more hits", "hits", near(70), near(90), near(50), near(50), false},
		{"no hits", "hits", near(70), flat(0), near(50), near(50), true},
		{"a slower machine", "cpu_time", near(10), near(30), near(20), near(60), false},
		{"more work", "cpu_time", near(10), near(15), near(20), near(20), true},
	} {
		k := checkOf(reading(c.metric, c.was, c.rivalWas), reading(c.metric, c.is, c.rivalIs))
		if fails := !(&Outcome{Findings: k.figures(k.held(), true)}).Holds() || k.shifts().worse(); fails != c.fails {
			t.Errorf("%s: fails is %v", c.name, fails)
		}
	}
}

func TestRatiosOfAnOutdatedRecordAreNotHeld(t *testing.T) {
	measured := func(own float64) *evidence {
		e := withVerdicts("")
		for i, ns := range []float64{own, 20} {
			s := result.Series{Candidate: "ab"[i : i+1], Status: result.OK}
			for round := range 12 {
				s.Samples, s.Rounds = append(s.Samples, ns), append(s.Rounds, round)
			}
			e.timings.Series = append(e.timings.Series, s)
		}
		return e
	}
	c := checkOf(measured(10), measured(30))
	if all := c.shifts(); len(all) != 1 || math.Abs(math.Exp(all[0].now-all[0].before)-3) > 1e-9 {
		t.Errorf("got %+v, want one ratio that has tripled", all)
	}
	c.record.outdated = "its method was corrected"
	if all := c.shifts(); all != nil {
		t.Errorf("got %+v, want none", all)
	}
}
