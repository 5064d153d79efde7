package phrase

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestCasesAreGrouped(t *testing.T) {
	at := func(size int, distribution string) result.Case {
		return result.Case{Size: size, Distribution: distribution}
	}
	var many []result.Case
	for n := range 100 {
		many = append(many, at(n+1, ""))
	}
	for want, cases := range map[string][]result.Case{
		"":            {{}},
		" on sorted":  {at(0, "sorted")},
		" on a and b": {{Name: "a", Size: 3}, {Name: "b"}, {Name: "a", Size: 3}},
		" at n = 10 and 2,000 (x and y) and at n = 10 (z)": {at(2000, "x"), at(10, "x"), at(10, "y"), at(2000, "y"), at(10, "z")},
		" at n = 1, 2, 3, 4, 5, 6, 7 and 93 more":          many,
	} {
		if got := At(cases...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFactorIsStoredAsItIsShown(t *testing.T) {
	for x, want := range map[float64]float64{3.31: 3.3, 9.97: 10, 125: 130, 1234: 1200} {
		if got := Roughly(x); got != want {
			t.Errorf("%v gives %v, want %v", x, got, want)
		}
	}
}
