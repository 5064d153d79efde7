// Package gochange finds what a change to Go code can have done to a package's benchmarks.
// Every answer errs on one side: what is not shown to be the same has changed.
//
// It looks in three steps, each dearer than the one before. Compare holds the inputs of two test
// binaries against each other. Where only declarations differ, Change.Reaches follows the names
// in the source from each benchmark. Where that leads to a changed function, a Probe shows
// whether the function really runs.
package gochange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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
	packages map[string]*listed // by import path, as "go list -test" spells it
	files    map[string]*file   // those parsed so far, by path
	literals map[string][]string

	reads func(...proc.Access) // declares them to the cache
	cache string               // its folder
}

func newSide(reads func(...proc.Access), cache string) *Side {
	return &Side{packages: map[string]*listed{}, files: map[string]*file{}, literals: map[string][]string{}, reads: reads, cache: cache}
}

// A listed is a package as "go list" describes it.
type listed struct {
	Dir, ImportPath, Name, DefaultGODEBUG string
	Standard, Incomplete                  bool
	Module                                struct{ GoVersion string }
	Deps                                  []string

	GoFiles, CgoFiles, CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SwigFiles, SwigCXXFiles, SysoFiles, EmbedFiles []string
}

const listedFields = "Dir,ImportPath,Name,DefaultGODEBUG,Standard,Incomplete,Module,Deps," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,SysoFiles,EmbedFiles"

// verbatim lists the files in which every byte counts. Those of cgo have code in their comments.
func (p *listed) verbatim() []string {
	return slices.Concat(p.CgoFiles, p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles)
}

// plainPath is the import path without the note that the package is compiled for a test.
func (p *listed) plainPath() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// Load lists, for each job, all that the tests of some packages are built from.
// A side need not have them all. Call it only within costly work.
func Load(importPaths []string, jobs ...*exec.Job) (sides []*Side, err error) {
	for _, job := range jobs {
		s := newSide(job.Reads, job.Cache.Dir)
		if s.tool, s.settings, s.flags, err = gocode.TestCommand(job); err != nil {
			return nil, err
		}
		sides = append(sides, s)
	}
	var group errgroup.Group
	for _, s := range sides {
		group.Go(func() error { return s.list(importPaths) })
	}
	return sides, group.Wait()
}

func (s *Side) list(importPaths []string) error {
	// A package that this side lacks is not to be sought on the network.
	out, err := s.tool.With("GOPROXY=off").Run(slices.Concat([]string{"go", "list", "-e", "-deps", "-test", "-json=" + listedFields}, s.flags, importPaths)...)
	if err != nil {
		return err
	}
	return s.decode(out)
}

func (s *Side) decode(out []byte) error {
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		p := new(listed)
		if err := packages.Decode(p); err != nil {
			return fmt.Errorf("go list: %w", err)
		}
		s.packages[p.ImportPath] = p
	}
	return nil
}

// A binary is what one package's tests are built from, beside the standard library.
type binary struct {
	*Side
	main      *listed
	local     []*listed // in the order of their import paths
	libraries []string  // folders in the module cache, which go by their versions
}

// binary returns nil if the side has no such tests, or cannot build them.
func (s *Side) binary(importPath string) *binary {
	b := &binary{Side: s, main: s.packages[importPath+".test"]}
	if b.main == nil || b.main.Incomplete {
		return nil
	}
	for _, path := range slices.Sorted(slices.Values(b.main.Deps)) {
		switch p := s.packages[path]; {
		case p == nil:
			return nil
		case p.Standard:
		case within(s.settings["GOMODCACHE"], p.Dir):
			b.libraries = append(b.libraries, p.Dir)
		default:
			b.local = append(b.local, p)
		}
	}
	return b
}

// hasFlag reports whether GOFLAGS has one of some flags, other than to turn it off.
func (s *Side) hasFlag(names ...string) bool {
	return slices.ContainsFunc(s.settings.Flags(), func(flag string) bool {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return slices.Contains(names, name) && value != "off" && value != "auto"
	})
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}
