package harness

import (
	"reflect"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/lang/gotool"
	"github.com/assay/assay/stages/result"
)

// workTree returns the state of the repository before the run's first build.
func (k *Kit) workTree() cache.Build {
	b, _ := exec.Shared(k.job, "state of the work tree", func() (b cache.Build, _ error) {
		b.Commit, b.Dirty = checkout.State(k.job, k.job.Files())
		return b, nil
	})
	return b
}

// describe has the stamp of the work say how each candidate was built.
func (k *Kit) describe(workTree cache.Build) {
	builds := map[string]cache.Build{}
	for _, kit := range k.kits {
		for _, c := range kit.proposal.Candidates {
			v, b := c.Variant, workTree
			if v.Ref != "" {
				b = cache.Build{Ref: v.Ref, Commit: v.Commit}
			}
			if b.Env, b.Flags = v.Environ(), v.BuildFlags; kit.buildsGo(c) {
				b.Settings, b.Libraries = gotool.Used(kit.job)
			}
			if !reflect.ValueOf(b).IsZero() {
				builds[c.Name] = b
			}
		}
	}
	k.job.Built(builds)
}

func (k *Kit) buildsGo(c result.Candidate) bool {
	line := c.Lines()
	if line == "" || c.Code.Lang == result.Go {
		return c.Code.Lang != result.Python
	}
	return len(deps.GoCalls(k.job, line)) > 0 || c.Build != nil && len(deps.GoCalls(k.job, c.Build.Text)) > 0
}
