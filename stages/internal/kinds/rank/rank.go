// Package rank is the stage that compares optimizers over functions: their
// scores, their expected running times, their ranks and the tests of those.
// It is pure, and counts a function once however many seeds it has.
package rank

import (
	"errors"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Kind returns the rank stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, Output]{
		Kind:  exec.Kind{Name: "rank", Mode: exec.Pure, Config: []string{"alpha"}, Gives: []string{result.Ranks}},
		Check: check, Run: run, Present: present, Rows: rows,
	})
}

// Output is what a rank stage gives.
type Output struct {
	result.Ranking
	// Scaled is each optimizer's mean scaled score, from 0 (worst) to 1 (best).
	Scaled map[string]float64 `json:"scaled"`
	// Cost is what ERT counts: "CU" or "evaluations". Imported scores have none.
	Cost string `json:"cost,omitempty"`
	// Summary has an entry for each function with each optimizer, in that order.
	Summary []Entry `json:"summary"`
}

// An Entry is how one optimizer did on one function, over its seeds.
type Entry struct {
	Function  string `json:"function"`
	Optimizer string `json:"optimizer"`
	Seeds     int    `json:"seeds"` // those that have a score

	Mean  *float64 `json:"mean"`
	SD    *float64 `json:"sd"`
	Low   *float64 `json:"ci_low"` // Student's t, at confidence 1 - alpha
	High  *float64 `json:"ci_high"`
	Best  *float64 `json:"best"`
	Worst *float64 `json:"worst"`

	// Scaled and Rank are nil unless the function was ranked.
	Scaled *float64 `json:"scaled"`
	Rank   *float64 `json:"rank"`

	Time *RunningTime `json:"ert,omitempty"`
}

// An analysis is a stage's settings with its input.
type analysis struct {
	*settings
	alpha float64
	// in has only its Scores and the names of its Functions and Optimizers,
	// unless traced.
	in     *optimize.Output
	traced bool
	trials map[pair][]optimize.Trial
}

type pair struct{ function, optimizer string }

func newAnalysis(job *exec.Job, s *settings) (*analysis, error) {
	a := &analysis{settings: s, alpha: job.Step.Config.Alpha, traced: job.Step.Source().Kind == optimize.Name}
	if !a.traced {
		scores, err := exec.Read[result.Scores](job, result.Trials)
		if err != nil {
			return nil, err
		}
		if len(scores.Scores) == 0 {
			return nil, errors.New("there are no scores to rank; import a CSV file with the columns function, optimizer and score")
		}
		a.in = named(*scores)
		return a, nil
	}
	var err error
	if a.in, err = exec.Read[optimize.Output](job, result.Trials); err != nil {
		return nil, err
	}
	a.trials = map[pair][]optimize.Trial{}
	for _, t := range a.in.Trials {
		key := pair{t.Function, t.Optimizer}
		a.trials[key] = append(a.trials[key], t)
	}
	return a, nil
}

// named lists the functions and optimizers of bare scores as they first appear.
func named(scores result.Scores) *optimize.Output {
	in, seen := &optimize.Output{Scores: scores}, map[pair]bool{}
	for _, s := range scores.Scores {
		if key := (pair{function: s.Function}); !seen[key] {
			seen[key], in.Functions = true, append(in.Functions, optimize.Function{Name: s.Function})
		}
		if key := (pair{optimizer: s.Optimizer}); !seen[key] {
			seen[key], in.Optimizers = true, append(in.Optimizers, optimize.Optimizer{Name: s.Optimizer})
		}
	}
	return in
}

// maxEntries and maxOptimizers keep a file whose columns were mixed up from
// filling the memory with pairs.
const (
	maxEntries    = 1_000_000
	maxOptimizers = 200
)

func run(job *exec.Job, s *settings) (*Output, error) {
	a, err := newAnalysis(job, s)
	if err != nil {
		return nil, err
	}
	if s.Assumed {
		return nil, job.Fault("", `nothing says which way is better for the imported scores; `+
			`write better = "higher", as for an accuracy, or better = "lower", as for an error`)
	}
	if k := len(a.in.Optimizers); k > maxOptimizers || k*len(a.in.Functions) > maxEntries {
		return nil, errors.New("too much to rank; keep to 200 optimizers, and to a million pairs of a function with an optimizer")
	}
	out := &Output{Summary: a.summarise()}
	out.Alpha = a.alpha
	for _, o := range a.in.Optimizers {
		out.Names = append(out.Names, o.Name)
	}
	if a.traced {
		out.Cost, out.Failed = "evaluations", map[string]int{}
		if a.in.InCU() {
			out.Cost = "CU"
		}
		for _, f := range a.in.Failed {
			out.Failed[f.Optimizer]++
		}
	}
	a.rank(out)
	say.Remark(&out.Remarks, a.caveats(out)...)
	return out, nil
}

// byFunction returns the summary as one row for each function.
func (o *Output) byFunction() [][]Entry {
	return slices.Collect(slices.Chunk(o.Summary, max(1, len(o.Names))))
}

func rows(out *Output) result.Rows {
	table := result.Rows{Columns: []string{
		"function", "optimizer", "seeds", "mean", "sd", "ci_low", "ci_high", "best", "worst", "scaled", "rank", "target", "solved", "ert",
	}}
	for _, e := range out.Summary {
		row := []string{e.Function, e.Optimizer, result.Cell(&e.Seeds)}
		for _, x := range []*float64{e.Mean, e.SD, e.Low, e.High, e.Best, e.Worst, e.Scaled, e.Rank} {
			row = append(row, result.Cell(x))
		}
		time := make([]string, 3)
		if t := e.Time; t != nil {
			time = []string{result.Cell(t.Target), result.Cell(&t.Solved), result.Cell(t.Expected)}
		}
		table.Cells = append(table.Cells, append(row, time...))
	}
	return table
}
