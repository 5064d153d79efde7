package compare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

var usual = verdict.Rules{Alpha: 0.05, MinEffect: 0.1, MinDifference: 0.01}

func compare(t *testing.T, body string, study *result.Timings) (*result.Comparison, []exhibit.Exhibit) {
	t.Helper()
	out, r, err := simulate.Run[result.Comparison](map[string]string{"compare": body}, simulate.Giver("bench", result.Times, study), Kind())
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil {
		t.Fatal(err)
	}
	return out, exhibits
}

// untilDecided cuts two series short as a sampler would.
func untilDecided(series []result.Series, rules verdict.Rules) (rounds int, settled bool) {
	as, bs := metric.Matched(metric.Time.Rounds(&series[0]), metric.Time.Rounds(&series[1]))
	var logRatios []float64
	for i := 0; i < len(as) && !settled; i++ {
		logRatios = append(logRatios, verdict.LogRatio(as[i], bs[i]))
		settled = stats.IsLook(i+1) && verdict.Settled(logRatios, rules, 1, 1)
	}
	for i := range series {
		s := &series[i]
		keep := len(s.Samples) / len(as) * len(logRatios)
		s.Samples, s.Rounds = s.Samples[:keep], s.Rounds[:keep]
	}
	return len(logRatios), settled
}

func TestErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const studies = 1000
	for _, c := range []struct {
		name                  string
		design                result.Design
		rounds                int
		truth, process, drift float64
		leastWins, mostWins   int
	}{
		{"an offset for each process", result.Paired, 20, 1, 0.15, 0, 0, 66},
		{"a machine that slows", result.Paired, 20, 1, 0.02, 0.05, 0, 66},
		{"forks", result.Forks, 10, 1, 0.15, 0, 0, 66},
		{"stopping when decided", result.Sequential, 64, 1, 0.15, 0, 0, 50},
		{"stopping when decided, with no cap near", result.Sequential, 200, 1, 0.15, 0, 0, 50},
		{"a true 3%", result.Sequential, 64, 1.03, 0.02, 0, 950, studies},
	} {
		m := simulate.Quiet(1)
		m.Rounds, m.PerRound, m.Process, m.Drift = c.rounds, 3, c.process, c.drift
		judge := verdict.Method{Rules: usual, Design: c.design, Correction: "holm"}
		wins, wrongWay, covered, rounds := 0, 0, 0, 0
		for range studies {
			series := m.Case(1, 1e6, c.truth*1e6)
			n, settled := c.rounds, false
			if c.design == result.Sequential {
				n, settled = untilDecided(series, usual)
			}
			tests := []verdict.Test{judge.Test(verdict.NewSide(metric.Time, &series[0]), verdict.NewSide(metric.Time, &series[1]))}
			judge.Judge(tests)
			p := tests[0]
			if settled && p.Verdict == result.Undecided {
				t.Fatalf("%s: the sampler stopped on %+v", c.name, p)
			}
			if rounds += n; p.Faster() != "" {
				wins++
			}
			if p.Verdict == result.BFaster && c.truth > 1 {
				wrongWay++
			}
			if *p.RatioLow <= c.truth && c.truth <= *p.RatioHigh {
				covered++
			}
		}
		t.Logf("%s: %d winners, %d intervals cover, %d rounds on average", c.name, wins, covered, rounds/studies)
		if wins < c.leastWins || wins > c.mostWins || wrongWay > 0 || covered < 934 {
			t.Errorf("%s: %d winners, %d the wrong way, and %d intervals cover, of %d", c.name, wins, wrongWay, covered, studies)
		}
	}
}

func TestVerdicts(t *testing.T) {
	m := simulate.Quiet(2)
	m.Input, m.Process, m.Sample = 0.5, 0.001, 0.001
	study := simulate.Timings(result.Paired, m.Case(1, 100, 200), m.Case(2, 200, 100), m.Case(3, 100, 100.5), m.Case(4, 100, 103))
	for body, want := range map[string]string{
		"":                      "a b equivalent a",
		"min_difference = 0":    "a b a a",
		"min_difference = 0.05": "a b equivalent equivalent",
		"alpha = 1e-7":          "undecided undecided undecided undecided",
	} {
		out, _ := compare(t, body, study)
		var got []string
		for _, p := range out.Pairs {
			got = append(got, p.Verdict)
		}
		if strings.Join(got, " ") != want || math.Abs(*out.Pairs[0].Ratio-2) > 0.01 {
			t.Errorf("%q: verdicts %q and ratio %v, want %q and 2", body, got, *out.Pairs[0].Ratio, want)
		}
	}
	for body, factor := range map[string]float64{`correction = "bonferroni"`: 4, `correction = "none"`: 1, `family = "case"`: 1} {
		if out, _ := compare(t, body, study); out.Pairs[0].PAdjusted != factor*math.Ldexp(2, -20) {
			t.Errorf("%s: adjusted p = %v", body, out.Pairs[0].PAdjusted)
		}
	}
	out, _ := compare(t, `test = "mann-whitney"`, study)
	if want := stats.MannWhitney(metric.Time.Units(&study.Series[6]), metric.Time.Units(&study.Series[7])).P; out.Pairs[3].P != want {
		t.Errorf("Mann-Whitney on rounds: p = %v, want %v", out.Pairs[3].P, want)
	}
}

