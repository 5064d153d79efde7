package exec

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/cache"
)

// Uses names the toolchain that the job's costly work has found itself to use.
func (j *Job) Uses(tool string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.tool = tool
}

// Built says how the job's costly work has built each candidate.
func (j *Job) Built(builds map[string]cache.Build) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.builds = builds
}

// Files names the files in the keys of the stage and of the declarations that it works from.
func (j *Job) Files() []string { return slices.Collect(maps.Keys(j.keyed())) }

func (j *Job) newStamp() cache.Stamp {
	j.mu.Lock()
	defer j.mu.Unlock()
	return cache.Stamp{Time: time.Now().UTC(), Commit: commit(j.Study.Dir), Machine: Machine(), Tool: j.tool, Builds: j.builds}
}

// commit returns the commit checked out around dir, or "". It reads git's
// files, since a study needs no git.
func commit(dir string) string {
	read := func(elem ...string) string {
		data, _ := os.ReadFile(filepath.Join(elem...))
		return strings.TrimSpace(string(data))
	}
	from := func(base, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(base, path)
	}
	git := filepath.Join(dir, ".git")
	if link, ok := strings.CutPrefix(read(git), "gitdir: "); ok {
		git = from(dir, link)
	}
	head := read(git, "HEAD")
	if parent := filepath.Dir(dir); head == "" && parent != dir {
		return commit(parent)
	}
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic {
		return head
	}
	common := from(git, read(git, "commondir"))
	if id := read(common, ref); id != "" {
		return id
	}
	for line := range strings.SplitSeq(read(common, "packed-refs"), "\n") {
		if id, name, _ := strings.Cut(line, " "); name == ref {
			return id
		}
	}
	return ""
}
