package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/record"
)

// A seal is a checksum of what nothing else in a report follows from: its study,
// what a costly stage observed and, once the rules have changed, what a pure one decided. It is no signature.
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

func (s StageHead) seal(kind *exec.Kind, output []byte) string {
	s.Seal = ""
	if kind.Mode == exec.Pure {
		s.Key = "" // a report that is drawn again may keep the one that it had
	}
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
		if i < 0 || kinds[i].Mode == exec.Pure && !r.restsOnSeal(s) {
			continue
		}
		holds := func(output []byte) bool { return s.Seal == s.seal(kinds[i], output) }
		if holds(s.Output) || slices.ContainsFunc(Spellings(kinds[i], s.Output), holds) {
			continue
		}
		broken = append(broken, fmt.Sprintf("stages[%s].seal: what the stage recorded was edited after the report was written", s.ID))
	}
	return broken
}

// restsOnSeal reports that only its seal vouches for a pure stage's output. What this
// release made is computed again, and the first releases did not seal such stages.
func (r *Report) restsOnSeal(s Stage) bool {
	return s.Assay != "" || r.Provenance.Assay != Version && record.SealsEveryStage(r.Provenance.Assay)
}
