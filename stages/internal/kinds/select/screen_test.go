package selection

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// firstScreen returns the label of a study's verdict, and all its words: a line for each note, column head and cell.
func firstScreen(t *testing.T, s *study) (label, words string) {
	t.Helper()
	d, r, err := simulate.Run[result.Decision](map[string]string{"select": s.body}, s.kinds()...)
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil {
		t.Fatal(err)
	}
	v := exhibits[0].Verdict
	lines := slices.Concat([]string{v.Sentence}, d.Caveats, d.Consequences)
	for _, n := range v.Notes {
		lines = append(lines, n.Label+": "+n.Text)
	}
	for _, c := range v.Options.Columns {
		lines = append(lines, "column "+c.Title)
	}
	for _, c := range slices.Concat[[]exhibit.Cell](v.Options.Rows...) {
		lines = append(lines, "cell "+c.Text+" / "+c.Below)
	}
	return v.Label, strings.Join(lines, "\n")
}

// byRound gives the candidates of a study with one case these times, one in each round.
func byRound(times ...[]float64) *study {
	s := of("", slices.Repeat([]float64{1}, len(times)))
	for i, samples := range times {
		series := &s.timings.Series[i]
		series.Samples, series.Rounds = samples, nil
		for round := range samples {
			series.Rounds = append(series.Rounds, round)
		}
	}
	return s
}

