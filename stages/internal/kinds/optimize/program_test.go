package optimize_test

import (
	"os"
	osexec "os/exec"
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/rank"
)

func need(t *testing.T, program string) {
	if _, err := osexec.LookPath(program); err != nil && os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// expect checks what became of each optimizer on a function: the text of its
// failure, or its best score and evaluations.
func expect(t *testing.T, out *optimize.Output, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, trial := range out.Trials {
		got[trial.Optimizer+" "+trial.Function] = optimize.Figure(trial.Best) + " in " + optimize.Figure(float64(trial.Evaluations))
	}
	for _, f := range out.Failed {
		got[f.Optimizer+" "+f.Function] = f.Cause + ": " + f.Message + " " + f.Stderr
	}
	for key, text := range want {
		if !strings.Contains(got[key], text) {
			t.Errorf("%s: got %q, want %q", key, got[key], text)
		}
	}
}

func TestOptimizerCommands(t *testing.T) {
	need(t, "sh")
	study := stage(`functions = ["sphere"]
budget_iter = 10
catch = "skip"
timeout = "1s"
optimizer = [
  { name = "greedy", command = 'read p; while echo "[1, 2]"; do read s; done' },
  { name = "outside", command = 'read p; echo 99 0; read s' },
  { name = "reader", command = 'read p; echo 0 1; read s; echo "$p $s" >&2; exit 3', params = { k = 2 } },
  { name = "chatty", command = 'read p; echo hello; read s' },
  { name = "nan", command = 'read p; echo nan 0; read s' },
  { name = "hung", command = "sleep 60" },
]`) + fence("toml stage=rank", "")
	l := newLab(t)
	expect(t, l.run(study), map[string]string{
		"greedy sphere": "5 in 10", "outside sphere": "26.2144 in 1", "chatty sphere": `wrote "hello" where a point of 2 numbers`,
		"nan sphere": "point with NaN", "hung sphere": "timeout: the optimizer hung",
		"reader sphere": `exit code 3 {"dimension":2,"lower":[-5.12,-5.12],"upper":[5.12,5.12],"seed":0,"budget_iter":10,"budget_cu":0,"params":{"k":2}} 1`,
	})
	if ranked := output[rank.Output](l, 1); ranked.Failed["hung"] != 1 || len(ranked.Ranks) != 2 || ranked.Ranks["greedy"] != 1 {
		t.Errorf("ranks %v, failed %v", ranked.Ranks, ranked.Failed)
	}
	if l.run(study); !l.results[0].Cached {
		t.Error("failed trials ran again")
	}
	if err := l.try(study, "optimize.catch=raise"); err == nil || !strings.Contains(err.Error(), "reader on sphere, seed 0 failed: the optimizer: exit code 3") {
		t.Errorf("under raise: %v", err)
	}
}

func TestFunctionCommands(t *testing.T) {
	need(t, "sh")
	study := stage(`functions = [
  { name = "loop", command = 'while read x y; do echo $y; done', bounds = [[0, 1], [7, 7]] },
  { name = "once", command = 'read x; echo $x', bounds = [[3, 3]] },
  { name = "nan", command = 'read x; echo NaN', bounds = [0, 1] },
  { name = "mute", command = 'read x', bounds = [0, 1] },
]
budget_iter = 5
catch = "warn"
optimizer = ["nelder-mead"]`)
	l := newLab(t)
	expect(t, l.run(study+fence("toml stage=rank", "targets = { once = 3 }")), map[string]string{
		"nelder-mead loop": "7 in 5", "nelder-mead once": "3 in 5", "nelder-mead nan": "gave NaN", "nelder-mead mute": "the function: exit code 0",
	})
	if caveats := strings.Join(output[rank.Output](l, 1).Caveats, " "); !strings.Contains(caveats, "The optimum of loop is not known") {
		t.Errorf("caveats: %s", caveats)
	}
}

const goCode = `import ("fmt"; "math"; "math/rand/v2")

func Vee(x []float64) float64 { fmt.Println("noise"); return math.Abs(x[0] - 4) }
func Refuse([]float64) (float64, error) { return 0, fmt.Errorf("no licence") }

func Sweep(f func([]float64) float64, lower, _ []float64, _ *rand.Rand, p struct{ StepSize float64 }) {
	for x := lower[0]; ; x += p.StepSize { f([]float64{x}) }
}
func Panic(func([]float64) float64, []float64, []float64, *rand.Rand) { go panic("boom"); select {} }`

const ownStage = `functions = [{ func = "Vee", bounds = [[0, 10]] }, { func = "Refuse", bounds = [[0, 1]] }]
budget_iter = 7
catch = "skip"
optimizer = [{ func = "Sweep", params = { step_size = 0.5 } }, { name = "typo", func = "Sweep", params = { stp = 1 } }, { func = "Panic" }, "cma-es"]`

func expectOwn(t *testing.T, out *optimize.Output) {
	t.Helper()
	expect(t, out, map[string]string{
		"Sweep Vee": "1 in 7", "cma-es Vee": " in 7", "typo Vee": "stp", "Panic Vee": "boom", "Sweep Refuse": "no licence",
	})
}

func TestGoCode(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	need(t, "go")
	l := newLab(t)
	expectOwn(t, l.run(fence("go source", goCode)+stage(ownStage)))
	if l.run(fence("go source", goCode+"\nfunc Unused() {}") + stage(ownStage)); !l.results[0].Cached {
		t.Error("code that no trial reaches ran trials again")
	}
	expect(t, l.run(fence("go source", strings.Replace(goCode, "- 4", "- 5", 1))+stage(ownStage)), map[string]string{"Sweep Vee": "2 in 7"})

	err := l.try(fence("go source", goCode)+stage(ownStage), "optimize.optimizer=[{func='Vee'}]")
	if err == nil || !strings.Contains(err.Error(), "an optimizer without params is a func(") {
		t.Errorf("an optimizer's wrong signature: %v", err)
	}
	err = l.try(fence("go source", goCode)+stage(ownStage), "optimize.functions=[{func='Panic', bounds=[0, 1]}]")
	if err == nil || !strings.Contains(err.Error(), "a function to minimise is a func(") {
		t.Errorf("a function's wrong signature: %v", err)
	}
}
