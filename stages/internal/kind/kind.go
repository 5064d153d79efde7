// Package kind turns the typed functions of one sort of stage into what the
// executor runs and the report shows.
package kind

import (
	"encoding/json"
	"reflect"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// A Spec describes a stage kind with settings S and output O.
type Spec[S, O any] struct {
	exec.Kind // without Plan and Output, and what package record knows of its past

	// Check reads the settings (exec.Settings), connects the inputs (Need,
	// Want) and records faults. It touches no file.
	Check func(d *exec.Draft) *S
	// Key, which may be nil, adds files, code and tools to the key. The JSON
	// form of S is in it already, so tag a field `json:"-"` to keep it out, or give
	// S a method Key() cache.Key, which then stands for it.
	Key func(job *exec.Job, s *S, key *exec.Key) error
	// Run is the costly half.
	Run func(job *exec.Job, s *S) (*O, error)
	// Relabel, which may be nil, brings a recorded output up to date with words of
	// the study that are in no key, and reports whether any had changed. It is pure.
	Relabel func(job *exec.Job, out *O) (bool, error)
	// Present is the pure half. It may Read the stage's inputs, but no file and
	// no cache: the report's JSON must be enough to draw it again.
	Present func(job *exec.Job, s *S, out *O) ([]exhibit.Exhibit, error)
	// Rows, which may be nil, gives the output as a table. It is pure too.
	Rows func(out *O) result.Rows
	// Stream takes the place of Rows for an output that may have too many to hold in memory.
	Stream func(out *O) sheet.Stream
	// Text, if set, names the columns of Rows that are text whatever they look like.
	Text func(out *O) []string
}

// New returns the kind that the spec describes.
func New[S, O any](spec Spec[S, O]) *exec.Kind {
	k := spec.Kind
	k.Output = reflect.TypeFor[O]()
	k.Version, k.Superseded = record.Version(k.Name, exec.Release), record.Superseded(k.Name)
	k.Open = func(e cache.Entry) ([]byte, string) { return record.OpenEntry(k.Name, k.Mode == exec.Whole, e) }
	k.Plan = func(d *exec.Draft) exec.Task { return &task[S, O]{&spec, spec.Check(d)} }
	if spec.Rows != nil || spec.Stream != nil {
		k.Gives = append(k.Gives, result.Table)
	}
	return &k
}

type task[S, O any] struct {
	spec     *Spec[S, O]
	settings *S
}

// keyed is settings that make their own key, from a struct of package record.
type keyed interface{ Key() cache.Key }

func (t *task[S, O]) settingsKey() cache.Key {
	if settings, ok := reflect.TypeAssert[keyed](t.reflected()); ok {
		return settings.Key()
	}
	return cache.KeyOf(t.settings)
}

func (t *task[S, O]) Key(job *exec.Job, key *exec.Key) error {
	key.Add(exec.Written, exec.SettingsPart, string(t.settingsKey()))
	if t.spec.Key == nil {
		return nil
	}
	return t.spec.Key(job, t.settings, key)
}

func (t *task[S, O]) Run(job *exec.Job) ([]byte, error) {
	out, err := t.spec.Run(job, t.settings)
	if err != nil {
		return nil, err
	}
	if t.spec.Mode == exec.Units { // it was put together from JSON, so decoding would change nothing
		exec.Keep(job, out)
	}
	return json.Marshal(out)
}

func (t *task[S, O]) Relabel(job *exec.Job, recorded []byte) ([]byte, error) {
	if t.spec.Relabel == nil {
		return recorded, nil
	}
	out := new(O)
	if err := json.Unmarshal(recorded, out); err != nil {
		return nil, err
	}
	if changed, err := t.spec.Relabel(job, out); !changed || err != nil {
		return recorded, err
	}
	return json.Marshal(out)
}

// Settings lets a later stage read them without knowing O.
func (t *task[S, O]) Settings() *S { return t.settings }

// A decider is the settings of a stage that ranks by metrics.
type decider interface{ Decides() []string }

func (t *task[S, O]) Decides() []string {
	if d, ok := reflect.TypeAssert[decider](reflect.ValueOf(t.settings)); ok && t.settings != nil {
		return d.Decides()
	}
	return nil
}

// Objectives lists the metrics, as written, by which the stages after a step rank.
func Objectives(step *exec.Step) (names []string) {
	for _, reader := range step.Readers() {
		if d, ok := reader.Task.(decider); ok {
			names = append(names, d.Decides()...)
		}
		names = append(names, Objectives(reader)...)
	}
	return names
}

func (t *task[S, O]) present(r *exec.Result) ([]exhibit.Exhibit, error) {
	out, err := exec.Decode[O](r)
	if err != nil {
		return nil, err
	}
	return t.spec.Present(r.Job, t.settings, out)
}

func (t *task[S, O]) remarks(r *exec.Result) (result.Remarks, error) {
	if _, has := reflect.TypeAssert[remarked](reflect.ValueOf(new(O))); !has || r.Output == nil {
		return result.Remarks{}, nil
	}
	out, err := exec.Decode[O](r)
	if err != nil {
		return result.Remarks{}, err
	}
	remarks, _ := reflect.TypeAssert[remarked](reflect.ValueOf(out))
	return remarks.Remarked(), nil
}

// remarked is an output that embeds result.Remarks.
type remarked interface{ Remarked() result.Remarks }

type shown interface {
	remarks(*exec.Result) (result.Remarks, error)
	present(*exec.Result) ([]exhibit.Exhibit, error)
}

// Present returns the exhibits of a finished stage.
func Present(r *exec.Result) ([]exhibit.Exhibit, error) { return r.Step.Task.(shown).present(r) }

// Remarks returns those of a stage's output.
func Remarks(r *exec.Result) (result.Remarks, error) { return r.Step.Task.(shown).remarks(r) }

// Settings returns a step's settings if they are an S that could be read, and
// otherwise nil. The step may be nil.
func Settings[S any](step *exec.Step) *S {
	if step == nil || step.Broken {
		return nil
	}
	if t, ok := step.Task.(interface{ Settings() *S }); ok {
		return t.Settings()
	}
	return nil
}
