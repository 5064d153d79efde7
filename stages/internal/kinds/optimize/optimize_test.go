package optimize_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/rank"
)

func fence(info, body string) string { return "```" + info + "\n" + body + "\n```\n\n" }

func stage(body string) string { return fence("toml stage=optimize", body) }

// A lab runs studies in one folder, with one cache.
type lab struct {
	*testing.T
	dir     string
	jobs    int
	results []*exec.Result
}

func newLab(t *testing.T) *lab { return &lab{T: t, dir: t.TempDir()} }

func (l *lab) try(text string, sets ...string) error {
	study, faults := doc.Parse(filepath.Join(l.dir, "s.md"), []byte(text), sets)
	plan, more := exec.NewPlan(study, stages.Kinds())
	err := append(faults, more...).Err()
	if err != nil {
		return err
	}
	meter := progress.New(l.Output(), progress.Quiet)
	if l.results, err = exec.Run(l.Context(), plan, exec.Options{Cache: cache.At(filepath.Join(l.dir, ".assay")), Jobs: l.jobs, Meter: meter}); err != nil {
		return err
	}
	for _, r := range l.results {
		if _, err := stages.Present(r); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) run(text string, sets ...string) *optimize.Output {
	l.Helper()
	if err := l.try(text, sets...); err != nil {
		l.Fatal(err)
	}
	return output[optimize.Output](l, 0)
}

func output[T any](l *lab, i int) *T {
	out, err := exec.Decode[T](l.results[i])
	if err != nil {
		l.Fatal(err)
	}
	return out
}

// records returns the exported rows of the last run, without the header.
func (l *lab) records() (rows [][]string) {
	l.Helper()
	err := stages.WriteTrials(l.results[0], func(fields []string) error {
		rows = append(rows, slices.Clone(fields))
		return nil
	})
	if err != nil {
		l.Fatal(err)
	}
	return rows[1:]
}

func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

const small = `functions = ["ackley", "bbob/f7"]
budget_iter = 300
n_seeds = 2
optimizer = ["hill-climbing", "cma-es"]`

func TestOnlyMissingTrialsRun(t *testing.T) {
	l, seen := newLab(t), map[optimize.Totals]bool{}
	for _, step := range []struct {
		set         string
		ran, trials int
	}{
		{"seed=0", 8, 8}, {"optimize.n_seeds=3", 4, 12}, {"seed=1", 0, 8}, {"optimize.optimizer=cma-es", 0, 4},
		{"optimize.optimizer=cma-es,nelder-mead", 4, 8}, {"optimize.instances=1,2", 4, 12}, {"optimize.dimensions=2,3", 8, 16},
		{"rank.at_iter=50", 0, 8}, {"rank.at_cu=20", 0, 8}, {"rank.precision=0.01", 0, 8}, {"optimize.catch=warn", 0, 8},
		{"timeout=9s", 0, 8}, {"optimize.budget_iter=301", 8, 8},
	} {
		out, ran := l.run(stage(small)+fence("toml stage=rank", ""), step.set), 0
		for _, trial := range out.Trials {
			if !seen[trial.Totals] {
				seen[trial.Totals], ran = true, ran+1
			}
		}
		if ran != step.ran || len(out.Trials) != step.trials || l.results[0].Cached != (ran == 0) {
			t.Errorf("%s: ran %d of %d trials, want %d of %d", step.set, ran, len(out.Trials), step.ran, step.trials)
		}
	}
}

func TestJobsChangeNoPoint(t *testing.T) {
	visits := func(jobs int) (rows []string) {
		l := newLab(t)
		l.jobs = jobs
		l.run(stage(small), "optimize.trace=all")
		for _, row := range l.records() {
			rows = append(rows, fmt.Sprint(row[:6], row[10:]))
		}
		return rows
	}
	if one := visits(1); len(one) != 8*300 || !slices.Equal(one, visits(3)) {
		t.Errorf("%d records, which differ with three jobs or are not all", len(one))
	}
}

func TestADamagedTraceIsRunAgain(t *testing.T) {
	l := newLab(t)
	path := l.run(stage(small)).Trials[3].Key
	file := l.results[0].Job.Cache.Path(path) + ".trace"
	before := len(l.records())
	if err := os.Truncate(file, 40); err != nil {
		t.Fatal(err)
	}
	if err := stages.WriteTrials(l.results[0], func([]string) error { return nil }); err == nil {
		t.Error("a damaged trace was exported")
	}
	if l.run(stage(small)); l.results[0].Cached || len(l.records()) != before {
		t.Error("the trial did not run again")
	}
}

// The output's thinned curves must give what every evaluation does.
func TestRankIsExactOnThinnedCurves(t *testing.T) {
	for _, c := range []struct {
		budget, at  string
		cut         float64
		cost, limit int // the columns of the export that ERT and the cut go by
	}{{"budget_iter = 2000", "at_iter = 777", 777, 3, 3}, {"budget_cu = 900", "at_cu = 333", 333, 8, 8}, {"budget_iter = 900", "at_cu = 60", 60, 3, 8}} {
		l := newLab(t)
		in := l.run(stage("functions = ['rosenbrock']\ndimensions = 4\nn_seeds = 4\ntrace = 'all'\noptimizer = ['hill-climbing']\n"+c.budget) +
			fence("toml stage=rank", "precision = 2.2345\n"+c.at))
		best, spent, solved := map[string]float64{}, map[string]float64{}, map[string]bool{}
		for _, row := range l.records() {
			seed := row[2]
			if number(row[c.limit]) <= c.cut {
				best[seed] = number(row[5])
			}
			if !solved[seed] {
				spent[seed], solved[seed] = number(row[c.cost]), number(row[5]) <= 2.2345
			}
		}
		var mean, total, successes float64
		for _, seed := range []string{"0", "1", "2", "3"} {
			if mean, total = mean+best[seed]/float64(len(best)), total+spent[seed]; solved[seed] {
				successes++
			}
		}
		got, ert := output[rank.Output](l, 1).Summary[0], "+Inf"
		if got.Time.Expected != nil {
			ert = fmt.Sprintf("%.9g", *got.Time.Expected)
		}
		if fmt.Sprintf("%.9g", *got.Mean) != fmt.Sprintf("%.9g", mean) || ert != fmt.Sprintf("%.9g", total/successes) {
			t.Errorf("%s: mean %v and ERT %s, want %v and %v", c.at, *got.Mean, ert, mean, total/successes)
		}
		for _, trial := range in.Trials {
			if in.InCU() && trial.CU() > in.Budget.CU && trial.Evaluations > 1 {
				t.Errorf("%s spent %v CU", trial.ID, trial.CU())
			}
		}
	}
}

func TestSuitesAndOverrides(t *testing.T) {
	out := newLab(t).run(stage("suite = 'bbob_standard'\nbudget_iter = 3\noptimizer = ['random-search']"))
	if len(out.Trials) != 24*5 || out.Budget.CU != 0 || out.Functions[6].Name != "bbob/f7" || out.Functions[6].Dimension != 10 || *out.Functions[6].Optimum != 92.94 {
		t.Errorf("%d trials under %+v; the seventh function is %+v", len(out.Trials), out.Budget, out.Functions[6])
	}
}

func TestFaults(t *testing.T) {
	for set, want := range map[string]string{
		"optimize.suite=quik":                                        `did you mean "quick"`,
		"optimize.functions=ackly":                                   `did you mean "ackley"`,
		"optimize.functions=[]":                                      "there is no function",
		"optimize.functions=[{name='f', command='true'}]":            "has no bounds",
		"optimize.functions=[{command='true', bounds=[2, 1]}]":       "the lower first",
		"optimize.functions=[{name='ackley', bounds=[0, 1]}]":        "a built-in one takes only its name",
		"optimize.dimensions=1":                                      "at least 2 dimensions",
		"optimize.instances=0":                                       "from 1 to",
		"optimize.budget_iter=0":                                     "have no budget",
		"optimize.budget_cu=nan":                                     "budget_cu",
		"optimize.n_seeds=1e9":                                       "keep to 1,000,000",
		"optimize.optimizer=cmaes":                                   `did you mean "cma-es"`,
		"optimize.optimizer=cma-es,cma-es":                           "two optimizers",
		"optimize.optimizer=[{builtin='cma-es', params={sigma=1}}]":  "write one of step, population",
		"optimize.optimizer=[{builtin='cma-es', params={step='a'}}]": "must all be numbers",
		"optimize.optimizer=[{builtin='cma-es', command='x'}]":       "exactly one of",
		"optimize.optimizer=[{func='Nope'}]":                         `no function "Nope"`,
		"rank.targets={acley=1}":                                     `did you mean "ackley"`,
		"rank.higher_is_better=true":                                 "optimize minimises",
		"rank.precision=-1":                                          "distance from the optimum",
	} {
		if err := newLab(t).try(stage(small)+fence("toml stage=rank", ""), set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}
