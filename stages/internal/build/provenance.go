package build

import (
	"reflect"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/lang/languages"
)

// workTree returns the state of the repository before the run's first build.
func (s *Site) workTree() cache.Build {
	b, _ := exec.Shared(s.Job, "state of the work tree", func() (b cache.Build, _ error) {
		b.Commit, b.Dirty = checkout.State(s.Job, s.Job.Files())
		return b, nil
	})
	return b
}

// describe has the stamp of the work say how each candidate was built.
func (set *Set) describe(workTree cache.Build) {
	builds := map[string]cache.Build{}
	for _, site := range set.sites {
		for _, c := range site.Proposal.Candidates {
			v, b := c.Variant, workTree
			if v.Ref != "" {
				b = cache.Build{Ref: v.Ref, Commit: v.Commit}
			}
			b.Env, b.Flags = v.Environ(), v.BuildFlags
			b.Programs = site.programs(c)
			for _, tools := range languages.Toolchains {
				tools.Describe(site.Job, c, &b)
			}
			if !reflect.ValueOf(b).IsZero() {
				builds[c.Name] = b
			}
		}
	}
	set.Tree.Job.Built(builds)
}
