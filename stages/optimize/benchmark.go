package optimize

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// A Benchmark runs every optimizer on every function with every seed, and
// keeps the traces. Functions and optimizers are known by their names. Its
// fields may be changed between runs; it is not safe for concurrent use.
type Benchmark struct {
	Budget Budget `json:"budget"`
	// Seeds is how many trials each pair gets, at least 1. Trial i has Seed+i.
	Seeds int   `json:"n_seeds"`
	Seed  int64 `json:"seed"`
	Catch Catch `json:"catch"`
	// Timeout and KeepAll are those of each [Trial].
	Timeout time.Duration `json:"timeout_ns"`
	KeepAll bool          `json:"keep_all"`

	functions  []Function
	optimizers []Optimizer
	traces     map[ID]*Trace
	failures   []Failure
}

// Catch says what a failed trial does to a run.
type Catch int

// In every mode the failure is kept for [Benchmark.Failures].
const (
	Raise Catch = iota // the run stops and returns the failure
	Warn               // the failure goes to log/slog, and the run goes on
	Skip               // the run goes on
)

// An ID names a trial.
type ID struct {
	Function, Optimizer string
	Seed                int64
}

// A Failure is a trial that gave no trace.
type Failure struct {
	ID
	Err error
}

func (f Failure) Error() string {
	return fmt.Sprintf("%s on %s, seed %d: %v", f.Optimizer, f.Function, f.Seed, f.Err)
}

// Unwrap returns the cause.
func (f Failure) Unwrap() error { return f.Err }

// AddFunctions adds functions. One whose name is taken is ignored, unless it
// supplies the code of one that was loaded without.
func (b *Benchmark) AddFunctions(functions ...Function) {
	for _, f := range functions {
		if i := slices.IndexFunc(b.functions, func(g Function) bool { return g.Name == f.Name }); i < 0 {
			b.functions = append(b.functions, f)
		} else if b.functions[i].Eval == nil {
			b.functions[i] = f
		}
	}
}

// AddOptimizers adds optimizers, as [Benchmark.AddFunctions] adds functions.
func (b *Benchmark) AddOptimizers(optimizers ...Optimizer) {
	for _, o := range optimizers {
		switch i := slices.IndexFunc(b.optimizers, func(p Optimizer) bool { return p.Name == o.Name }); {
		case i < 0:
			b.optimizers = append(b.optimizers, o)
		case b.optimizers[i].Minimize == nil:
			b.optimizers[i] = o
		}
	}
}

// RemoveFunctions removes the named functions and their traces. A name that is
// not there is ignored.
func (b *Benchmark) RemoveFunctions(names ...string) {
	b.functions = slices.DeleteFunc(b.functions, func(f Function) bool { return slices.Contains(names, f.Name) })
	b.forget(func(id ID) bool { return slices.Contains(names, id.Function) })
}

// RemoveOptimizers removes the named optimizers and their traces. A name that
// is not there is ignored.
func (b *Benchmark) RemoveOptimizers(names ...string) {
	b.optimizers = slices.DeleteFunc(b.optimizers, func(o Optimizer) bool { return slices.Contains(names, o.Name) })
	b.forget(func(id ID) bool { return slices.Contains(names, id.Optimizer) })
}

// RemoveBuiltin removes a built-in optimizer under all its parameters.
func (b *Benchmark) RemoveBuiltin(name string) {
	for _, o := range slices.Clone(b.optimizers) {
		if o.builtin != "" && o.builtin == name {
			b.RemoveOptimizers(o.Name)
		}
	}
}

func (b *Benchmark) forget(gone func(ID) bool) {
	maps.DeleteFunc(b.traces, func(id ID, _ *Trace) bool { return gone(id) })
	b.failures = slices.DeleteFunc(b.failures, func(f Failure) bool { return gone(f.ID) })
}

// Functions returns the functions, in the order in which they were added.
func (b *Benchmark) Functions() []Function { return slices.Clone(b.functions) }

// Optimizers returns the optimizers, in the order in which they were added.
func (b *Benchmark) Optimizers() []Optimizer { return slices.Clone(b.optimizers) }

// Failures returns the failed trials of the last run, in the order of Traces.
// The next run tries them again.
func (b *Benchmark) Failures() []Failure { return slices.Clone(b.failures) }

// A Filter picks traces. A field that is empty picks all.
type Filter struct {
	Function, Optimizer string
	Seeds               []int64
}

// Traces returns the traces that the filter picks, by function, then optimizer,
// then seed. Those made under another budget or other seeds are left out.
func (b *Benchmark) Traces(f Filter) []*Trace {
	var traces []*Trace
	for _, t := range b.trials() {
		picked := (f.Function == "" || f.Function == t.Function.Name) && (f.Optimizer == "" || f.Optimizer == t.Optimizer.Name)
		if trace := b.trace(t); trace != nil && picked && (len(f.Seeds) == 0 || slices.Contains(f.Seeds, t.Seed)) {
			traces = append(traces, trace)
		}
	}
	return traces
}

func (b *Benchmark) trials() []Trial {
	var trials []Trial
	for _, f := range b.functions {
		for _, o := range b.optimizers {
			for i := range int64(max(1, b.Seeds)) {
				trials = append(trials, Trial{Function: f, Optimizer: o, Seed: b.Seed + i, Budget: b.Budget, Timeout: b.Timeout, KeepAll: b.KeepAll})
			}
		}
	}
	return trials
}

func (t Trial) id() ID { return ID{t.Function.Name, t.Optimizer.Name, t.Seed} }

// trace returns the trace that answers a trial, or nil.
func (b *Benchmark) trace(t Trial) *Trace {
	trace := b.traces[t.id()]
	if trace == nil || trace.Budget != t.Budget || t.KeepAll && len(trace.Records) < trace.Evaluations {
		return nil
	}
	return trace
}

// Options say how to run a benchmark.
type Options struct {
	// Jobs is how many trials run at once. Zero means one, and a negative
	// number as many as there are CPUs.
	Jobs int
	// Progress, if set, is called after each trial, in the order of Traces and
	// from the goroutine that called Run.
	Progress func(Progress)
}

// Progress tells of one trial of a run.
type Progress struct {
	ID
	Index, Total int  // Index counts from 1
	Skipped      bool // its trace was there already
	Wall         time.Duration
	Err          error
}
