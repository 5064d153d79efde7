package selection

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

const byWins = `objective = "wins"`

// A study has a, b and c at two sizes, fastest first, all exact and verified.
type study struct {
	proposal     *result.Proposal
	verification *result.Verification
	timings      *result.Timings
	body         string
}

func newStudy() *study {
	m := simulate.Quiet(1)
	s := &study{
		proposal: &result.Proposal{}, verification: &result.Verification{MinQuality: 0.3},
		timings: simulate.Timings(result.Paired, m.Case(10, 1e3, 2e3, 3e3), m.Case(1000, 1e6, 2e6, 3e6)),
	}
	for _, name := range s.timings.Names {
		s.proposal.Candidates = append(s.proposal.Candidates, result.Candidate{Name: name})
		s.verification.Candidates = append(s.verification.Candidates, result.Verified{Name: name, Passed: true})
	}
	return s
}

func (s *study) drop(drop func(result.Series) bool) {
	s.timings = simulate.Timings(result.Paired, slices.DeleteFunc(s.timings.Series, drop))
}

func (s *study) fail(i int) {
	v := &s.verification.Candidates[i]
	v.Passed, v.Wrong = false, &result.Counterexample{Case: result.Case{Size: 2, Distribution: "random"}}
	s.drop(func(series result.Series) bool { return series.Candidate == v.Name })
}

// approximate gives candidate a its quality at each size.
func (s *study) approximate(small, large *float64) {
	s.proposal.Candidates[0].Approximate = true
	s.verification.Candidates[0].Cases = []result.VerifiedCase{
		{Case: s.timings.Series[0].Case, Quality: small}, {Case: s.timings.Series[3].Case, Quality: large},
	}
}

func (s *study) kinds() []*exec.Kind {
	if s.verification == nil {
		return []*exec.Kind{simulate.Giver("import", result.Times, s.timings), compare.Kind(), Kind()}
	}
	return []*exec.Kind{
		simulate.Giver("propose", result.Candidates, s.proposal),
		simulate.Giver("verify", result.Checks, s.verification, result.Candidates),
		simulate.Giver("benchmark", result.Times, s.timings, result.Checks), compare.Kind(), Kind(),
	}
}

func decision(t *testing.T, body string, kinds ...*exec.Kind) *result.Decision {
	t.Helper()
	d, r, err := simulate.Run[result.Decision](map[string]string{"select": body}, kinds...)
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil || exhibits[0].Verdict.Sentence != d.Recommendation {
		t.Fatalf("the first exhibit is not the verdict: %v", err)
	}
	return d
}

func expect(t *testing.T, d *result.Decision, winner, basis string, words ...string) {
	t.Helper()
	text, got := strings.Join(slices.Concat([]string{d.Recommendation}, say.Brief(d), d.Caveats, d.Consequences), "\n"), ""
	if d.Winner != nil {
		got = *d.Winner
	}
	if got != winner || d.Basis != basis || d.Decisive != (basis == result.Faster || basis == result.BetterOn) {
		t.Errorf("winner %q by %s, want %q by %s", got, d.Basis, winner, basis)
	}
	for _, w := range words {
		if !strings.Contains(text, w) {
			t.Errorf("the decision does not say %q:\n%s", w, text)
		}
	}
}

