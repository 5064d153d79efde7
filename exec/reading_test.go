package exec

import (
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
)

// A blindTask does work that cannot be observed.
type blindTask struct{}

func (blindTask) Key(*Job, *Key) error { return nil }

func (blindTask) Run(j *Job) ([]byte, error) {
	j.Unobserved("this system cannot")
	return []byte("{}"), nil
}

func TestEachCachedRunSaysWhatWasNotObserved(t *testing.T) {
	t.Setenv("ASSAY_CACHE", "")
	dir := t.TempDir()
	study, _ := doc.Parse(dir+"/s.md", []byte("```toml stage=blind\n```\n"), nil)
	plan, faults := NewPlan(study, []*Kind{{Name: "blind", Mode: Whole, Plan: func(*Draft) Task { return blindTask{} }}})
	c, err := cache.Open(dir)
	if err != nil || len(faults) > 0 {
		t.Fatal(err, faults)
	}
	for i := range 3 {
		var log strings.Builder
		if _, err := Run(t.Context(), plan, Options{Cache: c, Meter: progress.New(&log, progress.Normal)}); err != nil {
			t.Fatal(err)
		}
		said := strings.Contains(log.String(), "not observed (this system cannot)") && strings.Contains(log.String(), "inputs")
		if cached := i > 0; said != cached {
			t.Errorf("run %d printed:\n%s", i+1, log.String())
		}
	}
}
