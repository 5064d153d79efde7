package say

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

func TestEveryKindCanBeWorded(t *testing.T) {
	for _, kind := range reason.Kinds() {
		r := result.Reason{Kind: kind}.Of("a", "b").At(result.Case{Size: 1}, result.Case{Name: "x"}).
			On(result.Metric{Name: "time"}).With(1, 2, math.NaN(), 4, 5).Quoting("s", "t", "u", "v", "w").For(reason.Reading.On(result.Metric{Name: "median"}).With(1))
		worded, err := word(r, ofStudy)
		if words := worded.String(); err != nil || words == "" && kind != reason.AtEnd.Kind || strings.Contains(words, "{{") || strings.Contains(words, "%!") {
			t.Errorf("%s reads %q: %v", kind, words, err)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := Words(reason.RuledOut.Of("{{.Kind}}", "b").At(result.Case{Size: 1000}).On(result.Metric{Name: "time"}).For(reason.Misses.Quoting("p95 < 1%s", "2 s"), reason.NotTimed))
	if want := `{{.Kind}} is ruled out: it fails the requirement "p95 < 1%s": 2 s; it was not timed. It is faster than b at n = 1,000.`; got != want {
		t.Errorf("got %q", got)
	}
}

func TestStoredCaveats(t *testing.T) {
	today := Words(reason.Unverified)
	for name, c := range map[string]struct {
		findings []result.Reason
		want     string
	}{
		"a finding gets today's words":  {[]result.Reason{reason.Unverified}, today},
		"a sentence alone is kept":      {nil, "As stored."},
		"so is that of an unknown kind": {[]result.Reason{{Kind: "unheard-of"}}, "As stored."},
		"and that of a damaged finding": {[]result.Reason{reason.TwoModes}, "As stored."},
	} {
		if got := Caveats(result.Remarks{Caveats: []string{"As stored."}, Findings: c.findings}); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestADecisionWithNoUsableConclusionKeepsItsSentence(t *testing.T) {
	d := &result.Decision{Winner: new("a"), Basis: result.Faster, Recommendation: "Choose a: its mean rank is 1.2."}
	for _, conclusion := range []*result.Conclusion{nil, {Ground: result.Reason{Kind: "unheard-of"}}, {Ground: reason.MoreCasesWon}} {
		d.Conclusion = conclusion
		shown := Screen(d, nil)[0]
		if shown.Verdict.Sentence != d.Recommendation || !slices.Equal(leads(shown.Links, d.Recommendation), []string{"1.2 > ranking"}) {
			t.Errorf("got %+v with %v", shown.Verdict, shown.Links)
		}
	}
}

func TestRaceNotesSpeakOfFlags(t *testing.T) {
	var remarks result.Remarks
	only := result.Case{Name: "run"}
	Remark(&remarks, reason.NoSuchBench.Of("a").At(only), reason.Unfinished.At(only).Counting(1, 1).Quoting("benchmark"))
	want := "Sampling ended with 1 of 1 comparison undecided. To settle it, raise the time for each with --set budget=30s."
	if got := RaceNotes(remarks, true, false); !slices.Equal(got, []string{want}) {
		t.Errorf("got %q", got)
	}
}
