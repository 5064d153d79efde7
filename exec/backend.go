package exec

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/progress"
)

// A Backend does units of work on other machines that share the cache folder
// and the study's folder.
type Backend interface {
	// Where describes those machines, for keys.
	Where(config doc.Config) string
	// Run sees to it that Serve is called for every parcel, and calls done,
	// from one goroutine, as each is stored. An error of done ends it.
	Run(job *Job, parcels []Parcel, done func(i int) error) error
}

// A Parcel is a unit of work that can be sent.
type Parcel struct {
	Label string          `json:"label"`
	Key   cache.Key       `json:"key"`
	In    json.RawMessage `json:"in"`
	// Alone says that it measures, so nothing else may run on its machine.
	Alone bool `json:"alone"`
	// Replaces is when the entry was made that lay under Key as it was sent, if any.
	Replaces time.Time `json:"-"`
}

// A ParcelError is the failure of one parcel, and not of the back end.
type ParcelError struct {
	Index int
	Err   error
}

func (e *ParcelError) Error() string { return e.Err.Error() }

func (e *ParcelError) Unwrap() error { return e.Err }

// Distant reports that the job's units are done on other machines, so that each costs a wait.
func (j *Job) Distant() bool { return j.ships() }

// ships reports that the job's batches go to a back end.
func (j *Job) ships() bool { return j.run.Backend != nil && j.Step.Def.Remote != nil }

func ship[In, Out any](j *Job, b Batch[In, Out], missing []int, outs []Out) (err error) {
	parcels := make([]Parcel, len(missing))
	for n, i := range missing {
		if parcels[n], err = pack(j, b.Pieces[i], !b.Parallel); err != nil {
			return err
		}
	}
	return j.run.Backend.Run(j, parcels, func(n int) error {
		e, err := parcels[n].result(j.Cache)
		if err != nil {
			return err
		}
		if err := j.receive(parcels[n].Key, e); err != nil {
			return err
		}
		return json.Unmarshal(e.Data, &outs[missing[n]])
	})
}

func pack[In any](j *Job, p Piece[In], alone bool) (Parcel, error) {
	in, err := json.Marshal(p.In)
	old, _ := j.Cache.Get(j.UnitKey(p.Key))
	return Parcel{p.Label, j.UnitKey(p.Key), in, alone, old.Stamp.Time}, err
}

// result returns the entry of a parcel that is said to be done.
func (p Parcel) result(c *cache.Cache) (cache.Entry, error) {
	e, ok := c.Get(p.Key)
	if !ok || e.Stamp.Time.Equal(p.Replaces) {
		return e, fmt.Errorf("%s was done, but is not in the cache; the cache folder must be shared", p.Label)
	}
	return e, nil
}

// receive counts another machine's result as the job's own work.
func (j *Job) receive(key cache.Key, e cache.Entry) error {
	if err := j.adopt(key, e); err != nil {
		return err
	}
	j.made(key, e.Stamp)
	return nil
}

// Serve does parcels of one stage on this machine, stores each in the cache
// and then calls done. It takes no lock: the run that sent them holds it.
func Serve(ctx context.Context, plan *Plan, stageID string, c *cache.Cache, meter *progress.Meter, parcels []Parcel, done func(i int) error) error {
	step := plan.Step(stageID)
	if step == nil || step.Def.Remote == nil {
		return fmt.Errorf("stage %q has no work that can be sent", stageID)
	}
	scratch, err := proc.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r := newRun(ctx, plan, Options{Cache: c, Meter: meter, Force: true})
	r.scratch, r.lock = scratch, func() error { return nil }
	r.view().Skip(scratch)
	defer r.outside.do()
	job := r.job(step)
	for i, p := range parcels {
		if _, err := job.entry(p.Label, p.Key, func() ([]byte, error) { return step.Def.Remote(job, p.In) }); err != nil {
			return err
		}
		if err := done(i); err != nil {
			return err
		}
	}
	return nil
}
