package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
)

// A seal is a checksum of what nothing else in a report follows from: its study,
// and what a costly stage observed. It is no signature.
func seal[T any](head T, body []byte) string {
	text, _ := json.Marshal(head) // it is plain data
	// A byte that is no UTF-8 is written as this escape, and read as the character.
	text = bytes.ReplaceAll(text, []byte(`\ufffd`), []byte("\ufffd"))
	return cache.Sum(append(text, cache.Sum(body)...))[:32]
}

func (s Study) seal(release string) string {
	s.Seal = ""
	return seal(s, []byte(release))
}

func (s StageHead) seal(output []byte) string {
	s.Seal = ""
	return seal(s, output)
}

// Sealed reports whether the report has any seal. One by Assay 0.1 has none.
func (r *Report) Sealed() bool {
	return r.Study.Seal != "" || slices.ContainsFunc(r.Stages, func(s Stage) bool { return s.Seal != "" })
}

// BrokenSeals names each part of a sealed report that is not as it was written.
func (r *Report) BrokenSeals() (broken []string) {
	if !r.Sealed() {
		return nil
	}
	if r.Study.Seal != r.Study.seal(r.Provenance.Assay) {
		broken = append(broken, "study.seal: the study's text, name or overrides, or Assay's version, were edited after the report was written")
	}
	kinds := stages.Kinds()
	for _, s := range r.Stages {
		i := slices.IndexFunc(kinds, func(k *exec.Kind) bool { return k.Name == s.Kind })
		if i < 0 || kinds[i].Mode == exec.Pure || s.Seal == s.seal(s.Output) || s.Seal == s.seal(Respell(kinds[i], s.Output)) {
			continue
		}
		broken = append(broken, fmt.Sprintf("stages[%s].seal: what the stage recorded was edited after the report was written", s.ID))
	}
	return broken
}

// Respell returns a stage's output as Assay writes it, since a JSON tool may have
// spelt the same values otherwise. It is nil if that is no output of the kind.
func Respell(kind *exec.Kind, output []byte) []byte {
	value := reflect.New(kind.Output).Interface()
	if json.Unmarshal(output, value) != nil {
		return nil
	}
	respelt, _ := json.Marshal(value) // it came from JSON
	return respelt
}
