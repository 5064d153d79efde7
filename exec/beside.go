package exec

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// This file runs cells side by side. Only stages that say they are Independent take
// part, and any other costly stage begins once all before it have ended, so no cell
// runs beside a timing. Results are taken in the study's order, and are those that
// this order gives: a cell that used a file which an earlier one was writing runs again.

// An Independent is a Task that may be able to run beside others.
type Independent interface {
	// Independent reports that it measures nothing, and expects nothing of earlier stages but its inputs.
	Independent(*Step) bool
}

func (s *Step) independent() bool {
	task, ok := s.Task.(Independent)
	return ok && task.Independent(s)
}

// An attempt is one go at a stage.
type attempt struct {
	job    *Job
	result *Result // nil with an error
	err    error
	took   time.Duration
	beside []*Step // the earlier stages that ran at the same time
}

func (r *run) attempt(j *Job) *attempt {
	began := time.Now()
	result, err := r.stage(j)
	return &attempt{job: j, result: result, err: err, took: time.Since(began)}
}

// width is how many cells may run at once. Only Linux shows which files they share,
// and whoever is told of each start follows one piece of work at a time.
func (r *run) width() int {
	if r.Dry || r.Starting != nil || runtime.GOOS != "linux" {
		return 1
	}
	return cmp.Or(r.Jobs, runtime.GOMAXPROCS(0))
}

// next does the first of some steps, unless that has been done ahead of its turn.
func (r *run) next(steps []*Step) *attempt {
	step := steps[0]
	if r.ahead[step] == nil && step.independent() && r.width() > 1 {
		r.together(r.company(steps))
	}
	j := r.job(step)
	if a := r.ahead[step]; a != nil {
		if !r.disturbed(a) {
			return a
		}
		r.Meter.Detail(step.ID + " runs again, since a cell beside it wrote a file that it may need")
		if a.result != nil && !a.result.Cached {
			j.force = true
			for _, key := range a.result.Used {
				r.fresh.Delete(key)
			}
		}
	}
	r.Meter.Stage(step.ID)
	return r.attempt(j)
}

// company returns the independent steps from the first on whose inputs are at hand. It
// computes the pure stages between them, as far as it can, since the later ones may read those.
func (r *run) company(steps []*Step) (cells []*Step) {
	for _, step := range steps {
		ready := !slices.ContainsFunc(slices.Collect(maps.Values(step.inputs)), func(input *Step) bool { return r.results[input] == nil })
		switch pure := step.Def.Mode == Pure; {
		case r.ahead[step] != nil, pure && !ready:
		case pure:
			a := r.attempt(r.job(step))
			if r.ahead[step] = a; a.err != nil {
				return cells
			}
			r.results[step] = a.result
		case ready && step.independent():
			cells = append(cells, step)
		default:
			return cells
		}
	}
	return cells
}

// together runs some cells at once. After a failure it starts no further one.
func (r *run) together(cells []*Step) {
	attempts := make([]*attempt, len(cells))
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(r.width())
	for i, step := range cells {
		group.Go(func() error {
			if i > 0 && failed.Load() {
				return nil
			}
			j := r.job(step)
			j.accompanied = true
			attempts[i] = r.attempt(j)
			attempts[i].beside = cells[:i]
			failed.CompareAndSwap(false, attempts[i].err != nil)
			return nil
		})
	}
	_ = group.Wait() // each attempt has its own error
	for i, a := range attempts {
		if a != nil {
			r.ahead[cells[i]] = a
		}
	}
}

// disturbed reports that an attempt may have gone otherwise, had it waited for the cells beside it.
func (r *run) disturbed(a *attempt) bool {
	for _, step := range a.beside {
		earlier := r.results[step]
		if earlier.Cached {
			continue
		}
		if a.err != nil && earlier.Unobserved != "" {
			return true
		}
		for _, list := range earlier.Job.lists {
			for _, name := range r.view().Made(list) {
				if a.err != nil || a.job.consulted(name) {
					return true
				}
			}
		}
	}
	return false
}

// consulted reports whether the job's work read or sought a file.
func (j *Job) consulted(name string) bool {
	for _, list := range j.lists {
		if list.Consults(name) {
			return true
		}
	}
	return false
}

// working names the job's costly work on the meter, which shows one stage at a time.
func (j *Job) working(label string) {
	if j.accompanied {
		j.run.turns.Lock()
		defer j.run.turns.Unlock()
		j.Meter.Stage(j.Step.ID)
	}
	j.Meter.Working(label)
}
