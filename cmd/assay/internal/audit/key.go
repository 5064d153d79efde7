package audit

import (
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// key catches an edited sample or trial that happens to move no statistic: the
// key of a stage that tests them holds their hash.
func (a *auditor) key(r *exec.Result, recorded exec.Record) {
	tests := slices.Contains(r.Step.Gives, result.Comparisons) || slices.Contains(r.Step.Gives, result.Ranks)
	if !tests || r.Key == recorded.Key {
		return
	}
	if recorded.Release != "" && (a.Report.Sealed() || !keyedAsToday(r.Step, recorded.Release)) {
		return // the key cannot be made again, or a seal does its job
	}
	source := r.Job.Result(r.Step.Source())
	tested, err := exec.Decode[struct {
		Series []result.Series
		Failed []result.Failure
	}](source)
	// A failure's traceback was given the study's lines after it was hashed.
	if err != nil || len(tested.Failed) > 0 || slices.ContainsFunc(tested.Series, func(s result.Series) bool { return s.Failure != nil }) {
		return
	}
	explains := func(input []byte) bool {
		key := new(exec.Key)
		for _, part := range r.Parts {
			if part.Scope == exec.Earlier {
				key.Add(part.Scope, part.Name, cache.Sum(input))
			} else {
				key.Put(part)
			}
		}
		return key.Sum() == recorded.Key
	}
	at := slices.IndexFunc(a.Report.Stages, func(s report.Stage) bool { return s.ID == source.Step.ID })
	if !slices.ContainsFunc(report.Spellings(source.Step.Def, a.Report.Stages[at].Output), explains) {
		a.differ("stages[%s].key: the stage was computed from other settings or other samples than those in stages[%s].output", r.Step.ID, source.Step.ID)
	}
}
