// Package deps finds what a command line needs, without starting a process:
// how to start it, and the files and programs that its result depends on. Its
// readers of Go and Python imports also serve the functions of a study.
//
// Where it cannot tell, it takes a file in: one too many costs a run, one too
// few gives a stale result.
//
// The package is Assay's own; its API may change in any release.
package deps

import (
	"cmp"
	"maps"
	"slices"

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
}

// A File is a name with the SHA-256 of what it stands for.
type File struct {
	Path   string
	Digest string
}

// Found is what a line depends on. Each list is sorted.
type Found struct {
	// Files have paths with slashes, relative to the study.
	Files []File
	// Blocks are all the study's file= blocks, since any program can find them
	// through its environment.
	Blocks []File
	// Programs are what belongs to this machine, by base name: executables,
	// files named by an absolute path, and the variables that the line reads
	// ("$CC"). A replay has none.
	Programs []File

	// unrecorded holds, in a replay, the files that a word names but that did
	// not exist for the recorded run, which shows them to be its products.
	unrecorded map[string]bool
}

// Find returns what a line depends on. The line may be empty, for Inputs alone.
func Find(job *exec.Job, line string, opts Options) (*Found, error) {
	q := query{line, opts}
	s, err := q.search(job)
	if err != nil {
		return nil, err
	}
	stateOf(job).asked(q)
	written := q.written(job)
	for _, pattern := range s.unmatched {
		if !written.matches(pattern) {
			return nil, noMatch(pattern)
		}
	}
	found := &Found{unrecorded: map[string]bool{}}
	for path, c := range written.undo(s) {
		if c.Compiled && q.builds() {
			s.programs[File{path, c.Digest}] = true // it may be a product, which a clone lacks
			continue
		}
		found.Files = append(found.Files, File{path, c.Digest})
		found.unrecorded[path] = s.named[path] && lacks(job.Recorded, path)
	}
	for _, source := range job.Study.Sources {
		if source.File != "" {
			found.Blocks = append(found.Blocks, File{source.File, cache.Sum([]byte(source.Code))})
		}
	}
	if !job.Replaying() {
		found.Programs = slices.SortedFunc(maps.Keys(s.programs), compareFiles)
	}
	slices.SortFunc(found.Files, compareFiles)
	slices.SortFunc(found.Blocks, compareFiles)
	return found, nil
}

func lacks(recorded []exec.Part, path string) bool {
	return recorded != nil && !slices.ContainsFunc(recorded, func(p exec.Part) bool {
		return p.Scope == exec.OnDisk && p.Name == path
	})
}

func compareFiles(a, b File) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Digest, b.Digest))
}

// AddTo adds one part to a key for each thing found.
func (f *Found) AddTo(key *exec.Key) {
	for _, file := range f.Files {
		if !f.unrecorded[file.Path] {
			key.Add(exec.OnDisk, file.Path, file.Digest)
		}
	}
	for _, block := range f.Blocks {
		key.Add(exec.Written, "the block file="+block.Path, block.Digest)
	}
	for _, program := range f.Programs {
		key.Add(exec.Local, "this machine's "+program.Path, program.Digest)
	}
}
