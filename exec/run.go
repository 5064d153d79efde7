package exec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/exec/seen"
)

// Options say how to run a plan.
type Options struct {
	Cache   *cache.Cache
	Meter   *progress.Meter // nil is silent
	Force   bool            // do all work again
	Redo    []string        // do the work of these stages again
	Jobs    int             // how many parallel pieces or cells run at once; 0 is one piece, and a cell for each processor
	Backend Backend         // nil is this machine
	Env     []string        // see Job.Env
	Origin  string          // see Job.Origin; "" unless the study is a copy
	// Dry runs no costly work and writes nothing. A stage that the cache cannot
	// serve is left pending, as are those that read it.
	Dry bool
	// After, if set, is further costly work. It is called once all stages are
	// done, with the cache locked and all that they built still in place.
	After func(results []*Result) error
	// Unrecorded leaves the history of the study's stages as it is, for a run of
	// only a part of the study.
	Unrecorded bool
	// Starting, if set, is called before each unit of costly work on this
	// machine, which waits for it. It may end the run through its context.
	Starting func(stage string, unit cache.Key)

	session *Session // see OpenSession
}

// A Lack is a unit of costly work that the cache does not hold.
type Lack struct {
	Label string
	Key   cache.Key
}

// A Result is what one stage gave.
type Result struct {
	Step   *Step
	Key    cache.Key
	Parts  []Part
	Tools  []string
	Output []byte      // JSON; nil if the stage is pending
	Stamp  cache.Stamp // of its newest costly work; zero for a pure stage
	Cached bool        // no work was done, or in a dry run would be
	Why    []string    // unless Cached, the reasons, as far as they are known
	Used   []cache.Key // the entries that it read or made
	Beside []cache.Key // further entries that those need
	// Reads lists the project's files that its work was seen to read, beyond Parts.
	Reads []Part
	// Unobserved says why that list is not whole, so that the key alone vouches
	// for some of the result, or is "".
	Unobserved string
	// Lacks lists, in a dry run, the units to be done. More may follow from
	// their results. It is empty for a stage that waits for another.
	Lacks []Lack
	// Release is set in a replay, if another release made the output.
	Release string

	// Job reads the stage's inputs, for presenting it.
	Job *Job

	sum string
}

func (r *Result) set(output []byte) { r.Output, r.sum = output, cache.Sum(output) }

// Rewrite changes the output for those who show it, once the run has ended.
func (r *Result) Rewrite(change func(output []byte) []byte) {
	if output := change(r.Output); !bytes.Equal(output, r.Output) {
		r.Output = output
		r.Job.decoded.Clear()
	}
}

type run struct {
	Options
	ctx     context.Context
	plan    *Plan
	results map[*Step]*Result
	lock    func() error
	scratch string   // "" is the cache's own
	shared  sync.Map // see Shared
	fresh   sync.Map // keys made in this run, which Force does not make twice

	outside removals // see Job.Outside

	masker   func() *mask.Masker
	view     func() *seen.View
	rejected sync.Map // keys whose results have proved useless
	edited   sync.Map // files that changed under the work

	ahead map[*Step]*attempt // made before their turn
	turns sync.Mutex         // held by a cell for what those beside it must not do at once
}

func newRun(ctx context.Context, plan *Plan, opts Options) *run {
	if opts.Meter == nil {
		opts.Meter = progress.New(io.Discard, progress.Quiet)
	}
	r := &run{Options: opts, ctx: ctx, plan: plan, results: map[*Step]*Result{}}
	r.masker = sync.OnceValue(func() *mask.Masker { return Masker(plan.Study, opts.Env...) })
	r.view = sync.OnceValue(func() *seen.View {
		view := seen.NewView(plan.Study, opts.Cache)
		if opts.session != nil {
			opts.session.outside.hide(view)
		}
		return view
	})
	return r
}

func (r *run) job(step *Step) *Job {
	return &Job{
		Context: r.ctx, Study: r.plan.Study, Step: step, Cache: r.Cache, Meter: r.Meter,
		run: r, ledger: new(ledger), force: r.Force || slices.Contains(r.Redo, step.ID),
	}
}

