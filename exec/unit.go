package exec

import (
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/exec/cache"
)

// ErrPending is what costly work returns in a dry run, in place of being done.
var ErrPending = errors.New("not in the cache")

// Unit returns the cached result of a piece of costly work, or does the work
// and stores it. An error is never stored. The key must cover all that the
// result depends on but for what the job's Observer sees; the kind's name and
// version are added to it.
func Unit[Out any](j *Job, label string, key cache.Key, do func() (Out, error)) (Out, error) {
	var out Out
	data, err := j.entry(label, j.UnitKey(key), func() ([]byte, error) { return encode(do()) })
	if err != nil {
		return out, err
	}
	return out, json.Unmarshal(data, &out)
}

// Stored returns the result of a unit if the cache has it, and never does the work.
func Stored[Out any](j *Job, key cache.Key) (out Out, ok bool) {
	data, ok := j.lookUp(j.UnitKey(key))
	return out, ok && json.Unmarshal(data, &out) == nil
}

// Made reports that this run has done the unit with a key.
func (j *Job) Made(key cache.Key) bool {
	_, made := j.run.fresh.Load(j.UnitKey(key))
	return made
}

func encode[T any](v T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

// UnitKey returns the key under which a unit is kept. See cache.Cache.Path.
func (j *Job) UnitKey(key cache.Key) cache.Key {
	return cache.KeyOf([]string{j.Step.Def.Name, fmt.Sprint(j.Step.Def.Version), string(key)})
}

func (j *Job) entry(label string, key cache.Key, do func() ([]byte, error)) ([]byte, error) {
	data, ok := j.lookUp(key)
	if !ok {
		j.lack(label, key)
		if err := j.begin(); err != nil {
			return nil, err
		}
		j.checked.Clear()
		data, ok = j.lookUp(key) // the run that we waited for may have done it
	}
	if ok {
		j.Meter.Done(true)
		return data, nil
	}
	if j.run.Starting != nil {
		j.run.Starting(j.Step.ID, key)
	}
	if err := j.Context.Err(); err != nil {
		return nil, err
	}
	j.working(label)
	if err := j.claimFiles(""); err != nil {
		return nil, err
	}
	var err error
	reading := newReading()
	j.during(reading, func() { data, err = do() })
	j.noteFootprint(reading)
	if err == nil {
		err = j.Context.Err() // what was interrupted may look like a result
	}
	if err != nil {
		_ = j.run.view().Settle(j.Step.ID, reading.began) // without the note, finished work is done again
		return nil, err
	}
	e := j.masked(cache.Entry{Stamp: j.newStamp(), Data: data, Release: Release})
	if err := j.store(key, e, j.list(reading)); err != nil {
		return nil, err
	}
	j.made(key, e.Stamp)
	return e.Data, nil
}

// begin is the one gate before costly work.
func (j *Job) begin() error {
	if j.run.Dry {
		return ErrPending
	}
	if err := j.Context.Err(); err != nil {
		return err
	}
	j.announced.Do(j.announceCorrection)
	return j.run.lock()
}

func (j *Job) lookUp(key cache.Key) ([]byte, bool) {
	_, fresh := j.run.fresh.Load(key)
	if _, rejected := j.run.rejected.Load(key); (j.force || rejected) && !fresh {
		return nil, false
	}
	e, ok := j.find(key, fresh)
	if ok && e.Release != Release && j.Step.Def.Mode != Pure {
		e = j.masked(e) // that release may not have
	}
	if ok {
		j.use(key, e.Stamp, 0)
	}
	return e.Data, ok
}

func (j *Job) lack(label string, key cache.Key) {
	if j.run.Dry {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.lacks = append(j.lacks, Lack{label, key})
	}
}

func (j *Job) made(key cache.Key, s cache.Stamp) {
	j.run.fresh.Store(key, true)
	j.use(key, s, 1)
	j.Meter.Done(false)
}

func (j *Job) use(key cache.Key, s cache.Stamp, worked int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.used = append(j.used, key)
	j.worked += worked
	if s.Time.After(j.stamp.Time) {
		j.stamp = s
	}
}

// A Piece is one unit of a Batch.
type Piece[In any] struct {
	Label string
	Key   cache.Key // as for Unit
	In    In        // all that the work needs beyond the study; it may travel as JSON
}

// A Batch is a set of units that do not depend on each other.
type Batch[In, Out any] struct {
	Pieces []Piece[In]
	// Do does one piece. If the kind's Remote is Remotely(Do), a back end may
	// call it on another machine, where the job has no inputs to Read.
	Do func(j *Job, in In) (Out, error)
	// Parallel lets --jobs pieces run at once on this machine.
	Parallel bool
	// Valid, if set, can reject a cached result, such as one whose side file
	// is damaged.
	Valid func(i int, out Out) bool
}

// Remotely adapts a Batch's Do for Kind.Remote.
func Remotely[In, Out any](do func(*Job, In) (Out, error)) func(*Job, []byte) ([]byte, error) {
	return func(j *Job, data []byte) ([]byte, error) {
		var in In
		if err := json.Unmarshal(data, &in); err != nil {
			return nil, err
		}
		return encode(do(j, in))
	}
}

// Map does the pieces that the cache lacks, storing each as it ends, and returns
// the results of all in order. The caller tells the meter how many to expect.
func Map[In, Out any](j *Job, b Batch[In, Out]) ([]Out, error) {
	outs := make([]Out, len(b.Pieces))
	var missing []int
	for i, p := range b.Pieces {
		if b.cached(j, i, &outs[i]) {
			j.Meter.Done(true)
			continue
		}
		missing = append(missing, i)
		j.lack(p.Label, j.UnitKey(p.Key))
	}
	if len(missing) == 0 {
		return outs, nil
	}
	if err := j.begin(); err != nil {
		return nil, err
	}
	if err := doPieces(j, b, missing, outs); err != nil {
		return nil, err
	}
	return outs, nil
}

// cached reads a piece's result from the cache, if a valid one is there.
func (b Batch[In, Out]) cached(j *Job, i int, out *Out) bool {
	key := j.UnitKey(b.Pieces[i].Key)
	data, ok := j.lookUp(key)
	if ok && json.Unmarshal(data, out) == nil && (b.Valid == nil || b.Valid(i, *out)) {
		return true
	}
	if ok && !j.run.Dry {
		j.run.rejected.Store(key, true)
		j.run.fresh.Delete(key)
	}
	*out = *new(Out)
	return false
}

func doPieces[In, Out any](j *Job, b Batch[In, Out], missing []int, outs []Out) error {
	if j.ships() {
		return ship(j, b, missing, outs)
	}
	group, failed := errgroup.WithContext(j.Context)
	group.SetLimit(1)
	if b.Parallel {
		group.SetLimit(max(1, j.run.Jobs))
	}
	for _, i := range missing {
		group.Go(func() (err error) {
			if err := failed.Err(); err != nil {
				return err
			}
			p := b.Pieces[i]
			own := j
			if b.Parallel {
				own = j.branch()
				defer j.join(own)
			}
			outs[i], err = Unit(own, p.Label, p.Key, func() (Out, error) { return b.Do(own, p.In) })
			return err
		})
	}
	return group.Wait()
}

// branch returns a job for a piece that runs beside others, so that each has
// its own reads.
func (j *Job) branch() *Job {
	own := j.run.job(j.Step)
	own.parts, own.keyedAt = j.parts, j.keyedAt
	own.announced.Do(func() {}) // j has
	return own
}

// join takes over what a branch used.
func (j *Job) join(own *Job) {
	for _, key := range own.used {
		j.use(key, own.stamp, own.worked)
	}
	for id, list := range own.lists {
		j.rests(id, list, own.beside...)
	}
}
