package checkout

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
)

// Ignored returns a test of whether git ignores the file at an absolute path, in the
// repository around the study. Without a repository, it ignores none.
// Where git refuses to tell, as in a repository of another user, all count as ignored.
func Ignored(job *exec.Job) func(path string) bool {
	r := repository{ctx: job.Context, dir: job.Origin()}
	at, err := r.locate("HEAD")
	if err != nil {
		refused := strings.Contains(err.Error(), "safe.directory") // the one word of that message in every language
		return func(string) bool { return refused }
	}
	status, err := r.git("-C", at.top, "status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all")
	if err != nil {
		return func(string) bool { return true }
	}
	var ignored []string
	for entry := range strings.SplitSeq(status, "\x00") {
		if name, ok := strings.CutPrefix(entry, "!! "); ok {
			// A link's target is as private as the link.
			ignored = append(ignored, deps.WithoutLinks(filepath.Join(at.top, name)))
		}
	}
	return func(path string) bool {
		path = deps.WithoutLinks(path)
		return slices.ContainsFunc(ignored, func(place string) bool {
			return path == place || strings.HasPrefix(path, place+string(filepath.Separator))
		})
	}
}
