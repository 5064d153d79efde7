package selection

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
)

// of returns a study of candidates a, b, ... with true times at the sizes 1, 2, ...
func of(body string, times ...[]float64) *study {
	m := simulate.Quiet(7)
	var cases [][]result.Series
	for i, at := range times {
		cases = append(cases, m.Case(i+1, at...))
	}
	s := &study{proposal: &result.Proposal{}, verification: &result.Verification{}, timings: simulate.Timings(result.Paired, cases...), body: body}
	for _, name := range s.timings.Names {
		s.proposal.Candidates = append(s.proposal.Candidates, result.Candidate{Name: name})
		s.verification.Candidates = append(s.verification.Candidates, result.Verified{Name: name, Passed: true})
	}
	return s
}

// reading gives each candidate one value of a metric, in every round of every case.
func (s *study) reading(name string, values ...float64) *study {
	if name == "hit_ratio" {
		s.timings.Metrics = []result.Metric{{Name: name, Unit: "%", Better: result.Higher}}
	}
	for i := range s.timings.Series {
		series := &s.timings.Series[i]
		rounds := slices.Compact(slices.Clone(series.Rounds))
		series.Readings = map[string]result.Readings{name: {Values: slices.Repeat(values[i%len(values):][:1], len(rounds)), Rounds: rounds}}
	}
	return s
}

// spiking makes every eighth round of the first series forty times as slow.
func (s *study) spiking() *study {
	for i, round := range s.timings.Series[0].Rounds {
		if round%8 == 7 {
			s.timings.Series[0].Samples[i] *= 40
		}
	}
	return s
}

func (s *study) stating(facts ...string) *study {
	for i, text := range facts {
		_ = json.Unmarshal([]byte(text), &s.proposal.Candidates[i].Facts)
	}
	return s
}

