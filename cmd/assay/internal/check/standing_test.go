package check

import (
	"strings"
	"testing"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// withVerdicts returns evidence on candidates a and b, with a case for each letter.
func withVerdicts(letters string) *evidence {
	e := &evidence{
		timings: &result.Timings{}, comparison: &result.Comparison{}, ranking: &result.Ranking{},
		decision: &result.Decision{Standings: []result.Standing{{Name: "a", Eligible: true}, {Name: "b", Eligible: true}}},
	}
	for size, verdict := range letters {
		e.comparison.Pairs = append(e.comparison.Pairs, result.Pair{A: "a", B: "b", Case: result.Case{Size: size}, Verdict: string(verdict)})
	}
	return e
}

func TestBeaten(t *testing.T) {
	for _, c := range []struct {
		name, record, now string
		broken            bool
	}{
		{"a known loss is no news", "baa", "b--", false},
		{"a new loss, but still ahead", "aaa", "baa", false},
		{"a new loss, and behind", "baa", "bba", true},
	} {
		checker := &checker{chosen: "a", record: withVerdicts(c.record), now: withVerdicts(c.now)}
		if f := checker.standing(false)[1]; f.Broken != c.broken {
			t.Errorf("%s: %+v", c.name, f)
		}
	}
}

func TestARequirementInDoubtIsNoPass(t *testing.T) {
	now := withVerdicts("")
	now.decision.Standings[0].Requirements = []result.Finding{{Text: "p95 < 1ms", Judged: &result.Judgement{Answer: result.CannotTell, Budget: 20e9}}}
	out := &Outcome{Findings: (&checker{chosen: "a", record: withVerdicts(""), now: now}).standing(false)}
	if out.Answer() != result.CannotTell || !strings.Contains(string(out.Markdown()), "budget=20s") {
		t.Errorf("got %s:\n%s", out.Answer(), out.Markdown())
	}
}

func TestLowQuality(t *testing.T) {
	e := &evidence{
		proposal: &result.Proposal{Candidates: []result.Candidate{{Name: "a"}}},
		verification: &result.Verification{MinQuality: 0.3, Candidates: []result.Verified{
			{Name: "a", Passed: true, Cases: []result.VerifiedCase{{Case: result.Case{Name: "x"}, Quality: new(0.25)}}},
		}},
	}
	f := (&checker{chosen: "a"}).correct(e)
	if want := "a now has a quality of 25% at x, where min_quality is 30%."; !f.Broken || f.Reason != want {
		t.Errorf("got %+v", f)
	}
}

func TestAnswersThatNothingJudgedAreNoPass(t *testing.T) {
	verified := func(v result.Verification) *evidence {
		v.Candidates = []result.Verified{{Name: "a", Passed: true}, {Name: "b", Passed: true}}
		return &evidence{proposal: &result.Proposal{Candidates: []result.Candidate{{Name: "a"}}}, verification: &v}
	}
	seen, empty := verified(result.Verification{}), verified(result.Verification{Empty: []result.Case{{}}})
	disputed := verified(result.Verification{Disputes: []result.Reason{reason.Disputed.Of("a", "b").Quoting("c").At(result.Case{Name: "x"})}})
	for _, c := range []struct {
		record, now *evidence
		want        string
	}{
		{seen, seen, "ok It passes"}, {seen, empty, "OPEN Not all the answers of a"},
		{seen, disputed, "OPEN a and b give different answers"}, {empty, empty, "skip "},
	} {
		state, text := (&checker{chosen: "a", record: c.record}).correct(c.now).line()
		if got := state + " " + text; !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAWinnerThatHasBecomeDoubtfulIsNoPass(t *testing.T) {
	record, now := withVerdicts("a"), withVerdicts("a")
	record.decision.Decisive, now.decision.Basis = true, result.Doubtful
	if out := (Outcome{Findings: (&checker{chosen: "a", record: record, now: now}).standing(true)}); out.Answer() != result.CannotTell {
		t.Errorf("got %+v", out.Findings)
	}
}

func TestARaceHidesNoRivalThatHasGoneFarAhead(t *testing.T) {
	behindBy := func(factor float64) *evidence {
		e := withVerdicts("b")
		e.decision.Basis, e.decision.Baseline, e.decision.Objective = result.Kept, "a", []string{"time"}
		e.decision.Overall = []result.Overall{{
			A: "a", B: "b", Metric: "time", Verdict: result.BFaster, Ratio: new(1 / factor), RatioLow: new(0.9 / factor), RatioHigh: new(1.05 / factor),
		}}
		return e
	}
	for factor, want := range map[float64]string{1.12: result.LimitKept, 3: result.LimitBroken} {
		out := Outcome{Findings: (&checker{Options: Options{Tolerance: 0.05}, chosen: "a", record: behindBy(1.1), now: behindBy(factor)}).standing(true)}
		if out.Answer() != want {
			t.Errorf("from 1.1 to %g: %+v, want %s", factor, out.Findings, want)
		}
	}
}

func TestAMetricOfUnknownDirectionIsNotHeld(t *testing.T) {
	e := withVerdicts("")
	e.timings.Metrics = []result.Metric{{Name: "hits", Assumed: true}}
	e.decision.Standings[0].Requirements = []result.Finding{{Metric: "hits"}, {Metric: "allocs"}}
	if got := strings.Join((&checker{chosen: "a", record: e, now: e}).held(), " "); got != "time allocs" {
		t.Errorf("got %s", got)
	}
}

func TestAPriceIsHeldInARaceToo(t *testing.T) {
	behindBy := func(ratio float64) *evidence {
		e := withVerdicts("")
		e.decision.Basis = result.Chosen
		e.decision.Overall = []result.Overall{{A: "b", B: "a", Metric: "time", Ratio: &ratio, RatioLow: new(ratio / 1.01), RatioHigh: new(ratio * 1.01)}}
		return e
	}
	for _, against := range []string{"", "main"} {
		for ratio, want := range map[float64]string{1.1: result.LimitKept, 1.5: result.LimitBroken} {
			c := &checker{Options: Options{Against: against, Tolerance: DefaultTolerance}, chosen: "a", record: behindBy(1.1), now: behindBy(ratio)}
			if out := (&Outcome{Findings: c.standing(true)}); out.Answer() != want {
				t.Errorf("against %q, from 1.1 to %g: %+v", against, ratio, out.Findings)
			}
		}
	}
}
