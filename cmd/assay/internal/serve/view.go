package serve

import (
	"path/filepath"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// A view is the study as it stands, with what the cache holds for it.
type view struct {
	plan    *exec.Plan
	results []*exec.Result
}

// blocks identifies all of the study but its prose.
func (v *view) blocks() cache.Key {
	study := v.plan.Study
	var texts []string
	if span := study.ConfigSpan; span != nil {
		texts = append(texts, study.Text[span.Start:span.End])
	}
	for _, s := range study.Sources {
		texts = append(texts, study.Text[s.Start:s.End])
	}
	for _, s := range study.Stages {
		texts = append(texts, study.Text[s.Start:s.End])
	}
	return cache.KeyOf(texts)
}

// lacks lists the costly work that a run would begin with.
func (v *view) lacks() (units []cache.Key) {
	for _, r := range v.results {
		for _, l := range r.Lacks {
			units = append(units, l.Key)
		}
	}
	return units
}

func (v *view) cached() bool {
	return !slices.ContainsFunc(v.results, func(r *exec.Result) bool { return !r.Cached })
}

// loses reports whether a stage waits for a result that an earlier view showed.
func (v *view) loses(earlier *view) bool {
	return slices.ContainsFunc(v.results, func(now *exec.Result) bool {
		return now.Output == nil && slices.ContainsFunc(earlier.results, func(was *exec.Result) bool {
			return was.Output != nil && was.Step.ID == now.Step.ID
		})
	})
}

// files lists the absolute paths of what the stages depend on. A part may name
// no file, and then gives a path at which nothing happens.
func (v *view) files() (paths []string) {
	for _, r := range v.results {
		for _, part := range exec.Within(r.Parts, exec.OnDisk) {
			paths = append(paths, deps.Resolve(v.plan.Study.Dir, filepath.FromSlash(part.Name)))
		}
		paths = append(paths, r.Watched()...)
	}
	return paths
}
