package upkeep

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// needs is what some studies need of a cache.
type needs struct {
	entries  map[cache.Key]bool
	away     map[cache.Key]bool // what stages that are gone last used; they may be on another branch
	obsolete map[string]bool    // the paths of notes on stages that are gone
}

func (n needs) has(f file) bool {
	switch f.class {
	case measurements, results:
		return n.entries[f.key()]
	case notes:
		return !n.obsolete[f.path]
	default:
		return false
	}
}

func (n needs) add(keys []cache.Key) {
	for _, key := range keys {
		n.entries[key] = true
	}
}

// needs finds what each study but one used in its last run, and what it would
// use now. The latter covers a run that was interrupted and a study that was
// renamed. None of a study's code runs.
func (t *Target) needs(ctx context.Context, except string) needs {
	n := needs{entries: map[cache.Key]bool{}, away: map[cache.Key]bool{}, obsolete: map[string]bool{}}
	excepted, _ := os.Stat(except)
	counts := func(study string) bool {
		info, _ := os.Stat(study)
		return exists(study) && !os.SameFile(info, excepted)
	}
	plans := map[string]*exec.Plan{} // nil for a study with faults
	open := func(study string) *exec.Plan {
		if _, ok := plans[study]; !ok {
			plans[study] = t.survey(ctx, study, n)
		}
		return plans[study]
	}
	for path, last := range cache.Notes[exec.LastRun](t.cache, exec.HistoryTopic) {
		study := filepath.FromSlash(last.Study)
		if !filepath.IsAbs(study) {
			study = filepath.Join(t.cache.Dir, study)
		}
		gone := !counts(study) || open(study) != nil && open(study).Step(last.Stage) == nil
		n.obsolete[path] = gone
		for _, key := range last.Entries {
			n.entries[key], n.away[key] = n.entries[key] || !gone, n.away[key] || gone
		}
		for _, note := range last.Notes(t.cache) { // one stage that remains keeps its study's
			obsolete, met := n.obsolete[note]
			n.obsolete[note] = n.obsolete[path] && (obsolete || !met)
		}
	}
	beside, _ := os.ReadDir(t.folder)
	for _, entry := range beside {
		study, extension := filepath.Join(t.folder, entry.Name()), strings.ToLower(filepath.Ext(entry.Name()))
		if (extension == ".md" || extension == ".markdown") && counts(study) {
			open(study)
		}
	}
	return n
}

// survey adds what a run of a study would read from the cache.
func (t *Target) survey(ctx context.Context, study string, n needs) *exec.Plan {
	plan, err := pipeline.Open(study, nil)
	if err != nil {
		return nil
	}
	results, _ := exec.Run(ctx, plan, exec.Options{Cache: t.cache, Dry: true}) // the notes cover the stages after an error
	for _, r := range results {
		n.add(r.Used)
		n.add(r.Beside)
	}
	return plan
}
