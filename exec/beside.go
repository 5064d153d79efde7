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
// this order gives: a cell that used a file which an earlier one was writing runs again,
// and so do two that gave their temporary files one name.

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
	// earlier and later are the attempts that ran at the same time, by their place in the study.
	earlier, later []*attempt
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
			failed.CompareAndSwap(false, attempts[i].err != nil)
			return nil
		})
	}
	_ = group.Wait() // each attempt has its own error
	attempts = slices.DeleteFunc(attempts, func(a *attempt) bool { return a == nil })
	for i, a := range attempts {
		a.earlier, a.later = attempts[:i], attempts[i+1:]
		r.ahead[a.job.Step] = a
		if a.clashed() && a.result != nil { // now, since the run may end before its turn
			for _, key := range a.result.Used {
				r.Cache.Remove(key)
			}
		}
	}
}

// clashed reports that it used a file of a cell beside it, which its list may not show.
func (a *attempt) clashed() bool {
	own := a.job.footprint
	collides := func(other *attempt) bool { return other.job.footprint.Collides(own) }
	feeds := func(other *attempt) bool { return other.job.footprint.Feeds(own) }
	return slices.ContainsFunc(a.earlier, feeds) || slices.ContainsFunc(a.earlier, collides) || slices.ContainsFunc(a.later, collides)
}

// disturbed reports that an attempt may have gone otherwise, had it waited for the cells beside it.
func (r *run) disturbed(a *attempt) bool {
	if a.clashed() {
		return true
	}
	for _, other := range a.earlier {
		earlier := r.results[other.job.Step]
		if earlier.Cached {
			continue
		}
		if a.err != nil && earlier.Unobserved != "" || earlier.Job.footprint.Feeds(a.job.footprint) {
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

// noteFootprint keeps what a cell's work has used, whether or not it has failed.
func (j *Job) noteFootprint(work *reading) {
	if j.Step.independent() {
		accesses, _ := work.observer.Accesses() // those that were seen
		j.footprint = j.run.view().Footprint(accesses, work.began, work.blockDir)
	}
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
