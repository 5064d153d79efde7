package say

import (
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

func TestEveryKindCanBeWorded(t *testing.T) {
	for _, kind := range reason.Kinds() {
		r := result.Reason{Kind: kind}.Of("a", "b").At(result.Case{Size: 1}, result.Case{Name: "x"}).
			On(result.Metric{Name: "time"}).With(1, 2, math.NaN(), 4, 5).Quoting("s", "t", "u", "v", "w").For(reason.NotTimed)
		if words := Words(r); words == "" || strings.Contains(words, "{{") || strings.Contains(words, "%!") {
			t.Errorf("%s reads %q", kind, words)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := Words(reason.RuledOut.Of("{{.Kind}}", "b").At(result.Case{Size: 1000}).On(result.Metric{Name: "time"}).For(reason.Misses.Quoting("p95 < 1%s", "2 s"), reason.NotTimed))
	if want := `{{.Kind}} is ruled out: it misses "p95 < 1%s": 2 s; it was not timed. It is faster than b at n = 1,000.`; got != want {
		t.Errorf("got %q", got)
	}
}