func TestObjectives(t *testing.T) {
	type at = []float64
	cliff := []at{{130, 100}, {130, 100}, {130, 100}, {130, 2600}}
	crossing := []at{{10, 20}, {1000, 800}}
	for name, c := range map[string]struct {
		study         *study
		winner, basis string
		words         []string
	}{
		"one bad case":         {of(byWins, cliff...), "b", result.Tie, []string{"It loses to a at n = 4 (random), where it takes 20.0× as long", "a is ahead over all"}},
		"by default":           {of("", cliff...), "a", result.Faster, []string{"changes from b to a somewhere between n = 3 and n = 4", "Overall it is 1.74× as fast as b"}},
		"and an objective":     {of(`objective = "time"`, cliff...), "a", result.Faster, []string{"1.74× as fast as b", "it takes 1.3"}},
		"geometric mean":       {of(`objective = "time"`, crossing...), "a", result.Faster, []string{"1.27× as fast as b"}},
		"the cost of a mix":    {of(`weights = [{ size = 1, weight = 9 }, { size = 2, weight = 1 }]`, crossing...), "b", result.Faster, nil},
		"a case of no weight":  {of("objective = 'time'\nweights = [{ size = 1, weight = 1 }]", crossing...), "a", result.Faster, []string{"2.01× as fast as b"}},
		"zero is a figure":     {of(`objective = "allocs"`, at{100, 200}).reading("allocs", 3, 0), "b", result.BetterOn, []string{"It is lower in allocation count than a (0 against 3 per call)"}},
		"higher is better":     {of(`objective = "hit_ratio"`, at{100, 200}).reading("hit_ratio", 0.6, 0.9), "b", result.BetterOn, nil},
		"below zero":           {of(`objective = "hit_ratio"`, at{100, 200}).reading("hit_ratio", -0.6, -0.5), "b", result.BetterOn, nil},
		"a percentile":         {of(`objective = "p99"`, at{200, 100}), "b", result.BetterOn, nil},
		"a tie is broken":      {of(`objective = ["time", "allocs"]`, at{100, 100.1, 300}).reading("allocs", 5, 4, 0), "b", result.BetterOn, nil},
		"no tie to break":      {of(`objective = ["time", "allocs"]`, at{100, 120}).reading("allocs", 5, 4), "a", result.Faster, nil},
		"alike":                {of(`objective = "allocs"`, at{100, 120}).reading("allocs", 4, 4), "a", result.Tie, []string{"it and b are the same on allocation count"}},
		"baseline kept":        {of("baseline = 'a'\nswitch_if = '20%'", at{100, 85}), "a", result.Kept, []string{"Keep a", "a switch needs 20% less time (1.25× as fast), and b is not shown to gain that much"}},
		"at the near end":      {of("baseline = 'a'\nswitch_if = '20%'", at{100, 79.9}), "a", result.Kept, nil},
		"baseline replaced":    {of("baseline = 'a'\nswitch_if = '20%'", at{100, 75}), "b", result.Faster, nil},
		"a gain on the second": {of("objective = ['time', 'allocs']\nbaseline = 'a'\nswitch_if = '20%'", at{100, 90}).reading("allocs", 10, 1), "b", result.Faster, nil},
		"a few costly rounds":  {of(`objective = "time"`, at{100, 400}).spiking(), "b", result.Tie, nil},
		"those by the mean":    {of(`objective = "mean"`, at{100, 400}).spiking(), "b", result.Tie, nil},
		"20% more":             {of("objective = 'hit_ratio'\nbaseline = 'a'\nswitch_if = 0.2", at{1, 1}).reading("hit_ratio", 0.5, 0.61), "b", result.BetterOn, nil},
		"baseline ruled out":   {of("baseline = 'a'\nswitch_if = '50%'\nrequire = ['allocs == 0']", at{100, 95}).reading("allocs", 1, 0), "b", result.OnlyEligible, nil},
		"half the baseline's": {of("baseline = 'a'\nrequire = ['allocs <= 0.5 * baseline']", at{100, 50, 70}).reading("allocs", 10, 6, 5), "c", result.Faster,
			[]string{`b is ruled out: it fails the requirement "allocs <= 0.5 * baseline": 6 at n = 1 (random), where the limit is 5`}},
		"the team's choice":  {of("choose = 'b'\nbecause = 'It is kept up.'", at{100, 150}), "b", result.Chosen, []string{"puts a first. As measured, b takes 1.5"}},
		"a choice ruled out": {of("choose = 'b'\nbecause = 'x'\nrequire = ['time < 120ns']", at{100, 150}), "", result.NoWinner, []string{"the team's choice, b, is ruled out"}},
		"a list of facts": {of(`require = ['licence in ["MIT", "BSD, 3 >= clauses",]', "deps in [0, 2.0]"]`, at{1, 2, 3, 4, 5}).stating(
			`{"licence":"GPL-3.0","deps":0}`, `{"licence":"MIT","deps":1}`, `{"deps":0}`, `{"licence":"BSD, 3 >= clauses","deps":2}`, `{"licence":"MIT","deps":0}`),
			"d", result.Faster, []string{"as fast as e", "the study states GPL-3.0", "no licence is stated"}},
		"facts": {of(`require = ["stable == true", 'licence != "GPL-3.0"', "deps <= 3"]`, at{1, 2, 3, 4, 5}).stating(
			`{"stable":false,"licence":"MIT","deps":0}`, `{"stable":true,"licence":"GPL-3.0","deps":0}`, `{"stable":true,"licence":"MIT"}`,
			`{"stable":true,"licence":"MIT","deps":3}`, `{"stable":true,"licence":"MIT","deps":4}`), "d", result.OnlyEligible, []string{"no deps is stated"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, decision(t, c.study.body, c.study.kinds()...), c.winner, c.basis, c.words...)
		})
	}
}

func TestALaterMetricBreaksOnlyATie(t *testing.T) {
	const body = `objective = ["time", "allocs"]`
	// timed gives b the fewer allocations, and the two these times by round.
	timed := func(body string, a, b []float64) *study {
		s := of(body, []float64{1, 1})
		for i, samples := range [][]float64{a, b} {
			series := &s.timings.Series[i]
			series.Samples, series.Rounds = samples, nil
			for round := range samples {
				series.Rounds = append(series.Rounds, round)
			}
			series.Readings = map[string]result.Readings{"allocs": {Values: []float64{float64(5 - i)}, Exact: true}}
			timings.Summarize(series)
		}
		return s
	}
	steady, noisy := slices.Repeat([]float64{100}, 8), []float64{60, 70, 80, 200, 210, 220, 230, 240}
	lacking := of(body, []float64{100, 100}, []float64{100, 100}).reading("allocs", 5, 4)
	lacking.timings.Series[3].Readings = nil
	for name, c := range map[string]struct {
		study         *study
		winner, basis string
	}{
		"too few rounds":          {timed(body, []float64{100}, []float64{1000}), "a", result.Tie},
		"behind, if not surely":   {timed(body, steady, noisy), "b", result.Tie},
		"behind the baseline":     {timed(body+"\nbaseline = 'a'", steady, noisy), "a", result.Kept},
		"ahead, if not surely":    {timed(body, noisy, steady), "b", result.BetterOn},
		"a case with no such one": {lacking, "b", result.Tie},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, decision(t, c.study.body, c.study.kinds()...), c.winner, c.basis)
		})
	}
}

