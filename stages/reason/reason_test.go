package reason

import (
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestEveryKindCanBeWorded(t *testing.T) {
	for kind := range sentences {
		r := result.Reason{Kind: kind}.Of("a", "b").At(result.Case{Size: 1}, result.Case{Name: "x"}).
			With(1, 2, math.NaN(), 4, 5).Quoting("s", "t", "u", "v", "w").For(NotTimed)
		if words := Words(r); words == "" || strings.Contains(words, "{{") || strings.Contains(words, "%!") {
			t.Errorf("%s reads %q", kind, words)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := Words(RuledOut.Of("{{.Kind}}", "b").At(result.Case{Size: 1000}).Quoting("faster").For(Misses.Quoting("p95 < 1%s", "2 s"), NotTimed))
	if want := `{{.Kind}} is ruled out: it misses "p95 < 1%s": 2 s; it was not timed. It is faster than b at n = 1,000.`; got != want {
		t.Errorf("got %q", got)
	}
}
