package scaling

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

type cost func(n float64) float64

func measure(m simulate.Machine, sizes []int, costs ...cost) *result.Timings {
	var cases [][]result.Series
	for _, n := range sizes {
		var times []float64
		for _, f := range costs {
			times = append(times, f(float64(n)))
		}
		cases = append(cases, m.Case(n, times...))
	}
	return simulate.Timings(result.Paired, cases...)
}

func scale(t *testing.T, study *result.Timings, declared ...result.Candidate) (*result.Scaling, []exhibit.Exhibit) {
	t.Helper()
	out, r, err := simulate.Run[result.Scaling](nil,
		simulate.Giver("propose", result.Candidates, &result.Proposal{Candidates: declared}),
		simulate.Giver("benchmark", result.Times, study, result.Candidates), Kind())
	if err != nil {
		t.Fatal(err)
	}
	exhibits, err := kind.Present(r)
	if err != nil {
		t.Fatal(err)
	}
	return out, exhibits
}

func decades(from float64) (sizes []int) {
	for i := range 7 {
		sizes = append(sizes, int(math.Round(from*math.Pow(10, float64(i)/2))))
	}
	return sizes
}

func linear(n float64) float64    { return n }
func nLogN(n float64) float64     { return n * math.Log2(n) }
func quadratic(n float64) float64 { return n * n }

func TestTheTrueModelIsNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const trials = 900
	m := simulate.Quiet(1)
	// The noise is all between sizes, so that the samples do not betray it.
	m.Rounds, m.PerRound, m.Input, m.Process, m.Sample = 1, 1, 0, 0.03, 0
	for _, c := range []struct {
		name   string
		growth cost
	}{
		{"1", func(float64) float64 { return 1 }}, {"log n", math.Log2}, {"n", linear}, {"n log n", nLogN}, {"n^2", quadratic},
		{"n^3", func(n float64) float64 { return n * n * n }}, {"2^n", math.Exp2},
	} {
		right, wrong := 0, 0
		for i := range trials {
			sizes := decades(math.Pow10(1 + i%3))
			if c.name == "2^n" {
				sizes = [][]int{decades(1), {4, 8, 12, 16, 20, 24, 28}}[i/2%2]
			}
			fixed := float64(i%2) * c.growth(float64(sizes[0])) // half the time at the smallest size, or none
			study := measure(m, sizes, func(n float64) float64 { return 20 * (fixed + c.growth(n)) })
			switch g := timeGrowth(timings.Curves(study, result.SizeAxis)[0][0], "", 0.05); {
			case g.Model == nil:
			case *g.Model == c.name:
				right++
			default:
				wrong++
			}
		}
		t.Logf("%s: %d right and %d wrong of %d", c.name, right, wrong, trials)
		if right < trials*95/100 || wrong > trials*2/100 {
			t.Errorf("%s: %d right and %d wrong of %d", c.name, right, wrong, trials)
		}
	}
}

func TestFixedCostsAndExponents(t *testing.T) {
	m := simulate.Quiet(2)
	out, _ := scale(t, measure(m, decades(1000), func(n float64) float64 { return 1e6 + 10*n }, quadratic))
	if f := out.Fits[0]; f.Model == nil || *f.Model != "n" || math.Abs(*f.FixedCost/1e6-1) > 0.02 {
		t.Errorf("1 ms + 10 ns × n: %+v", f)
	}
	if f := out.Fits[1]; *f.ExponentLow > 2 || *f.ExponentHigh < 2 || *f.ExponentHigh-*f.ExponentLow > 0.02 {
		t.Errorf("n²: exponent %v to %v", *f.ExponentLow, *f.ExponentHigh)
	}
	out, _ = scale(t, measure(m, []int{10, 20, 30}, func(n float64) float64 { return math.Pow(math.Phi, n) }))
	if f := out.Fits[0]; f.Model == nil || *f.Model != "2^n" {
		t.Errorf("Fibonacci: %+v", f)
	}
}

func TestTooLittleToGoOn(t *testing.T) {
	for _, c := range []struct {
		sizes  []int
		reason string
	}{{[]int{100}, "cannot fit"}, {[]int{0, 1}, "cannot fit"}, {[]int{10, 100}, "cannot fit"}, {[]int{1000, 1100, 1200, 1300}, "cannot tell"}} {
		out, _ := scale(t, measure(simulate.Quiet(3), c.sizes, linear, func(float64) float64 { return 0 }))
		if f := out.Fits[0]; f.Model != nil || !strings.HasPrefix(f.Reason, c.reason+": ") {
			t.Errorf("sizes %v: %+v", c.sizes, f)
		}
	}
}

func TestOnlyFirmEvidenceIsWorseThanDeclared(t *testing.T) {
	cached := func(n float64) float64 { return 1 + 7*n/(n+2e5) } // eight times slower out of the cache
	for _, c := range []struct {
		declared, want string
		sizes          []int
		cost           cost
	}{
		{"O(n log n)", result.Worse, []int{100, 500, 2000}, quadratic},
		{"O(1)", result.Worse, decades(1000), func(n float64) float64 { return 1e6 + 10*n }},
		{"O(n² · d)", result.Agrees, []int{100, 1000, 10000}, quadratic},
		{"O(n^1.5)", result.Agrees, decades(10), func(n float64) float64 { return n * math.Sqrt(n) }},
		{"O(n^2)", result.Better, decades(10), linear},
		{"O(n)", result.Steeper, decades(10), nLogN},
		{"O(n)", result.Steeper, decades(1000), func(n float64) float64 { return n * cached(n) }},
		{"fast enough", result.NotCompared, decades(10), quadratic},
	} {
		out, _ := scale(t, measure(simulate.Quiet(4), c.sizes, c.cost), result.Candidate{Name: "a", Time: c.declared})
		if f := out.Fits[0]; f.Agreement != c.want || (out.Caveats != nil) != (c.want == result.Worse) {
			t.Errorf("%s: %s with caveats %q, want %s", c.declared, f.Agreement, out.Caveats, c.want)
		}
	}
}

