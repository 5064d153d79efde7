package exec

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
)

// Masker returns what masks the secrets of a study, as run in this process with further variables.
func Masker(study *doc.Study, env ...string) *mask.Masker {
	return mask.New(study.Text+"\n"+strings.Join(study.Overrides, "\n"), slices.Concat(os.Environ(), env))
}

// Mask returns a text without secrets. Every result is masked as it is stored, so this
// is only for an error, and for text that is about to be cut into pieces.
func (j *Job) Mask(text string) string { return j.run.masker().Text(text) }

// publicKey returns a stage's key as a report may have it: without the variables that hold a
// secret, since a reader who knows all the other parts could try guesses against it.
func publicKey(parts []Part) cache.Key {
	return cache.KeyOf(slices.DeleteFunc(Within(parts), func(p Part) bool {
		name := p.Name[strings.LastIndexAny(p.Name, " $")+1:]
		return p.Scope == Local && mask.Holds(name, os.Getenv(name))
	}))
}

// masked returns an entry without secrets. Keys are made from the real values, before this.
func (j *Job) masked(e cache.Entry) cache.Entry {
	m := j.run.masker()
	e.Data = m.Work(e.Data)
	if data, err := json.Marshal(e.Stamp.Builds); err == nil {
		e.Stamp.Builds = nil
		_ = json.Unmarshal(m.JSON(data), &e.Stamp.Builds) // only strings have changed
	}
	return e
}
