package rank

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kind"
	imports "github.com/assay/assay/stages/internal/kinds/import"
	optimizestage "github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/optimize"
	"github.com/assay/assay/stages/result"
)

func ranked(t *testing.T, csv, body string) *Output {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "scores.csv"), []byte(csv), 0o666); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(body, "better") {
		body += "\nbetter = 'lower'"
	}
	text := "```toml stage=import\nfile = 'scores.csv'\n```\n\n```toml stage=rank\nshow_ci = true\n" + body + "\n```\n"
	study, faults := doc.Parse(filepath.Join(dir, "s.md"), []byte(text), nil)
	plan, more := exec.NewPlan(study, []*exec.Kind{imports.Kind(), Kind()})
	if err := append(faults, more...).Err(); err != nil {
		t.Fatal(err)
	}
	results, err := exec.Run(t.Context(), plan, exec.Options{Cache: cache.At(filepath.Join(dir, ".assay"))})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := kind.Present(results[1]); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Decode[Output](results[1])
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestDemsarsRanks(t *testing.T) {
	csv, err := os.ReadFile("../../../../../shared/data/demsar.csv")
	if err != nil && os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	out := ranked(t, string(csv), "higher_is_better = true")
	got := fmt.Sprintf("%.3f %.3f %.3f %.3f, %.3f %.3f", out.Ranks["C4.5"], out.Ranks["C4.5+m"], out.Ranks["C4.5+cf"], out.Ranks["C4.5+m+cf"], out.Friedman.Chi2, *out.Friedman.F)
	if want := "3.143 2.000 2.893 1.964, 10.228 4.185"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// ordered returns scores in which the named optimizers come in that order on n functions.
func ordered(n int, names ...string) string {
	var csv strings.Builder
	csv.WriteString("function,optimizer,score\n")
	for f := range n {
		for place, name := range names {
			fmt.Fprintf(&csv, "f%d,%s,%d\n", f, name, place)
		}
	}
	return csv.String()
}

func TestPerfectAgreement(t *testing.T) {
	out := ranked(t, ordered(8, "a", "b", "c"), "higher_is_better = false")
	if f := out.Friedman; f.F != nil || math.Abs(f.FP*math.Pow(6, 7)-1) > 1e-12 || f.Chi2 != 16 || out.Caveats != nil {
		t.Errorf("Friedman %+v, caveats %v", f, out.Caveats)
	}
	if want := (result.RankPair{A: "a", B: "b", P: 2.0 / 256, PAdjusted: 6.0 / 256, Verdict: "a"}); out.Pairs[0] != want {
		t.Errorf("got %+v, want %+v", out.Pairs[0], want)
	}
	if out := ranked(t, ordered(8, "a", "b", "c"), "higher_is_better = true\ncorrection = 'none'"); out.Pairs[0].Verdict != "b" || out.Pairs[0].PAdjusted != 2.0/256 || out.Scaled["c"] != 1 {
		t.Errorf("reversed and uncorrected: %+v, scaled %v", out.Pairs[0], out.Scaled)
	}
}

func TestThreeOnThreeAgreeByChanceOnceIn36(t *testing.T) {
	if f := ranked(t, ordered(3, "a", "b", "c"), "").Friedman; f.FP != 1.0/36 || !f.Exact {
		t.Errorf("got %+v", f)
	}
}

func TestAThirdOptimizerLeavesAPairAlone(t *testing.T) {
	two, far, gappy, apart := "function,optimizer,seed,score\n", "", "", "other,c,0,1\n"
	for f := range 10 {
		lead, worst := 5.0+float64(f), 1e6
		if f < 2 { // a loses narrowly, just where c does not stretch the scale
			lead, worst = -0.1, 1
		}
		two += fmt.Sprintf("f%d,a,0,0\nf%[1]d,a,1,2\nf%[1]d,b,0,%v\nf%[1]d,b,1,%v\n", f, lead, lead+2)
		far += fmt.Sprintf("f%d,c,0,%v\n", f, worst)
		if f < 3 {
			gappy += fmt.Sprintf("f%d,c,0,1\n", f)
		}
	}
	for _, third := range []string{"", far, gappy, apart} {
		out := ranked(t, two+third, "correction = 'none'")
		if want := (result.RankPair{A: "a", B: "b", P: 10.0 / 1024, PAdjusted: 10.0 / 1024, Verdict: "a"}); out.Pairs[0] != want {
			t.Errorf("beside %q: got %+v, want %+v", third, out.Pairs[0], want)
		}
		if caveats := strings.Join(out.Caveats, " "); strings.Contains(caveats, "no test can") {
			t.Errorf("beside %q: %s", third, caveats)
		}
	}
}

func TestFewFunctionsAndGapsAreSaid(t *testing.T) {
	out := ranked(t, ordered(2, "a", "b", "c")+"extra,c,0\n", "")
	caveats := strings.Join(out.Caveats, " ")
	if out.Friedman != nil || out.Functions != 2 || out.Ranks["c"] != 3 || !strings.Contains(caveats, "leaves out extra") || !strings.Contains(caveats, "at least 7 functions") {
		t.Errorf("ranks %v, caveats %s", out.Ranks, caveats)
	}
}

func TestScalingAndIntervals(t *testing.T) {
	out := ranked(t, "function,optimizer,seed,score\nf,a,0,0\nf,a,1,2\nf,b,0,4\nf,b,1,10\ng,a,0,0.1\ng,a,1,0.1\ng,a,2,0.1\ng,b,0,0.1\n", "")
	a, b := out.Summary[0], out.Summary[1]
	if *a.Scaled != 0.9 || *b.Scaled != 0.3 || math.Abs(*a.High-13.7062) > 1e-4 { // t is 12.7062 on one degree of freedom
		t.Errorf("scaled %v and %v, interval up to %v", *a.Scaled, *b.Scaled, *a.High)
	}
	if tied := out.Summary[3]; *tied.Rank != 1.5 || tied.SD != nil {
		t.Errorf("one seed that ties has rank %v and deviation %v", *tied.Rank, tied.SD)
	}
}

func TestBarsJoinMaximalRuns(t *testing.T) {
	out := &Output{Ranking: result.Ranking{
		Names: []string{"e", "d", "c", "b", "a"}, Ranks: map[string]float64{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5},
		Pairs: []result.RankPair{{A: "d", B: "a", Verdict: "b"}, {A: "e", B: "d", Verdict: "b"}},
	}}
	if got, want := out.runs(), [][2]int{{0, 2}, {1, 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// Nothing separates e from a, b or c either, though d lies between.
	if got, want := out.unbarred(out.runs()), [][2]int{{0, 4}, {1, 4}, {2, 4}}; !slices.Equal(got, want) {
		t.Errorf("the pairs without a bar are %v, want %v", got, want)
	}
}

// fourSeeds has trials that meet the target at 10 and at 30, one that gives up
// at 60, and one that crashed.
func fourSeeds() *analysis {
	trial := func(evaluations, iter int, score float64) optimizestage.Trial {
		return optimizestage.Trial{Totals: optimizestage.Totals{Evaluations: evaluations}, Curve: optimizestage.Curve{Iters: []int{1, iter}, Scores: []float64{50, score}}}
	}
	group := []optimizestage.Trial{trial(100, 10, 1), trial(100, 30, 0), trial(60, 5, 8)}
	return &analysis{
		settings: &settings{Precisions: []float64{1}}, trials: map[pair][]optimizestage.Trial{{"f", "o"}: group},
		in: &optimizestage.Output{
			Budget: optimize.Budget{Iter: 100}, Seeds: 4, Trials: group,
			Functions: []optimizestage.Function{{Name: "f", Optimum: new(0.0)}}, Optimizers: []optimizestage.Optimizer{{Name: "o"}},
		},
	}
}

func TestRunningTimeCountsWhatFailuresSpent(t *testing.T) {
	a := fourSeeds()
	if got := a.runningTime(a.in.Functions[0], "o"); *got.Expected != (10+30+60+100)/2 || got.Solved != 2 || got.Trials != 4 || *got.Median != 20 {
		t.Errorf("got %+v, expected %v", got, *got.Expected)
	}
	want := []exhibit.Point{{X: 1}, {X: 10, Y: 0.25}, {X: 30, Y: 0.5}, {X: 100, Y: 0.5}}
	if got := a.distribution(a.query(), a.Precisions).Series[0].Points; !slices.Equal(got, want) {
		t.Errorf("ECDF %v, want %v", got, want)
	}
}

func TestBandsAndCentres(t *testing.T) {
	a := fourSeeds()
	for style, want := range map[[2]string]string{
		{"median", "iqr"}: "1 &{0.5 4.5}", {"mean", "minmax"}: "3 &{0 8}", {"mean", "std"}: "3 &{-1.36 7.36}", {"median", "none"}: "1 <nil>",
	} {
		a.Center, a.Band = style[0], style[1]
		p := a.descent(a.in.Functions[0], []float64{100}).Series[0].Points[0]
		if got := fmt.Sprintf("%.3v %.3v", p.Y, p.Band); got != want {
			t.Errorf("%v: got %s, want %s", style, got, want)
		}
	}
}

func TestRoundingBreaksNoTie(t *testing.T) {
	for _, scores := range [][4]string{{"0.8", "0.9", "0.85", "0.85"}, {"0.1", "0.7", "0.3", "0.5"}, {"-0.3", "0.1", "-0.1", "-0.1"}} {
		csv := "function,optimizer,score\n"
		for f := range 7 {
			for i, score := range scores {
				csv += fmt.Sprintf("f%d,%c,%s\n", f, 'a'+i/2, score)
			}
		}
		if out := ranked(t, csv, ""); out.Ranks["a"] != 1.5 || out.Pairs[0].P != 1 {
			t.Errorf("%v: the ranks are %v, and p is %v", scores, out.Ranks, out.Pairs[0].P)
		}
	}
}