func TestSpace(t *testing.T) {
	study := measure(simulate.Quiet(5), decades(1000), linear, linear, linear)
	for i := 0; i < len(study.Series); i += 3 {
		n := int64(study.Series[i].Size)
		study.Series[i].PeakHeap, study.Series[i+1].PeakHeap, study.Series[i+2].PeakRSS = new(8*n), new(int64(0)), new(2<<20+100*n)
	}
	out, _ := scale(t, study, result.Candidate{Name: "a", Space: "O(1)"}, result.Candidate{Name: "b", Space: "O(1)"}, result.Candidate{Name: "c", Space: "O(1)"})
	var got []string
	for _, f := range out.SpaceFits {
		got = append(got, f.Agreement)
	}
	if !slices.Equal(got, []string{result.Worse, result.Agrees, result.NotCompared}) || len(out.Caveats) != 1 || !strings.Contains(out.Caveats[0], "peak heap of a") {
		t.Errorf("agreements %q, caveats %q", got, out.Caveats)
	}
}

func TestCrossovers(t *testing.T) {
	m := simulate.Quiet(6)
	standard := func(n float64) float64 { return nLogN(n) * 40 / math.Log2(40) }
	out, exhibits := scale(t, measure(m, []int{8, 16, 32, 64, 128, 1024}, quadratic, standard, func(n float64) float64 { return 1e4 + 1e3*n }))
	if len(out.Rules) != 1 || out.Rules[0].Text != "a below about 40, b above" {
		t.Errorf("rules = %+v", out.Rules)
	}
	if marks := exhibits[2].Chart.Panels[0].Rules; len(marks) != 2 || marks[0].Label != "n ≈ 40" || marks[1].Label != "n ≈ 1,000" {
		t.Errorf("marks = %+v", marks)
	}
	invented, covered := 0, 0
	for i := range 200 {
		s := search{result.Paired, 0.05, 0}
		invented += len(s.crossovers(timings.Curves(measure(m, decades(10), linear, linear), result.SizeAxis)[0]))
		rival := []cost{standard, func(n float64) float64 { return 1200 + 10*n }}[i%2]
		found := s.crossovers(timings.Curves(measure(m, [][]int{{10, 100, 1000}, decades(2)}[i/2%2], quadratic, rival), result.SizeAxis)[0])
		if len(found) == 1 && found[0].SizeLow <= 40 && 40 <= found[0].SizeHigh {
			covered++
		}
	}
	if invented > 4 || covered < 190 {
		t.Errorf("of 200: %d crossovers between identical candidates, and %d intervals hold the true one", invented, covered)
	}
}

var complexities = map[string]complexity{
	"O(1)": {}, "O(k)": {}, "O(n^2 * d)": {polynomial: 2}, "O(N log N)": {polynomial: 1, logarithm: 1}, "O(n²)": {polynomial: 2},
	"O(nlogn + n·k)": {polynomial: 1, logarithm: 1}, "n**3": {polynomial: 3}, "Θ(n√n)": {polynomial: 1.5}, "O(sqrt(n))": {polynomial: 0.5},
	"O(log² n)": {logarithm: 2}, "O(log2(n))": {logarithm: 1}, "O(n log log n)": {polynomial: 1, logLog: 1}, "O(n log k)": {polynomial: 1},
	"O(2^n)": {exponential: math.Ln2}, "O(2^(n/2))": {exponential: math.Ln2 / 2}, "O(n!)": {factorial: 1}, "O(n(n-1)/2)": {polynomial: 2},
	"O(n) on average, O(n^2) at worst": {polynomial: 2}, `$O(n \log n)$`: {polynomial: 1, logarithm: 1}, "O(n^{3/2})": {polynomial: 1.5},
	"O(nd * tables)": {polynomial: 1}, "O(max(n, k) lg n)": {polynomial: 1, logarithm: 1}, "O((log n)^2)": {logarithm: 2}, "O(n * n_probe)": {polynomial: 1},
}

func TestComplexitiesAreRead(t *testing.T) {
	for text, want := range complexities {
		if got, ok := parseComplexity(text); !ok || got != want {
			t.Errorf("%q = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "constant", "linear", "N/A", "n/a", "O(n", "O()", "O(n^k)", "O(k^n)", "O(input)", "O(1/n)", "O(n) +" + strings.Repeat("(", 1e6), "O(n ? 2)", "TBD"} {
		if got, ok := parseComplexity(text); ok {
			t.Errorf("%.20q = %v; it should be unreadable", text, got)
		}
	}
}

func FuzzComplexity(f *testing.F) {
	for text := range complexities {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if o, ok := parseComplexity(text); ok && result.Finite(o.log(1000)) == nil {
			t.Errorf("%q = %v", text, o)
		}
	})
}
