package audit

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// unsealed holds the study inside a report that has no seals against the keys
// under which its stages were run.
func (a *auditor) unsealed(results []*exec.Result) error {
	a.Limits = append(a.Limits, "It has no seals, so an edit of the study's prose, or of an observation that no figure or key rests on, would not show.")
	for _, r := range results {
		if r.Step.Def.Mode == exec.Pure {
			continue
		}
		for _, change := range a.rewritten(r) {
			a.differ("study: it is not the one that stages[%s] was run from: %s", r.Step.ID, change)
		}
		if declared := stages.Declared(r.Step); declared != nil {
			recorded, err := exec.Decode[result.Proposal](r)
			if err != nil {
				return err
			}
			was, _ := json.Marshal(recorded) // it came from JSON
			is, _ := json.Marshal(declared)
			c := comparer{source: "its study gives", ignored: []string{"digest", "commit", "size"}} // these come from files
			a.compare(c, "stages["+r.Step.ID+"].output", was, is)
		}
	}
	return nil
}

// rewritten returns how the parts that the study's text gives a stage's key differ
// from the recorded ones. A digest of code takes in the files that the code uses,
// so it is compared only if those are at hand and as they were.
func (a *auditor) rewritten(r *exec.Result) []exec.Change {
	now, err := r.PartsNow()
	files := func(parts []exec.Part) []exec.Part {
		return slices.DeleteFunc(exec.Within(parts, exec.OnDisk), exec.Code.Has)
	}
	withCode := err == nil && slices.Equal(files(r.Parts), files(now))
	if !withCode && r.Step.Kind != "import" {
		a.Limits = append(a.Limits, fmt.Sprintf("The files that stage %q used are not at hand as they were, so an edit of the study's Go or Python code would not show.", r.Step.ID))
	}
	was := slices.DeleteFunc(exec.Within(r.Parts, exec.Written, exec.OnDisk), func(p exec.Part) bool {
		textual := p.Name == exec.SettingsPart || exec.Blocks.Has(p) || slices.Contains(r.Step.Def.Config, p.Name)
		return !withCode && (!textual || p.Scope != exec.Written)
	})
	is := new(exec.Key)
	for _, part := range now {
		is.Put(part)
	}
	for _, source := range r.Job.Study.Sources { // a key that lacks a file may not have got this far
		is.Add(exec.Written, exec.Blocks.Name(source.File), cache.Sum([]byte(source.Code)))
	}
	// Beyond the config, only recorded parts count, since a later release may know of more.
	return exec.Changes(was, slices.DeleteFunc(is.Parts(), func(p exec.Part) bool {
		recorded := slices.ContainsFunc(was, func(q exec.Part) bool { return q.Name == p.Name && q.Scope == p.Scope })
		return !recorded && (p.Scope != exec.Written || !slices.Contains(r.Step.Def.Config, p.Name))
	}))
}