func TestAZeroThatIsRuledOutDoesNotChangeTheWinner(t *testing.T) {
	for _, least := range []float64{5, 0} {
		s := of("objective = 'allocs'\nrequire = ['time < 500ns']", []float64{1, 1, 900}, []float64{1, 1, 900}).reading("allocs", 1, 10, least, 1000, 800, 5)
		d := decision(t, s.body, s.kinds()...)
		if expect(t, d, "a", result.BetterOn, "2.83× lower allocation count than b"); least == 0 && d.Standings[2].Metrics["allocs"] != 2.5 {
			t.Errorf("%+v", d.Standings[2])
		}
	}
}

func TestABaselineThatWasNotRun(t *testing.T) {
	s := of("baseline = 'z'\nrequire = ['time <= 2 * baseline']", []float64{1, 2})
	s.proposal.Candidates = append(s.proposal.Candidates, result.Candidate{Name: "z"})
	expect(t, decision(t, s.body, s.kinds()...), "a", result.Doubtful, `cannot tell whether a meets "time <= 2 * baseline": the baseline has no time figure`)
}

func TestABaselineThatLacksOneFigure(t *testing.T) {
	for allocs, winner := range map[float64]string{5: "b", 50: "a"} {
		s := of("baseline = 'a'\nrequire = ['allocs <= baseline']", []float64{2, 1}, []float64{2, 1}).reading("allocs", 10, allocs)
		s.timings.Series[0].Readings = nil
		// The other case can still rule it out.
		expect(t, decision(t, s.body, s.kinds()...), winner, map[string]string{"b": result.Doubtful, "a": result.OnlyEligible}[winner])
	}
}

func TestWhatWouldChangeIt(t *testing.T) {
	s := of(`weights = [{ size = 1, weight = 99 }, { size = 2, weight = 1 }]`+"\nrequire = ['allocs <= 4']", []float64{10, 20, 1}, []float64{1000, 800, 1})
	d := decision(t, s.body, s.reading("allocs", 1, 1, 5).kinds()...)
	if len(d.Flips) != 2 {
		t.Fatalf("%+v", d.Flips)
	}
	// 10 (1 - w) = 200 w
	if f := d.Flips[0]; f.Rival != "b" || f.Size != 2 || math.Abs(*f.Weight*21-1) > 0.05 {
		t.Errorf("%+v", f)
	}
	if f := d.Flips[1]; f.Rival != "c" || f.Requirement != "allocs <= 4" || *f.By != 0.25 {
		t.Errorf("%+v", f)
	}
}

func TestOneReadingOfMemoryNeedsAWideGap(t *testing.T) {
	for rss, basis := range map[int64]string{11 << 20: result.Tie, 20 << 20: result.BetterOn} {
		s := of(`objective = "peak_rss"`, []float64{1, 1})
		s.timings.Series[0].PeakRSS, s.timings.Series[1].PeakRSS = new(int64(10<<20)), &rss
		expect(t, decision(t, s.body, s.kinds()...), "a", basis)
	}
}

func TestBadSettingsHaveTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		`objective = "tyme"`: `did you mean "time"`, `objective = "allocs"`: "no candidate has a figure for allocs",
		`weights = [{ size = 7, weight = 1 }]`: "matches no case", `weights = [{ sise = 1, weight = 1 }]`: `did you mean "size"`,
		`weights = [{ size = 1 }]`: "needs a weight", `weights = [{ size = 1, weight = 0 }]`: "above 0", `weights = [{ size = 1, weight = nan }]`: "needs a weight",
		`objective = ["wins", "allocs"]`: "no further objective", `require = ["time in [1ms]"]`: "a list is for a fact", `require = ["stable in []"]`: "one allowed value or more",
		`require = ["stable in [true, 3]"]`: "3 is a number", `require = ["stable in [true false]"]`: "one allowed value or more",
		`choose = "a"`: "add because", `because = "x"`: "add choose", `baseline = "A"`: `did you mean "a"`, `switch_if = "20%"`: "add baseline",
		"switch_if = 20\nbaseline = 'a'": `like "20%"`, `require = ["time < 2 * baseline"]`: "add baseline", `require = ["allocs < 3ms"]`: "no unit",
		`require = ["stable == 1"]`: "true or false", `require = ["stable < true"]`: "takes a number", `require = ["stabel == true"]`: "the facts are stable",
	} {
		_, _, err := simulate.Run[result.Decision](map[string]string{"select": "\n" + line}, of("", []float64{1, 2}).stating(`{"stable":true}`).kinds()...)
		if err == nil || !strings.HasPrefix(err.Error(), "study.md:15: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
