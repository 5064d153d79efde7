package check

import (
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
		name, record string
		sittings     []string
		broken, open bool
	}{
		{"a known loss is no news", "baa", []string{"b--", "b--"}, false, false},
		{"a new loss, but still ahead", "aaa", []string{"baa", "baa"}, false, false},
		{"seen once", "baa", []string{"bba"}, false, true},
		{"seen twice", "baa", []string{"bba", "bba"}, true, false},
		{"one against one", "---", []string{"b--", "---"}, false, true},
		{"outvoted", "---", []string{"b--", "---", "---"}, false, false},
	} {
		checker := &checker{chosen: "a", record: withVerdicts(c.record)}
		for _, s := range c.sittings {
			checker.sittings = append(checker.sittings, withVerdicts(s))
		}
		if f := checker.standing(true)[1]; f.Broken != c.broken || f.open != c.open {
			t.Errorf("%s: %+v", c.name, f)
		}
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
