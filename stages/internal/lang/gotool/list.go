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

// A listed is a package as "go list" describes it.
type listed struct {
	Dir, ImportPath, Name string
	Standard              bool
	Module                *listedModule

	GoFiles, CgoFiles, CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SysoFiles, EmbedFiles []string
	CgoCPPFLAGS, CgoCFLAGS, CgoCXXFLAGS, CgoLDFLAGS, CgoPkgConfig                              []string
}

const listedFields = "Dir,ImportPath,Name,Standard,Module,GoFiles,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SysoFiles,EmbedFiles," +
	"CgoCPPFLAGS,CgoCFLAGS,CgoCXXFLAGS,CgoLDFLAGS,CgoPkgConfig"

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
func (g Go) Inputs(s Settings, args []string, covered func(importPath, dir string) bool) (in Inputs, err error) {
	out, err := g.Run(append([]string{"go", "list", "-e", "-deps", "-json=" + listedFields}, args...)...)
	if err != nil {
		return in, g.Job.Context.Err()
	}
	in.Files = g.flagged(append(words(s["GOFLAGS"]), args...))
	var cgo []listed
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p listed
		if err := packages.Decode(&p); err != nil {
			return in, fmt.Errorf("go list: %w", err)
		}
		g.noteLibrary(p.Module)
		if !p.Standard && len(p.CgoFiles) > 0 {
			cgo = append(cgo, p)
		}
		if p.Standard || p.Dir == "" || within(s["GOMODCACHE"], p.Dir) || covered(p.ImportPath, p.Dir) {
			continue
		}
		if p.Name == "main" {
			in.Files = append(in.Files, filepath.Join(p.Dir, "default.pgo"))
		}
		if p.Dir != g.Job.Study.Dir { // where any file may come and go
			g.declare(proc.List, p.Dir)
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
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
