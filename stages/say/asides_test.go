package say

import (
	"testing"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

func TestOnlyWhatDoesNotBearOnADecisionIsAnAside(t *testing.T) {
	at, time := result.Case{Size: 8}, result.Metric{Name: "time"}
	open := &result.Decision{Winner: new("a"), Conclusion: &result.Conclusion{Cases: 2, Worst: &result.Gap{Against: "b", At: &at}}}
	decisive := &result.Decision{Winner: new("a"), Decisive: true, Conclusion: &result.Conclusion{}}
	undecided := reason.Unfinished.At(at).Counting(1, 2)
	misses := reason.Misses.Quoting("time < 1ms").For(reason.WorstFigure.On(time).With(2e6))
	for name, c := range map[string]struct {
		decision *result.Decision
		caveat   result.Reason
		aside    bool
	}{
		"rounds that were spared":           {open, reason.Spared.At(at).Counting(1), true},
		"open cases of a decisive winner":   {decisive, undecided, true},
		"open cases of a tie":               {open, undecided, false},
		"a miss that the table shows":       {open, reason.RuledOut.Of("b").For(misses), true},
		"a miss that leaves no winner":      {&result.Decision{Conclusion: &result.Conclusion{}}, reason.RuledOut.Of("b").For(misses), false},
		"a ground that the table lacks":     {open, reason.RuledOut.Of("b").For(misses, reason.NotTimed), false},
		"the rival that the price names":    {open, reason.Ahead.Of("b", "a").On(time).At(at), true},
		"another rival that wins somewhere": {open, reason.Ahead.Of("c", "a").On(time).At(at), false},
		"noise":                             {decisive, reason.Noisy.With(0.5), false},
	} {
		var remarks result.Remarks
		Remark(&remarks, c.caveat)
		if got := Asides(c.decision, remarks); (got != nil) != c.aside {
			t.Errorf("%s: the asides are %q", name, got)
		}
	}
}