func TestDecisions(t *testing.T) {
	m := simulate.Quiet(2)
	for _, c := range []struct {
		name, winner, basis string
		change              func(*study)
		words               []string
	}{
		{"plain", "a", result.Faster, func(*study) {}, []string{"Choose a. It is 2.01× as fast as the runner-up, b", "95% interval"}},
		{"by wins", "a", result.Faster, func(s *study) { s.body = byWins }, []string{"in both cases", "at n = 1,000 (random), it is 2.00× as fast", "95% interval"}},
		{"wrong", "b", result.Faster, func(s *study) { s.fail(0) }, []string{"a is ruled out: it failed verification"}},
		{"one right", "c", result.OnlyEligible, func(s *study) { s.fail(0); s.fail(1) }, []string{"insufficient candidates"}},
		{"none right", "", result.NoWinner, func(s *study) { s.fail(0); s.fail(1); s.fail(2) }, []string{"insufficient candidates"}},
		{"timeout", "b", result.Faster, func(s *study) {
			s.body = `require = ["p95 < 1s"]`
			s.timings.Series[3] = result.Series{
				Candidate: "a", Case: s.timings.Series[3].Case, Status: result.Timeout, Failure: &result.Failure{Cause: result.TimedOut, Message: "> 1 s"},
			}
		}, []string{"it timed out at n = 1,000 (random): > 1 s. It is faster than b at n = 10 (random)."}},
		{"crash in a case that is not timed", "b", result.Faster, func(s *study) {
			s.verification.Candidates[0].Cases = []result.VerifiedCase{{Case: result.Case{Name: "empty"}, Failure: &result.Failure{Cause: result.Crashed, Message: "exit code 2"}}}
		}, []string{"failed on empty: exit code 2"}},
		{"low quality", "b", result.Faster, func(s *study) { s.approximate(new(0.9), new(0.02)) }, []string{"as low as 2% at n = 1,000 (random)"}},
		{"required quality", "b", result.Faster, func(s *study) {
			s.approximate(new(0.89), new(0.95))
			s.body = `require = ["quality ≥ 90%"]`
		}, []string{"89% at n = 10"}},
		{"nothing to find", "a", result.Faster, func(s *study) {
			s.approximate(nil, new(0.9))
			s.body = `require = ["quality >= 0.9", "setup < 1ms"]`
		}, []string{"approximate"}},
		{"memory", "b", result.Faster, func(s *study) {
			s.timings.Series[3].PeakRSS, s.timings.Series[4].PeakRSS, s.body = new(int64(3<<20)), new(int64(2<<20)), `memory_budget = "2MB"`
		}, []string{"3.0MB at n = 1,000 (random), over the memory budget of 2MB"}},
		{"one meets", "a", result.OnlyEligible, func(s *study) { s.body = `require = ["max < 1.5ms"]` }, []string{`b is ruled out: it fails the requirement "max < 1.5ms"`, "2.01× as fast as b, which is ruled out"}},
		{"no figure", "", result.NoWinner, func(s *study) { s.body = `require = ["peak_rss < 1GB"]` }, []string{"no peak memory figure", "no candidate meets"}},
		{"crossover", "b", result.Tie, func(s *study) {
			s.body = byWins
			s.timings = simulate.Timings(result.Paired, m.Case(10, 1, 2, 9), m.Case(1000, 200, 100, 900))
		}, []string{"a is faster than b at n = 10 (random)", "lower median at the largest size"}},
		{"too few rounds", "a", result.Tie, func(s *study) {
			brief := simulate.Quiet(4)
			brief.Rounds = 2
			s.timings = simulate.Timings(result.Paired, brief.Case(10, 1, 5, 9))
		}, []string{"too few rounds to show that it is ahead of b and c, or that they are alike"}},
		{"a case lacking", "b", result.Tie, func(s *study) {
			s.body = byWins
			s.verification, s.timings = nil, simulate.Timings(result.Paired, m.Case(10, 100, 100.3), m.Case(1000, 1, 900)[1:])
		}, []string{"None of the candidates was verified", "a has no measurement at n = 1,000"}},
		{"the leader lacks a case", "a", result.Tie, func(s *study) {
			s.drop(func(s result.Series) bool { return s.Candidate == "a" && s.Size > 10 })
		}, []string{"not measured in 1 case in which b was"}},
		{"a required case lacking", "b", result.Faster, func(s *study) {
			s.drop(func(s result.Series) bool { return s.Candidate == "a" && s.Size > 10 })
			s.verification, s.body = nil, `require = ["median < 1s"]`
		}, []string{"no median time figure at n = 1,000"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStudy()
			c.change(s)
			expect(t, decision(t, s.body, s.kinds()...), c.winner, c.basis, c.words...)
		})
	}
}

