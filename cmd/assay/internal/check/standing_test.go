package check

import (
	"strings"
	"testing"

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
