package audit

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// key catches an edited sample that happens to move no statistic: the key of a
// stage that tests timings holds their hash.
func (a *auditor) key(r *exec.Result, recorded cache.Key) {
	if r.Key == recorded || !slices.Contains(r.Step.Gives, result.Comparisons) {
		return
	}
	source := r.Job.Result(r.Step.Source())
	timings, err := exec.Decode[result.Timings](source)
	// A failure's traceback was given the study's lines after it was hashed.
	if err != nil || slices.ContainsFunc(timings.Series, func(s result.Series) bool { return s.Failure != nil }) {
		return
	}
	// A JSON tool may have spelt the same values otherwise.
	value := reflect.New(source.Step.Def.Output).Interface()
	if err := json.Unmarshal(source.Output, value); err != nil {
		return
	}
	key := new(exec.Key)
	for _, part := range r.Parts {
		if part.Scope == exec.Earlier {
			key.Add(part.Scope, part.Name, string(cache.KeyOf(value)))
		} else {
			key.Put(part)
		}
	}
	if key.Sum() != recorded {
		a.differ("stages[%s].key: the stage was computed from other settings or other samples than those in stages[%s].output", r.Step.ID, source.Step.ID)
	}
}
