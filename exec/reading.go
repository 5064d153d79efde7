package exec

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/seen"
	"github.com/assay/assay/exec/written"
)

// A reading gathers what one unit, or the making of one shared value, reads.
type reading struct {
	began    time.Time
	observer *proc.Observer
	builds   bool   // see seen.Trail
	blockDir string // see FollowBlocks

	mu    sync.Mutex
	uses  []*reading // of the shared values that it asked for
	blind string     // why some of its processes were not observed
}

func newReading() *reading { return &reading{began: time.Now(), observer: proc.NewObserver()} }

// during makes r the job's reading while do runs.
func (j *Job) during(r *reading, do func()) {
	j.mu.Lock()
	j.readings = append(j.readings, r)
	j.mu.Unlock()
	defer func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.readings = slices.DeleteFunc(j.readings, func(other *reading) bool { return other == r })
	}()
	do()
}

// reading returns that of the innermost work under way, or nil.
func (j *Job) reading() *reading {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.readings) == 0 {
		return nil
	}
	return j.readings[len(j.readings)-1]
}

func (r *reading) inherit(other *reading) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.uses, other) {
		r.uses = append(r.uses, other)
	}
}

// Observer returns the observer for the untimed processes of the work under
// way. Outside costly work it is nil.
func (j *Job) Observer() *proc.Observer {
	if r := j.reading(); r != nil {
		written.Pass(r.began)
		return r.observer
	}
	return nil
}

// Reads declares files that the work under way depends on, though no observed
// process shows it. Within the making of a Shared value, they count for every
// unit that asks for that value.
func (j *Job) Reads(accesses ...proc.Access) {
	if r := j.reading(); r != nil {
		r.observer.Add(accesses...)
	}
}

// FollowBlocks makes the work under way depend on those of the file= blocks in a folder that it uses.
func (j *Job) FollowBlocks(dir string) { j.reading().blockDir = dir }

// Unobserved says why the work under way starts a process without its Observer.
func (j *Job) Unobserved(why string) {
	if r := j.reading(); r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.blind = why
	}
}

// trails returns what r has read and then all that it inherits, and why that is not whole, or "".
func (r *reading) trails() (trails []seen.Trail, unobserved string) {
	for all := []*reading{r}; len(trails) < len(all); {
		next := all[len(trails)]
		accesses, missed := next.observer.Accesses()
		trails = append(trails, seen.Trail{Began: next.began, Accesses: accesses, Shared: next.builds})
		next.mu.Lock()
		unobserved = cmp.Or(unobserved, next.blind, missed)
		for _, used := range next.uses {
			if !slices.Contains(all, used) {
				all = append(all, used)
			}
		}
		next.mu.Unlock()
	}
	return trails, unobserved
}

// Accesses returns those of the work under way so far, with all that it inherits, and whether none was missed.
func (j *Job) Accesses() (accesses []proc.Access, whole bool) {
	r := j.reading()
	if r == nil {
		return nil, false
	}
	trails, unobserved := r.trails()
	for _, trail := range trails {
		accesses = append(accesses, trail.Accesses...)
	}
	return accesses, unobserved == ""
}

// list returns what a unit has read, with all that it inherits.
func (j *Job) list(unit *reading) *seen.List {
	work := seen.Work{Stage: j.Step.ID, Keyed: j.keyed(), Whole: j.Step.Def.Mode == Whole, Remote: j.run.scratch != ""}
	work.Trails, work.Unobserved = unit.trails()
	work.BlockDir = unit.blockDir
	list, err := j.run.view().Record(work)
	if err != nil { // without its note of products a stage runs once more
		j.Meter.Detail(err.Error())
	}
	if j.accompanied { // a cell beside it is the likely writer, and then it runs again at once
		return list
	}
	for _, name := range list.Edited {
		if _, told := j.run.edited.LoadOrStore(name, true); !told {
			j.Meter.Print("warning: " + name + " changed while it was in use, so the next run does this work again")
		}
	}
	return list
}

// warnUnobserved says which cached results could be stale, since not all that they read is known.
func (r *run) warnUnobserved(results []*Result) {
	var stages []string
	why := ""
	for _, result := range results {
		if result.Cached && result.Unobserved != "" {
			stages, why = append(stages, result.Step.ID), cmp.Or(why, result.Unobserved)
		}
	}
	if stages != nil {
		r.Meter.Print("note: what " + strings.Join(stages, ", ") + " read was not observed (" + why + "), so only a change to what " +
			"the study names or imports is noticed; list any other file in inputs")
	}
}

// keyed returns the files in the keys of the stage and of the declarations that
// it works from, and when each was read.
func (j *Job) keyed() map[string]time.Time {
	files := map[string]time.Time{}
	for _, part := range Within(j.parts, OnDisk) {
		files[part.Name] = j.keyedAt
	}
	for _, step := range j.Step.inputs {
		if input := j.run.results[step]; input != nil && step.Def.Mode == Declared {
			maps.Copy(files, input.Job.keyed())
		}
	}
	return files
}
