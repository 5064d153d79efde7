// Package gochange finds what a change to Go code can have done to a package's benchmarks.
// Every answer errs on one side: what is not shown to be the same has changed.
//
// It looks in three steps, each dearer than the one before. Compare holds the inputs of two test
// binaries against each other. Where only declarations differ, Change.Reaches follows the names
// in the source from each benchmark. Where that leads to a changed function, a Probe shows
// whether the function really runs.
package gochange

import (
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A Side is one version of the code, as the go command sees it.
type Side struct {
	tool     gotool.Go
	settings gotool.Settings
	flags    []string
	packages map[string]*gotool.Package // by import path, as "go list -test" spells it
	files    map[string]*file           // those parsed so far, by path
	literals map[string][]string

	reads func(...proc.Access) // declares them to the cache
	cache string               // its folder
}

func newSide(reads func(...proc.Access), cache string) *Side {
	return &Side{packages: map[string]*gotool.Package{}, files: map[string]*file{}, literals: map[string][]string{}, reads: reads, cache: cache}
}

// Load returns a job's side, for the tests that have been listed there. Call it only within costly work.
func Load(job *exec.Job, tests []*gocode.Tests) (s *Side, err error) {
	s = newSide(job.Reads, job.Cache.Dir)
	for _, t := range tests {
		s.add(t.Packages())
	}
	s.tool, s.settings, s.flags, err = gocode.TestCommand(job)
	return s, err
}

func (s *Side) add(packages []*gotool.Package) {
	for _, p := range packages {
		s.packages[p.ImportPath] = p
	}
}

// A binary is what one package's tests are built from, beside the standard library.
type binary struct {
	*Side
	main      *gotool.Package
	local     []*gotool.Package // in the order of their import paths
	libraries []string          // folders in the module cache, which go by their versions
}

// binary returns nil if the side has no such tests, or cannot build them.
func (s *Side) binary(importPath string) *binary {
	b := &binary{Side: s, main: s.packages[importPath+".test"]}
	if b.main == nil || b.main.Incomplete {
		return nil
	}
	all := b.main.Closure(s.packages)
	slices.SortFunc(all, func(p, q *gotool.Package) int { return strings.Compare(p.ImportPath, q.ImportPath) })
	for _, p := range all {
		switch {
		case p == b.main || p.Standard:
		case gotool.Within(s.settings["GOMODCACHE"], p.Dir):
			b.libraries = append(b.libraries, p.Dir)
		default:
			b.local = append(b.local, p)
		}
	}
	return b
}

// tested returns the import path of the package whose tests they are.
func (b *binary) tested() string { return strings.TrimSuffix(b.main.ImportPath, ".test") }

// hasFlag reports whether GOFLAGS has one of some flags, other than to turn it off.
func (s *Side) hasFlag(names ...string) bool {
	return slices.ContainsFunc(s.settings.Flags(), func(flag string) bool {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return slices.Contains(names, name) && value != "off" && value != "auto"
	})
}