func TestARetiredCandidateIsTestedOnSharedRounds(t *testing.T) {
	m := simulate.Quiet(3)
	m.Drift = 0.1
	series := m.Case(1, 100, 10000)
	series[1].Samples, series[1].Rounds = series[1].Samples[:60], series[1].Rounds[:60]
	out, _ := compare(t, "", simulate.Timings(result.Sequential, series))
	if p := out.Pairs[0]; p.Units != [2]int{12, 12} || math.Abs(*p.Ratio-100) > 2 || p.P != stats.LeastP(12, true) {
		t.Errorf("pair = %+v", p)
	}
}

func TestDegenerateSamplesGiveFiniteFigures(t *testing.T) {
	for _, design := range []result.Design{result.Paired, result.Sequential, result.Forks, result.Independent} {
		for _, times := range [][]float64{{42, 42}, {0, 0}, {0, 5}, {1e-300, 1e300}} {
			for _, rounds := range []int{1, 20} {
				m := simulate.Machine{Rand: simulate.Quiet(4).Rand, Rounds: rounds, PerRound: 1}
				out, _ := compare(t, "", simulate.Timings(design, m.Case(1, times...)))
				want := map[bool]string{true: result.Equivalent, false: result.AFaster}[times[0] == times[1]]
				if rounds == 1 {
					want = result.Undecided
				}
				if p := out.Pairs[0]; p.Verdict != want || (p.Ratio == nil) != (times[0] == 0) || rounds == 1 && p.RatioLow != nil {
					t.Errorf("%s, %v, %d rounds: %+v", design, times, rounds, p)
				}
			}
		}
	}
}

func TestCaveats(t *testing.T) {
	study := func(design result.Design, rounds int, ratio float64, change func(*result.Timings)) *result.Timings {
		m := simulate.Quiet(5)
		m.Rounds, m.Process = rounds, 0.1
		s := simulate.Timings(design, m.Case(10, 100, 100*ratio))
		if change != nil {
			change(s)
		}
		return s
	}
	for _, c := range []struct {
		body, want string
		study      *result.Timings
	}{
		{"", "at n = 10 (random) have too few rounds for a verdict of their own: it takes 6", study(result.Paired, 5, 2, nil)},
		{"", "at n = 10 (random) have too few runs for a verdict of their own: it takes 4", study(result.Forks, 3, 2, nil)},
		{"", "A larger budget may settle it.", study(result.Sequential, 21, 1, nil)},
		{`test = "mann-whitney"`, "took its place", study(result.Sequential, 21, 2, nil)},
		{"alpha = 0.001", "assay run would sample further.", study(result.Sequential, 10, 2, func(s *result.Timings) {
			s.Effort = []result.Effort{{Case: s.Series[0].Case, Settled: true}}
		})},
		{"", "no round in common", study(result.Paired, 5, 2, func(s *result.Timings) { s.Series[0].Rounds, s.Series[1].Rounds = nil, nil })},
		{"", "nothing was tested", study(result.Independent, 5, 2, func(s *result.Timings) { s.Series[1].Size++ })},
	} {
		if out, _ := compare(t, c.body, c.study); !slices.ContainsFunc(out.Caveats, func(s string) bool { return strings.Contains(s, c.want) }) {
			t.Errorf("no %q in %q", c.want, out.Caveats)
		}
	}
	if out, _ := compare(t, "", study(result.Paired, 6, 2, nil)); out.Caveats != nil {
		t.Errorf("a clear result has caveats: %q", out.Caveats)
	}
	for _, status := range []string{result.Timeout, result.OK} {
		out, _ := compare(t, "", study(result.Paired, 6, 2, func(s *result.Timings) { s.Series[1].Status, s.Series[1].Samples = status, nil }))
		if len(out.Pairs) > 0 {
			t.Errorf("a series with status %s and no samples was tested: %+v", status, out.Pairs)
		}
	}
}

func TestManyCandidatesAreBounded(t *testing.T) {
	m := simulate.Quiet(6)
	m.Rounds, m.PerRound = 2, 1
	out, exhibits := compare(t, "", simulate.Timings(result.Forks, m.Case(1, slices.Repeat([]float64{100}, 100)...)))
	if len(out.Pairs) != 4950 || len(exhibits[0].Chart.Rows) > maxDrawn || len(exhibits[1].Table.Rows) > 1000 {
		t.Errorf("%d pairs, %d drawn, %d rows", len(out.Pairs), len(exhibits[0].Chart.Rows), len(exhibits[1].Table.Rows))
	}
	huge := simulate.Timings(result.Forks, m.Case(1, slices.Repeat([]float64{100}, 800)...))
	if _, _, err := simulate.Run[result.Comparison](nil, simulate.Giver("bench", result.Times, huge), Kind()); err == nil || !strings.Contains(err.Error(), "the limit is 250,000") {
		t.Errorf("800 candidates: %v", err)
	}
}
