package exec

import (
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/exec/proc"
)

// A reading gathers what one unit, or the making of one shared value, reads.
type reading struct {
	began    time.Time
	observer *proc.Observer

	mu   sync.Mutex
	uses []*reading // of the shared values that it asked for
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
