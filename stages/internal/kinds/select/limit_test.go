package selection

import (
	"slices"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

func TestALimitHasThreeAnswers(t *testing.T) {
	type at = []float64
	peaks := func(s *study, megabytes ...int64) *study {
		for i, n := range megabytes {
			s.timings.Series[i].PeakRSS = new(n << 20)
		}
		return s
	}
	const roomy = `require = ["peak_rss < 100MB"]`
	for name, c := range map[string]struct {
		study         *study
		winner, basis string
		words         []string
	}{
		"kept":   {of(`require = ["time < 105ns"]`, at{100, 104, 200}), "a", result.Faster, nil},
		"broken": {of(`require = ["time < 95ns"]`, at{100, 200}), "", result.NoWinner, []string{"no candidate meets"}},
		"in doubt": {of(`require = ["time < 100ns"]`, at{100, 200}), "a", result.Doubtful,
			[]string{`Assay cannot tell whether it meets "time < 100ns"`, "which may be anything from 9"}},
		"a percentile in doubt":   {of(`require = ["p95 < 103ns"]`, at{100, 200}), "a", result.Doubtful, nil},
		"a loser's doubt":         {of(`require = ["time < 200ns"]`, at{100, 200}), "a", result.Faster, nil},
		"a rough reading, kept":   {peaks(of(roomy, at{1, 2}), 80, 10), "a", result.Faster, nil},
		"a rough reading, near":   {peaks(of(roomy, at{1, 2}), 104, 10), "a", result.Doubtful, nil},
		"a rough reading, broken": {peaks(of(roomy, at{1, 2}), 130, 10), "b", result.OnlyEligible, nil},
		"a worsening": {of("baseline = 'a'\nrequire = ['time <= 1.05 * baseline']", at{100, 110}), "a", result.OnlyEligible,
			[]string{"× the baseline's (interval 1.0"}},
		"none against none":  {of("baseline = 'a'\nrequire = ['allocs <= 0.5 * baseline']", at{2, 1}).reading("allocs", 0, 0), "b", result.Faster, nil},
		"some against none":  {of("baseline = 'a'\nrequire = ['allocs <= 2 * baseline']", at{2, 1}).reading("allocs", 0, 1), "a", result.OnlyEligible, nil},
		"a switch in doubt":  {of("baseline = 'a'\nswitch_if = '20%'", at{100, 80}), "a", result.Kept, []string{"cannot tell whether b is faster by the 20%"}},
		"a cost that recurs": {of("baseline = 'b'\nrequire = ['time <= 1.05 * baseline']", at{90, 100}).spiking(), "b", result.Kept, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := decision(t, c.study.body, c.study.kinds()...)
			expect(t, d, c.winner, c.basis, c.words...)
			if name == "a cost that recurs" && d.Standings[1].Requirements[0].Met {
				t.Error("its typical round has passed for the whole")
			}
		})
	}
}

func TestTheFirstScreenShowsADoubt(t *testing.T) {
	s := of(`require = ["time < 100ns"]`, []float64{100, 200})
	_, r, err := simulate.Run[result.Decision](map[string]string{"select": s.body}, s.kinds()...)
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil {
		t.Fatal(err)
	}
	if v := exhibits[0].Verdict; v.Label != "In doubt" || v.Requirements[0].Met || !v.Requirements[0].InDoubt {
		t.Errorf("%+v", v)
	}
}

func TestAFailureInTheMemoryStageRulesOut(t *testing.T) {
	for words, watched := range map[string]result.CaseMemory{
		"over the memory budget of 2MB": {Resident: result.Resident{Peak: new(int64(3 << 20))}},
		"took 9MB":                      {Failure: &result.Failure{Cause: result.OverBudget, Message: "took 9MB"}},
		"exit code 2":                   {Failure: &result.Failure{Cause: result.Crashed, Message: "exit code 2"}},
	} {
		s := newStudy()
		watched.Candidate, watched.Case = "a", s.timings.Series[0].Case
		memory := simulate.Giver("memory", result.Footprints, &result.Memory{Cases: []result.CaseMemory{watched}}, result.Checks)
		expect(t, decision(t, `memory_budget = "2MB"`, slices.Insert(s.kinds(), 4, memory)...), "b", result.Faster, "a is ruled out", words)
	}
}

func TestAnIntervalNeverContradictsItsVerdict(t *testing.T) {
	m, counts := simulate.Quiet(9), map[string]int{}
	m.Process = 0.04
	check := func(verdict string, low, high *float64) {
		counts[verdict]++
		above, below := low != nil && *low > 1, high != nil && *high < 1
		if above != (verdict == result.AFaster) || below != (verdict == result.BFaster) {
			t.Errorf("%q beside the interval %v to %v", verdict, result.Cell(low), result.Cell(high))
		}
	}
	for range 30 {
		s := &study{timings: simulate.Timings(result.Paired, m.Case(1, 100, 103, 106), m.Case(2, 100, 103, 106), m.Case(3, 100, 103, 100))}
		compared, _, err := simulate.Run[result.Comparison](nil, s.kinds()[:2]...)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range compared.Pairs {
			check(p.Verdict, p.RatioLow, p.RatioHigh)
		}
		for _, o := range decision(t, "", s.kinds()...).Overall {
			check(o.Verdict, o.RatioLow, o.RatioHigh)
		}
	}
	if counts[result.AFaster] < 50 || counts[result.Undecided] < 50 {
		t.Errorf("the verdicts are not mixed enough to show it: %v", counts)
	}
}