// Run runs the plan's stages in order, but for Independent ones. With an error it also returns the
// results of the stages before the one that failed.
func Run(ctx context.Context, plan *Plan, opts Options) ([]*Result, error) {
	r := newRun(ctx, plan, opts)
	defer r.Meter.Clear()
	defer r.outside.do()
	unlock := func() {}
	defer func() { unlock() }()
	r.lock = sync.OnceValue(func() error {
		release, err := r.takeLock()
		if err != nil {
			return err
		}
		unlock = release
		return r.view().Begin()
	})

	r.ahead = map[*Step]*attempt{}
	var results []*Result
	for i, step := range plan.Steps {
		done := r.next(plan.Steps[i:])
		if done.err != nil {
			return results, located(step, done.err)
		}
		r.results[step] = done.result
		results = append(results, done.result)
		switch {
		case r.Dry:
		case done.result.Cached:
			r.Meter.Print(step.ID + ": cached")
		default:
			r.Meter.Print(fmt.Sprintf("%s: done in %.1f s", step.ID, done.took.Seconds()))
		}
	}
	if !r.Dry {
		r.warnUnobserved(results)
	}
	if !r.Dry && !r.Unrecorded {
		if err := r.view().SaveDigests(); err != nil {
			r.Meter.Detail(err.Error())
		}
	}
	if r.After == nil {
		return results, nil
	}
	if err := r.lock(); err != nil {
		return results, err
	}
	return results, r.After(results)
}

// located gives an error the line of its stage, unless it has a line already.
func located(step *Step, err error) error {
	_, one := errors.AsType[doc.Fault](err)
	_, many := errors.AsType[doc.Faults](err)
	if one || many || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %w", step.Fault("", "%s", step.ID).Error(), err)
}

func (r *run) stage(j *Job) (*Result, error) {
	result := &Result{Step: j.Step, Job: j}
	if pending := r.lastPending(slices.Collect(maps.Values(j.Step.inputs))); pending != nil {
		result.Why = []string{"it waits for " + pending.ID}
		return result, nil
	}
	key, err := j.key()
	if unknown, ok := errors.AsType[Unknown](err); ok {
		result.Why = []string{unknown.Why}
		return result, nil
	}
	if pending := r.lastPending(r.plan.Steps); err != nil && pending != nil { // which may write a file that is missing
		result.Why = []string{fmt.Sprintf("it waits for %s, and would fail as things stand: %v", pending.ID, err)}
		return result, nil
	} else if err != nil {
		return nil, err
	}
	result.Key, result.Parts, result.Tools = publicKey(key.Parts()), key.Parts(), key.tools

	output, err := j.output(j.entryKey(key))
	if err != nil && !errors.Is(err, ErrPending) {
		return nil, err
	}
	if err == nil {
		result.set(output)
	}
	result.Stamp, result.Cached = j.stamp, err == nil && j.worked == 0
	if tool := cmp.Or(j.stamp.Tool, key.guess); tool != "" {
		result.Tools = append(result.Tools, tool)
	}
	slices.Sort(j.used)
	result.Used, result.Lacks = slices.Compact(j.used), j.lacks
	j.describeReads(result)
	r.remember(j, result)
	return result, nil
}

// lastPending returns the latest of some stages that a dry run has left pending, or nil.
func (r *run) lastPending(among []*Step) *Step {
	for _, step := range slices.Backward(r.plan.Steps) {
		if done := r.results[step]; done != nil && done.Output == nil && slices.Contains(among, step) {
			return step
		}
	}
	return nil
}

func (j *Job) output(key cache.Key) ([]byte, error) {
	run := func() ([]byte, error) { return j.Step.Task.Run(j) }
	switch j.Step.Def.Mode {
	case Whole:
		return j.entry("running", key, run)
	case Pure:
		return j.pure(key, run)
	default:
		return run()
	}
}

// pure caches cheap work. It needs no lock and no cache that can be written.
// Each release computes it anew, so that an audit by that release agrees.
func (j *Job) pure(key cache.Key, run func() ([]byte, error)) ([]byte, error) {
	key = cache.KeyOf([]string{Release, string(key)})
	if data, ok := j.lookUp(key); ok {
		return data, nil
	}
	data, err := run()
	if err != nil {
		return nil, err
	}
	j.use(key, cache.Stamp{}, 1)
	if !j.run.Dry {
		if err := j.Cache.Put(key, cache.Entry{Data: data}); err != nil {
			j.Meter.Detail(err.Error())
		}
	}
	return data, nil
}