func TestTheFirstScreen(t *testing.T) {
	type at = []float64
	steady := slices.Repeat(at{100}, 8)
	peaks := func(s *study, megabytes ...int64) *study {
		for i, n := range megabytes {
			s.timings.Series[i].PeakRSS = new(n << 20)
		}
		return s
	}
	reported := of(`objective = "hit_ratio"`, at{900, 100}).reading("hit_ratio", 0.9, 0.6)
	reported.proposal.Metrics = []result.DeclaredMetric{{Metric: reported.timings.Metrics[0]}}
	mixed := of("objective = 'time'", at{100, 400}, at{401, 100})
	for i := range mixed.timings.Series {
		s := &mixed.timings.Series[i]
		s.Size, s.Distribution = 1, []string{"random", "sorted"}[s.Size-1]
	}
	untested := of("objective = 'time'", at{100, 400}, at{100, 400}, at{150, 100})
	for i := 4; i < 6; i++ {
		s := &untested.timings.Series[i]
		s.Samples, s.Rounds = s.Samples[:3], []int{0, 1, 2}
	}
	unsure := of("", at{100, 200}).reading("allocs", 20, 10)
	for i := range unsure.timings.Series {
		unsure.timings.Series[i].Readings = nil
		unsure.timings.Series[i].Note("allocs", 0, float64(20-10*i))
	}
	for name, c := range map[string]struct {
		study       *study
		label       string
		says, never []string
	}{
		"a tie that beats the baseline": {of("objective = 'hit_ratio'\nbaseline = 'a'", at{1, 1, 1}).reading("hit_ratio", 0.5, 0.75, 0.749), "Beats the baseline",
			[]string{"Switch to b. It has 1.50× the hit ratio of a, which you use today: 75% against 50%.", "But it is not clearly the best: it and c are the same on hit ratio", "Expect the hit ratio of b to be about 75%"},
			[]string{"hit_ratio", "a call"}},
		"one number for a pair": {of("baseline = 'a'", at{400, 100}), "Decisive",
			[]string{"It is 3.99× as fast as a, which you use today", "/ 3.99× as fast", "How sure: At 95% confidence, it beats a."}, []string{"0.25"}},
		"the same":          {byRound(steady, steady), "Tie", []string{"It is within 1% of b"}, []string{"too close", "too few"}},
		"too close to call": {byRound(steady, at{96, 104, 97, 105, 98, 106, 99, 107}), "Too close to call", []string{"either may be the better"}, []string{"the same", "too few"}},
		"far apart, in doubt": {byRound(steady, at{90, 95, 400, 420, 440, 460, 480, 80}), "Too few measurements",
			[]string{"too few, or vary too much"}, []string{"too close", "small", "simplicity"}},
		"a slight cost is none": {of("", at{100, 200}).reading("allocs", 1015, 1000), "Decisive", []string{"Price: No downside was found"}, []string{"column Allocation"}},
		"a real cost": {of("", at{100, 200}).reading("alloc_bytes", 3000, 1000), "Decisive",
			[]string{"Price: Compared with b, it has 3.00× the allocated memory (2.9KB against 1000B per call).", "column Allocated memory"}, []string{"alloc_bytes"}},
		"a cost is against the baseline": {of("baseline = 'a'", at{300, 100, 200}).reading("allocs", 10, 10, 1), "Decisive", []string{"Price: No downside was found"}, nil},
		"a peak is the highest": {peaks(of(`objective = "peak_rss"`, at{1, 1}, at{1, 1}), 2, 50, 200, 50), "Depends on size",
			[]string{"choose b", "4.0× lower peak memory than a", "cell 200.0MB"}, nil},
		"a limit from the baseline":     {of("baseline = 'a'\nrequire = ['allocs <= 2 * baseline']", at{2, 1}).reading("allocs", 10, 15), "Decisive", []string{"cell Met / 15, limit 20"}, nil},
		"a measuring script's own time": {reported, "Decisive", []string{"Their own time and memory are not counted"}, []string{"as long", "a call", "column Time"}},
		"a change with size": {of("", at{10, 20}, at{100, 101}, at{1000, 200}), "Depends on size",
			[]string{"On random input, the best option changes from a to b somewhere between n = 1 and n = 3.", "Price: It loses to a in 2 of 3 cases, most of all at n = 1 (random), where it takes 2.0"},
			[]string{"None was found"}},
		"one that is ruled out leads at first": {of("require = ['time < 2000ns']", at{10, 20, 5}, at{1000, 200, 9000}), "Depends on size",
			[]string{"the best eligible option changes from a to b", "At small sizes c would be the best, but it is ruled out"}, nil},
		"a cost is against an equal first": {of("", at{100, 100, 300}).reading("allocs", 20, 40, 19), "Tie",
			[]string{"Price: Compared with a, it has 2.00× the allocation count (40 against 20 per call)."}, []string{"Compared with c"}},
		"an equal beside the baseline": {of("baseline = 'c'", at{100, 100, 300}).reading("allocs", 20, 40, 40), "Beats the baseline",
			[]string{"Price: Compared with a, it has 2.00× the allocation count"}, nil},
		"a requirement in words": {of("require = ['alloc_bytes <= 2048', 'alloc_bytes < 2000']", at{1, 2}).reading("alloc_bytes", 1000, 1000), "Decisive",
			[]string{"column Allocated memory ≤ 2KB", "column Allocated memory < 2000"}, nil},
		"a tie that the list of cases makes": {mixed, "Depends on the mix", []string{"your mix of cases decides"}, nil},
		"a loss that no test could tell":     {untested, "Too few measurements", []string{"Price: Not confirmed, but as measured it takes 1.5× as long as b at n = 3 (random)."}, []string{"No downside"}},
		"most cases lost, and by little":     {of("objective = 'time'", at{100, 900}, at{120, 100}, at{120, 100}), "Depends on size", []string{"in 2 of 3 cases", "a small case counts as much as a large one"}, []string{"outweighs"}},
		"a cost that no test could tell":     {unsure, "Decisive", []string{"Price: Not confirmed, but as measured it has 2", "the allocation count of b"}, []string{"No downside"}},
		"means are named once": {of("", at{100, 200}, at{100, 200}).reading("alloc_bytes", 3000, 1000), "Decisive",
			[]string{"(2.9KB against 1000B per call). The figures for allocated memory are geometric means over the cases."}, nil},
		"no change for a slight lead": {of("", at{100, 104}, at{1000, 200}), "Decisive", []string{"Choose b."}, []string{"depends"}},
	} {
		t.Run(name, func(t *testing.T) {
			label, words := firstScreen(t, c.study)
			lacks := slices.DeleteFunc(c.says, func(w string) bool { return strings.Contains(words, w) })
			has := slices.DeleteFunc(c.never, func(w string) bool { return !strings.Contains(words, w) })
			if label != c.label || len(lacks)+len(has) > 0 {
				t.Errorf("it is labelled %q, lacks %q and has %q:\n%s", label, lacks, has, words)
			}
		})
	}
}

// Seven rounds give one test an interval, but not a family of them over three cases.
func TestOneThatIsRuledOutKeepsItsInterval(t *testing.T) {
	m := simulate.Quiet(6)
	m.Rounds = 7
	s := &study{timings: simulate.Timings(result.Paired, m.Case(1, 100, 300, 400), m.Case(2, 100, 300, 400), m.Case(3, 100, 300, 400))}
	for _, o := range decision(t, `require = ["time < 200ns"]`, s.kinds()...).Overall {
		if o.RatioLow == nil || o.RatioHigh == nil {
			t.Errorf("%+v", o)
		}
	}
}
