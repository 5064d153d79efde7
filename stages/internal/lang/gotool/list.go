package gotool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// A Package is as "go list" describes it.
type Package struct {
	Dir, ImportPath, Name, ForTest string
	DefaultGODEBUG                 string
	Standard, DepOnly, Incomplete  bool
	Module                         *listedModule
	Error                          *struct{ Err string }

	Imports, TestGoFiles, XTestGoFiles                                                         []string
	GoFiles, CgoFiles, CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SysoFiles, EmbedFiles []string
	CgoCPPFLAGS, CgoCFLAGS, CgoCXXFLAGS, CgoLDFLAGS, CgoPkgConfig                              []string
	SwigFiles, SwigCXXFiles                                                                    []string
}

const listedFields = "Dir,ImportPath,Name,ForTest,DefaultGODEBUG,Standard,DepOnly,Incomplete,Module,Error,Imports,TestGoFiles,XTestGoFiles," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SysoFiles,EmbedFiles," +
	"CgoCPPFLAGS,CgoCFLAGS,CgoCXXFLAGS,CgoLDFLAGS,CgoPkgConfig,SwigFiles,SwigCXXFiles"

// Verbatim lists the files in which every byte counts, which are all but its GoFiles. Those of cgo have code in their comments.
func (p *Package) Verbatim() []string {
	return slices.Concat(p.CgoFiles, p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles, p.EmbedFiles)
}

// PlainPath is the import path without the note that the package is compiled for a test.
func (p *Package) PlainPath() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// GoVersion returns that of its module's go line, or "".
func (p *Package) GoVersion() string {
	if p.Module == nil {
		return ""
	}
	return p.Module.GoVersion
}

// List describes packages and all that they import, given the flags and packages of "go build".
func (g Go) List(args []string) (all []*Package, err error) {
	out, err := g.Run(append([]string{"go", "list", "-e", "-deps", "-json=" + listedFields}, args...)...)
	if err != nil {
		return nil, err
	}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		p := new(Package)
		if err := packages.Decode(p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		all = append(all, p)
	}
	return all, nil
}

// Closure returns the package and all that it imports, from a list by import path.
func (p *Package) Closure(listed map[string]*Package) []*Package {
	all, taken := []*Package{p}, map[*Package]bool{p: true}
	for i := 0; i < len(all); i++ {
		for _, path := range all[i].Imports {
			if imported := listed[path]; imported != nil && !taken[imported] {
				all, taken[imported] = append(all, imported), true
			}
		}
	}
	return all
}

// Inputs are what a build reads.
type Inputs struct {
	Files   []string // of packages, and named by flags
	Foreign Foreign
}

// Sum identifies the inputs by their content.
func (in Inputs) Sum() string { return sum(in.Files) + string(cache.KeyOf(in.Foreign)) }

func sum(files []string) string {
	sums := make([]string, len(files))
	for i, path := range files {
		sums[i], _ = cache.SumFile(path) // one that is missing counts as such
	}
	return string(cache.KeyOf(sums))
}

// Inputs finds and declares what building reads, given the flags and packages of
// "go build". It leaves out the standard library and the module cache, which go
// by their versions, and the sources of packages that the caller's key covers.
// What is wrong with the code is left for the build to say.
func (g Go) Inputs(s Settings, args []string, covered func(importPath, dir string) bool) (Inputs, error) {
	packages, err := g.List(args)
	if err != nil {
		return Inputs{}, g.Job.Context.Err()
	}
	return g.InputsOf(packages, s, args, covered)
}

// InputsOf is Inputs for packages that have been listed.
func (g Go) InputsOf(packages []*Package, s Settings, args []string, covered func(importPath, dir string) bool) (in Inputs, err error) {
	overlay, err := g.Overlay(s)
	if err != nil {
		return in, err
	}
	in.Files = append(g.flagged(append(s.Flags(), args...)), overlay.Stored()...)
	var cgo []*Package
	for _, p := range packages {
		g.noteLibrary(p.Module)
		if !p.Standard && len(p.CgoFiles) > 0 {
			cgo = append(cgo, p)
		}
		if p.Standard || p.Dir == "" || Within(s["GOMODCACHE"], p.Dir) || covered(p.ImportPath, p.Dir) {
			continue
		}
		if p.Name == "main" {
			in.Files = append(in.Files, filepath.Join(p.Dir, "default.pgo"))
		}
		if p.Dir != g.Job.Study.Dir { // where any file may come and go
			g.declare(proc.List, p.Dir)
		}
		for _, name := range slices.Concat(p.GoFiles, p.Verbatim()) {
			in.Files = append(in.Files, filepath.Join(p.Dir, name))
		}
	}
	g.declare(proc.Read, in.Files...)
	in.Foreign, err = g.foreign(cgo, args)
	return in, err
}

// flagged lists the files that flags name.
func (g Go) flagged(flags []string) (files []string) {
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if (name == "pgo" && value != "auto" && value != "off" || name == "modfile") && value != "" {
			files = append(files, deps.Resolve(g.Dir, value))
		}
	}
	return files
}