func TestThinEvidenceIsNotLabelledATie(t *testing.T) {
	m := simulate.Quiet(5)
	m.Rounds = 2
	s := &study{timings: simulate.Timings(result.Paired, m.Case(10, 1, 20))}
	_, r, err := simulate.Run[result.Decision](nil, s.kinds()...)
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil {
		t.Fatal(err)
	}
	if label := exhibits[0].Verdict.Label; label != "Too few measurements" {
		t.Errorf("the label is %q", label)
	}
}

func TestASlowerThirdGivesNoFalseWinner(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	m, decisive, ahead := simulate.Quiet(3), 0, 0
	m.PerRound, m.Process = 1, 0.015
	for range 400 {
		s := &study{timings: simulate.Timings(result.Paired, m.Case(1, 100, 100, 102), m.Case(2, 100, 100, 102), m.Case(3, 100, 100, 102))}
		d := decision(t, byWins, s.kinds()...)
		if d.Decisive {
			decisive++
		}
		if d.Standings[0].Score > d.Standings[1].Score {
			ahead++
		}
	}
	t.Logf("of 400 studies, %d are decisive and %d have a leader by score", decisive, ahead)
	if decisive > 20 || ahead < 100 {
		t.Errorf("%d false winners, in %d studies where the score alone would give one", decisive, ahead)
	}
}

func TestOrderOfCandidatesPlaysNoPart(t *testing.T) {
	m := simulate.Quiet(4)
	for i := range 40 {
		if m.Sample = 0.01; i == 0 {
			m.Sample = 0
		}
		m.Process = m.Sample
		cases := [][]result.Series{m.Case(1, 100, 100, 100, 101), m.Case(2, 100, 100, 100, 99)}
		var orders [2][]string
		for j := range orders {
			for _, body := range []string{"", byWins} {
				d := decision(t, body, (&study{timings: simulate.Timings(result.Paired, cases...)}).kinds()...)
				for _, s := range d.Standings {
					orders[j] = append(orders[j], s.Name, d.Basis)
				}
			}
			slices.Reverse(cases[0])
			slices.Reverse(cases[1])
		}
		if !slices.Equal(orders[0], orders[1]) {
			t.Errorf("%v, but reversed %v", orders[0], orders[1])
		}
	}
}

func TestDecisionsByRank(t *testing.T) {
	r := &result.Ranking{
		Names: []string{"x", "y", "z"}, Ranks: map[string]float64{"x": 2, "y": 1.2, "z": 2.8}, Functions: 24, Alpha: 0.05,
		Friedman: &result.Friedman{FP: 0.001},
		Pairs:    []result.RankPair{{A: "x", B: "y", Verdict: "b", PAdjusted: 0.01}, {A: "x", B: "z", Verdict: "undecided"}, {A: "y", B: "z", Verdict: "a"}},
	}
	kinds := []*exec.Kind{simulate.Giver("rank", result.Ranks, r), Kind()}
	expect(t, decision(t, "", kinds...), "y", result.Faster, "1.20, against 2.00 for x")
	r.Friedman.FP = 0.2
	expect(t, decision(t, "", kinds...), "y", result.Tie, "Friedman")
	r.Friedman.FP, r.Failed = 0.001, map[string]int{"y": 2}
	expect(t, decision(t, "", kinds...), "x", result.Tie, "y is ruled out: it failed in 2 trials", "too close to call against z")
	r.Failed["x"] = 1
	expect(t, decision(t, "", kinds...), "z", result.OnlyEligible)
	r.Failed["z"] = 1
	expect(t, decision(t, "", kinds...), "", result.NoWinner)
}

func TestBadRequirementsHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"medain < 1s": `did you mean "median"`, "p95 < 100": "no unit", "p95 < 5MB": "write a time", "peak_rss < 1s": "write a size",
		"p95 = 1s": "write it like", "1ms < p95 < 2ms": "write it like", "quality >= 90": "0.9 or 90%", "quality > nan": "0.9 or 90%", "p999 < 1s": "p99.9",
	} {
		_, _, err := simulate.Run[result.Decision](map[string]string{"select": "require = [\n\"max < 1s\",\n\"" + text + "\",\n]"}, newStudy().kinds()...)
		if err == nil || !strings.HasPrefix(err.Error(), "study.md:16: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
