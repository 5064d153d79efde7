package checkout

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
)

// Ignored returns a test of whether git ignores the file at an absolute path, in the
// repository around the study. Without a repository, it ignores none.
func Ignored(job *exec.Job) func(path string) bool {
	r := repository{ctx: job.Context, dir: job.Origin()}
	top, _, err := r.place()
	if err != nil {
		return func(string) bool { return false }
	}
	status, _ := r.git("-C", top, "status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all")
	var ignored []string
	for entry := range strings.SplitSeq(status, "\x00") {
		if name, ok := strings.CutPrefix(entry, "!! "); ok {
			// A link's target is as private as the link.
			ignored = append(ignored, resolved(filepath.Join(top, name)))
		}
	}
	return func(path string) bool {
		path = resolved(path)
		return slices.ContainsFunc(ignored, func(place string) bool {
			return path == place || strings.HasPrefix(path, place+string(filepath.Separator))
		})
	}
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
