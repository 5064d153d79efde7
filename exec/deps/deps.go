// Package deps finds what a command line needs, without starting a process:
// how to start it, and the files and programs that its result depends on. Its
// readers of Go and Python imports also serve the functions of a study.
//
// Where it cannot tell, it takes a file in: one too many costs a run, one too
// few gives a stale result.
//
// Reading a line only imitates the shell and the compilers, and package seen, which
// observes what processes really read, is the better check. This one stays because
// it is the only check where nothing can be observed: on other systems, where the
// kernel refuses, and before the first run. It learns no more syntax. What it
// misses is for seen to catch, or for the study to name in inputs.
//
// The package is Assay's own; its API may change in any release.
package deps

import (
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// Options say how a line is used.
type Options struct {
	// Inputs are globs, relative to the study, of further files. Each must
	// match something.
	Inputs []string
	// Build marks a line that makes a program. Its "-o X" is no input, and
	// unless it names its sources it depends on those of the study's folder.
	Build bool
	// Built lists the build lines that run before this one. What they write is
	// left out, so the caller must put what they need into the same key.
	Built []string
	// Program is a cell that the line runs, if it has a Name.
	Program Program
}

// Find adds what a line depends on to a key. The line may be empty, for Inputs alone.
//
// Files go by their path from the study, with slashes. All the study's file=
// blocks count, since any program can find them through its environment. What
// belongs to this machine goes by base name: executables, files named by an
// absolute path, and the variables that the line reads ("$CC"). A replay has none.
func Find(job *exec.Job, line string, opts Options, key *exec.Key) error {
	q := query{line, opts}
	s, err := q.search(job)
	if err != nil {
		return err
	}
	stateOf(job).asked(q)
	noted := q.noted(job)
	for _, pattern := range s.unmatched {
		if !noted.matches(pattern) {
			return noMatch(pattern)
		}
	}
	for path, c := range noted.undo(s) {
		switch {
		case c.Compiled && q.builds():
			s.addLocal(path, c.Digest) // it may be a product, which a clone lacks
		case s.named[path] && lacks(job.Recorded, path):
			// A word names it, but it did not exist for the recorded run: it is a product.
		default:
			key.Add(exec.OnDisk, path, c.Digest)
		}
	}
	for _, source := range job.Study.Sources {
		if source.File != "" {
			key.Add(exec.Written, exec.Blocks.Name(source.File), cache.Sum([]byte(source.Code)))
		}
	}
	if !job.Replaying() {
		key.Merge(&s.local)
	}
	return nil
}

// Programs lists what a line and its shell scripts start, as they name it.
func Programs(job *exec.Job, line string) []string {
	s := query{line: line}.newSearch(job)
	s.script(line)
	return slices.DeleteFunc(s.programs, isBuiltin)
}

// Installed lists the paths of the machine's programs that a line and its scripts start, given the variables that it gets.
func Installed(job *exec.Job, line string, env []string) []string {
	s := query{line: line}.newSearch(job)
	for _, pair := range env {
		if list, ok := strings.CutPrefix(pair, "PATH="); ok {
			s.vars["PATH"] = list
		}
	}
	s.script(line)
	return s.installed
}

func lacks(recorded []exec.Part, path string) bool {
	return recorded != nil && !slices.ContainsFunc(recorded, func(p exec.Part) bool {
		return p.Scope == exec.OnDisk && p.Name == path
	})
}
