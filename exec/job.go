package exec

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/exec/seen"
)

// A Job is one stage within one run.
type Job struct {
	Context context.Context
	Study   *doc.Study
	Step    *Step
	Cache   *cache.Cache // nil in a replay
	Meter   *progress.Meter
	// Recorded is, in a replay, the parts of the key that the report holds.
	Recorded []Part

	run   *run
	force bool
	// accompanied says that other cells run at the same time.
	accompanied bool
	footprint   *seen.Footprint // of its work, if it is a cell

	variant string   // see Variant
	env     []string // see With
	*ledger
}

// A ledger is what a job has found and done, in all its variants.
type ledger struct {
	decoded sync.Map // the stage's output, by type
	parts   []Part
	keyedAt time.Time // when the files in parts were read
	checked sync.Map  // see check

	announced sync.Once // see announceCorrection

	mu     sync.Mutex
	used   []cache.Key
	lacks  []Lack
	stamp  cache.Stamp            // of the newest entry used
	tool   string                 // see Uses
	builds map[string]cache.Build // see Built
	worked int                    // entries made
	// refused says why an entry was found and not served: see Kind.Open.
	refused string

	readings []*reading               // of the work under way, innermost last
	lists    map[cache.Key]*seen.List // of the entries used
	beside   []cache.Key              // the displaced results among them
	outdated []checked                // for each miss, the list that came nearest
}

// Replaying reports that the run draws on a report, not on the cache. A key
// then has no Local parts, and finding it must need no tool of this machine.
func (j *Job) Replaying() bool { return j.Cache == nil }

// Where describes the machine on which the job's batches run, for the key of
// a measurement.
func (j *Job) Where() string {
	if j.ships() {
		return j.run.Backend.Where(j.Step.Config)
	}
	return Machine()
}

// Dry reports that the run may start no process.
func (j *Job) Dry() bool { return j.run.Dry }

// Forced reports that the stage is to do all its work again.
func (j *Job) Forced() bool { return j.force }

// Env returns the variables, as KEY=VALUE, that the run adds for the study's code.
func (j *Job) Env() []string { return slices.Concat(j.run.Env, j.env) }

// For returns a job of the same run and study under another stage's settings.
func (j *Job) For(step *Step) *Job { return j.run.job(step) }

// Fault returns an error at the line of one of the stage's keys.
func (j *Job) Fault(path, message string) error { return j.Step.Fault(path, "%s", message) }

// Result returns the result of an earlier stage.
func (j *Job) Result(step *Step) *Result { return j.run.results[step] }

// Read decodes the output of the stage that gives a product to this one. It
// returns nil if none does. The value is shared and must not be changed.
func Read[T any](j *Job, product string) (*T, error) {
	step := j.Step.Input(product)
	if step == nil {
		return nil, nil
	}
	return Decode[T](j.Result(step))
}

// Decode returns a result's output as a T, decoding it once for all readers.
// The value is shared and must not be changed.
func Decode[T any](r *Result) (*T, error) {
	if v, ok := r.Job.decoded.Load(reflect.TypeFor[T]()); ok {
		return v.(*T), nil
	}
	v := new(T)
	if err := json.Unmarshal(r.Output, v); err != nil {
		return nil, fmt.Errorf("the output of stage %q: %w", r.Step.ID, err)
	}
	r.Job.decoded.Store(reflect.TypeFor[T](), v)
	return v, nil
}

// Keep spares the readers of a large output from decoding it in the run that
// makes it. v must equal what Decode would give.
func Keep[T any](j *Job, v *T) { j.decoded.Store(reflect.TypeFor[T](), v) }

// Shared returns the value that all stages of the run know by a name, such as
// a built program. The first caller makes it, and every caller's unit inherits
// what was read to make it.
func Shared[T any](j *Job, name string, create func() (T, error)) (T, error) {
	return share(j, name, true, create)
}

// SharedCalls is Shared for what is no build: the files that it writes are each caller's own.
func SharedCalls[T any](j *Job, name string, create func() (T, error)) (T, error) {
	return share(j, name, false, create)
}

func share[T any](j *Job, name string, builds bool, create func() (T, error)) (T, error) {
	stored, _ := j.sharing().LoadOrStore([3]string{j.run.plan.Study.Dir, j.variant, name}, new(shared[T]))
	s := stored.(*shared[T])
	s.once.Do(func() {
		s.reading = newReading()
		s.reading.builds = builds
		j.during(s.reading, func() { s.value, s.err = create() })
	})
	j.reading().inherit(s.reading)
	return s.value, s.err
}

type shared[T any] struct {
	once    sync.Once
	reading *reading
	value   T
	err     error
}

// Scratch makes an empty folder that is removed when the run ends. Call it
// only within costly work.
func (j *Job) Scratch() (string, error) {
	parent := j.run.scratch
	if parent == "" {
		var err error
		if parent, err = j.Cache.Folder(cache.Scratch); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(parent, "")
}
