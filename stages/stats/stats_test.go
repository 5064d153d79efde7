package stats

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

type reference struct {
	MannWhitney []struct {
		A, B         []float64
		U, Effect, P float64
		Exact        bool
	} `json:"mann_whitney"`
	Wilcoxon []struct {
		Differences []float64
		WPlus       float64 `json:"w_plus"`
		P           float64
		Exact       bool
	}
	Corrections []struct{ P, Holm, Bonferroni []float64 }
	Friedman    []struct {
		Scores     [][]float64
		Ranks      []float64
		Chi2, P, F float64
		FP         float64 `json:"f_p"`
	}
	Quantiles []struct{ X, Q, Values []float64 }
}

func near(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(g, w float64) bool { return g == w || math.Abs(g-w) <= 1e-9*math.Abs(w) }) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestReferenceValues(t *testing.T) {
	data, err := os.ReadFile("testdata/stats.json")
	if err != nil {
		t.Fatal(err)
	}
	var ref reference
	if err := json.Unmarshal(data, &ref); err != nil {
		t.Fatal(err)
	}
	if min(len(ref.MannWhitney), len(ref.Wilcoxon), len(ref.Corrections), len(ref.Friedman), len(ref.Quantiles)) == 0 {
		t.Fatal("a group of reference values is empty")
	}
	for _, c := range ref.MannWhitney {
		got, back := MannWhitney(c.A, c.B), MannWhitney(c.B, c.A)
		u, effect := Dominance(c.A, c.B)
		near(t, "Mann-Whitney", []float64{got.U, got.Effect, got.P, back.P, u, effect}, []float64{c.U, c.Effect, c.P, c.P, c.U, c.Effect})
		if got.Exact != c.Exact {
			t.Errorf("Mann-Whitney on %d and %d: exact = %v", len(c.A), len(c.B), got.Exact)
		}
	}
	for _, c := range ref.Wilcoxon {
		got := Wilcoxon(c.Differences)
		near(t, "Wilcoxon", []float64{got.WPlus, got.P}, []float64{c.WPlus, c.P})
		if got.Exact != c.Exact {
			t.Errorf("Wilcoxon on %d: exact = %v", len(c.Differences), got.Exact)
		}
	}
	for _, c := range ref.Corrections {
		near(t, "Holm", Holm(c.P), c.Holm)
		near(t, "Bonferroni", Bonferroni(c.P), c.Bonferroni)
	}
	for _, c := range ref.Friedman {
		got := Friedman(c.Scores)
		near(t, "Friedman", append(got.Ranks, got.Chi2, got.P, got.F, got.FP), append(c.Ranks, c.Chi2, c.P, c.F, c.FP))
	}
	for _, c := range ref.Quantiles {
		before := slices.Clone(c.X)
		near(t, "Quantiles", Quantiles(c.X, c.Q...), c.Values)
		near(t, "the argument", c.X, before)
	}
}

func draw(r *rand.Rand, n int, tied bool) []float64 {
	x := make([]float64, n)
	for i := range x {
		if x[i] = 2 * r.NormFloat64(); tied {
			x[i] = math.Round(x[i])
		}
	}
	return x
}

func TestShiftsAreMediansOfAllPairs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		a, b := draw(r, 1+r.IntN(70), i%2 == 0), draw(r, 1+r.IntN(20), i%2 == 0)
		var means, differences []float64
		for j, x := range a {
			for _, y := range a[j:] {
				means = append(means, x/2+y/2)
			}
			for _, y := range b {
				differences = append(differences, y-x)
			}
		}
		near(t, "estimates", []float64{PairedShift(a, 0.05).Value, Shift(a, b, 0.05).Value}, []float64{Median(means), Median(differences)})
	}
}

func TestIntervalsInvertTheirTests(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		a, b := draw(r, 1+r.IntN(25), false), draw(r, 1+r.IntN(12), false)
		for i := range a {
			a[i]++
		}
		if e, p := PairedShift(a, 0.07), Wilcoxon(a).P; (e.Low > 0 || e.High < 0) != (p < 0.07) {
			t.Errorf("paired: %v with p = %v", e, p)
		}
		if e, p := Shift(a, b, 0.07), MannWhitney(a, b).P; (e.Low > 0 || e.High < 0) != (p < 0.07) {
			t.Errorf("unpaired: %v with p = %v", e, p)
		}
	}
}

func TestLargeIntervalsCover(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var misses [2]int
	for range 2000 {
		a, b := draw(r, 80, false), draw(r, 60, false)
		for i, e := range []Estimate{PairedShift(a, 0.05), Shift(a, b, 0.05)} {
			if e.Low > 0 || e.High < 0 {
				misses[i]++
			}
		}
	}
	if slices.Min(misses[:]) < 70 || slices.Max(misses[:]) > 130 {
		t.Errorf("misses in 2000 = %v, want about 100 each", misses)
	}
}

func TestDegenerateSamples(t *testing.T) {
	same := slices.Repeat([]float64{42}, 60)
	near(t, "p", []float64{
		MannWhitney(same, same).P, MannWhitney(same[:5], same[:9]).P, MannWhitney(nil, same).P,
		Wilcoxon(nil).P, Wilcoxon(make([]float64, 9)).P, Friedman([][]float64{same, same}).FP, Friedman(nil).P,
	}, slices.Repeat([]float64{1}, 7))
	if e := Shift(same[:1], same[:1], 0.05); e != unbounded(0) {
		t.Errorf("single samples: %v", e)
	}
	if e := PairedShift(nil, 0.05); !math.IsNaN(e.Value) {
		t.Errorf("no samples: %v", e)
	}
	agreed := Friedman([][]float64{{1, 2, 3}, {4, 5, 6}, {1, 5, 9}})
	near(t, "full agreement", []float64{agreed.F, agreed.FP}, []float64{math.Inf(1), 0})
}

func TestLooksSpendAlphaOnce(t *testing.T) {
	spent, looks := LookWeight(64), []int{}
	for n := NextLook(0); n < 1e9; n = NextLook(n) {
		if !IsLook(n) || IsLook(n+1) {
			t.Errorf("IsLook is wrong near %d", n)
		}
		spent, looks = spent+LookWeight(n), append(looks, n)
	}
	if spent > 1 || spent < 0.99 || !slices.Equal(looks[:10], []int{10, 12, 15, 18, 22, 27, 33, 40, 50, 75}) {
		t.Errorf("looks %v spend %v", looks, spent)
	}
	got := []int{FewestRounds(0.05, false), FewestRounds(0.05/27, false), FewestRounds(0.05, true), FewestRounds(0.05/27, true)}
	if want := []int{6, 11, 7, 13}; !slices.Equal(got, want) {
		t.Errorf("fewest rounds = %v, want %v", got, want)
	}
}

func BenchmarkShift(b *testing.B) {
	r := rand.New(rand.NewPCG(4, 4))
	x, y := draw(r, 1e6, false), draw(r, 1e6, false)
	for b.Loop() {
		Shift(x, y, 0.05)
	}
}
