package optimize

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"time"
)

// format is the version of the saved layout.
const format = 1

type savedBenchmark struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	Benchmark
	Functions  []savedFunction  `json:"functions"`
	Optimizers []savedOptimizer `json:"optimizers"`
	Traces     []savedTrace     `json:"traces"`
}

type savedFunction struct {
	Function
	Builtin *origin `json:"builtin,omitempty"`
}

type savedOptimizer struct {
	Name    string `json:"name"`
	Builtin string `json:"builtin,omitempty"`
	Params  Params `json:"params,omitempty"`
}

type savedTrace struct {
	Trace
	Records []savedRecord `json:"records"`
}

type savedRecord struct {
	Iter  int           `json:"iter"`
	Point []float64     `json:"point"`
	Score *float64      `json:"score"` // null is +Inf
	Costs [3]float64    `json:"cu"`    // of the evaluation, the overhead and the trial so far
	Wall  time.Duration `json:"wall_ns"`
}

// Save writes the benchmark's settings and traces as JSON.
func (b *Benchmark) Save(w io.Writer) error {
	file := savedBenchmark{Format: format, Version: version(), Benchmark: *b}
	for _, f := range b.functions {
		file.Functions = append(file.Functions, savedFunction{f, f.origin})
	}
	for _, o := range b.optimizers {
		file.Optimizers = append(file.Optimizers, savedOptimizer{o.Name, o.builtin, o.params})
	}
	for _, t := range b.Traces(Filter{}) {
		records := make([]savedRecord, len(t.Records))
		for i, r := range t.Records {
			records[i] = savedRecord{r.Iter, r.Point, nil, [3]float64{r.EvalCost, r.OverheadCost, r.Cost}, r.Wall}
			if !math.IsInf(r.Score, 1) {
				records[i].Score = &t.Records[i].Score
			}
		}
		file.Traces = append(file.Traces, savedTrace{*t, records})
	}
	return json.NewEncoder(w).Encode(file)
}

// Load reads what Save wrote. The warning is empty unless another version of
// this module wrote it. Your own functions and optimizers come back with their
// traces but without their code: add them again to run more of their trials.
func Load(r io.Reader) (b *Benchmark, warning string, err error) {
	var file savedBenchmark
	if err := json.NewDecoder(r).Decode(&file); err != nil {
		return nil, "", fmt.Errorf("not a saved benchmark: %w", err)
	}
	if file.Format != format {
		return nil, "", fmt.Errorf("not a saved benchmark of format %d: its format is %d", format, file.Format)
	}
	if b, err = file.restore(); err != nil {
		return nil, "", err
	}
	if file.Version != version() {
		warning = fmt.Sprintf("saved by version %s and loaded by %s: new trials may not compare with the saved ones", file.Version, version())
	}
	return b, warning, nil
}

func (file *savedBenchmark) restore() (*Benchmark, error) {
	b := file.Benchmark
	for _, f := range file.Functions {
		if f.Builtin != nil {
			made, err := f.Builtin.function()
			if err != nil {
				return nil, err
			}
			f.Eval, f.origin = made.Eval, made.origin
		}
		b.AddFunctions(f.Function)
	}
	for _, saved := range file.Optimizers {
		var o Optimizer
		if saved.Builtin != "" {
			var err error
			if o, err = Builtin(saved.Builtin, saved.Params); err != nil {
				return nil, err
			}
		}
		o.Name = saved.Name
		b.AddOptimizers(o)
	}
	b.traces = map[ID]*Trace{}
	for _, t := range file.Traces {
		b.traces[ID{t.Function, t.Optimizer, t.Seed}] = t.restore()
	}
	return &b, nil
}

func (t savedTrace) restore() *Trace {
	trace, best := t.Trace, math.Inf(1)
	for _, r := range t.Records {
		score := math.Inf(1)
		if r.Score != nil {
			score = *r.Score
		}
		best = min(best, score)
		trace.Records = append(trace.Records, Record{r.Iter, r.Point, score, best, r.Costs[0], r.Costs[1], r.Costs[2], r.Wall})
	}
	return &trace
}

// version returns the version of this module in the running program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == "github.com/assay/assay" && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
