package gocode

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// placeTests returns the go command as it runs in the study's folder.
func placeTests(job *exec.Job) (w *workspace, err error) {
	w = &workspace{Go: gotool.Go{Job: job, Dir: job.Study.Dir}}
	if w.settings, err = exec.Shared(job, "go settings for tests", w.Settings); err != nil {
		return nil, err
	}
	if !w.settings.InModule() && !filepath.IsAbs(w.settings["GOWORK"]) {
		return nil, errors.New("there is no go.mod in or above the study's folder; put the study in the module that has the benchmarks")
	}
	w.flags = moduleFlags(w.settings)
	return w, nil
}

// ListTests returns the packages that match patterns and have benchmarks. One
// go command tells all that any of them is built from. Call it only within costly work.
func ListTests(job *exec.Job, patterns []string) ([]*Tests, error) {
	w, err := placeTests(job)
	if err != nil {
		return nil, err
	}
	return exec.Shared(job, fmt.Sprint("go tests ", w.Dir, w.Env, w.flags, patterns), func() (all []*Tests, err error) {
		w.Task = "listing the Go packages"
		listing, err := w.List(slices.Concat(w.flags, []string{"-test"}, w.spread(patterns)))
		if err != nil {
			return nil, err
		}
		byPath := map[string]*gotool.Package{}
		for _, p := range listing {
			byPath[p.ImportPath] = p
		}
		for _, p := range listing {
			if p.DepOnly || p.ForTest != "" {
				continue
			}
			if p.Error != nil && p.Name == "" {
				return nil, errors.New(p.Error.Err)
			}
			main := byPath[p.ImportPath+".test"]
			if main == nil {
				continue
			}
			t := &Tests{Dir: p.Dir, ImportPath: p.ImportPath, Name: p.Name, TestGoFiles: p.TestGoFiles, XTestGoFiles: p.XTestGoFiles, settings: w.settings}
			if err := t.readMain(job, main); err != nil {
				return nil, err
			}
			if t.Benchmarks() != nil {
				t.packages, t.Today = main.Closure(byPath), pathToday(job, p)
				all = append(all, t)
			}
		}
		return all, nil
	})
}

// pathToday returns a package's import path under the name that its module has in the user's own files.
func pathToday(job *exec.Job, p *gotool.Package) string {
	if p.Module == nil || job.Study.Dir == job.Origin() {
		return p.ImportPath
	}
	file := filepath.Join(deps.Resolve(job.Origin(), deps.Relative(job.Study.Dir, p.Module.Dir)), "go.mod")
	job.Reads(proc.Access{Path: file, Op: proc.Read})
	data, _ := os.ReadFile(file) // a module that has gone keeps its name
	return cmp.Or(modfile.ModulePath(data), p.Module.Path) + strings.TrimPrefix(p.ImportPath, p.Module.Path)
}

// spread gives a pattern such as ./... at a workspace's root, which the go command refuses, as one for each module there.
func (w *workspace) spread(patterns []string) (all []string) {
	for _, pattern := range patterns {
		folder, wild := strings.CutSuffix(pattern, "/...")
		root, before := filepath.Join(w.Dir, folder), len(all)
		if wild && strings.HasPrefix(pattern, ".") && deps.Above(root, "go.mod") == "" {
			for _, module := range gotool.WorkModules(w.settings["GOWORK"]) {
				if rel, err := filepath.Rel(root, module); err == nil && filepath.IsLocal(rel) {
					all = append(all, "./"+path.Join(folder, filepath.ToSlash(rel), "..."))
				}
			}
		}
		if len(all) == before {
			all = append(all, pattern)
		}
	}
	return all
}

// listedBenchmark matches a benchmark in the main package that the go command writes for a test.
var listedBenchmark = regexp.MustCompile(`(?m)^\s*\{"(Benchmark[^"]*)", _(x?)test\.`)

// readMain takes the benchmarks from the go command, which may know a newer language than Assay's parser.
func (t *Tests) readMain(job *exec.Job, main *gotool.Package) error {
	for _, name := range slices.Concat(t.TestGoFiles, t.XTestGoFiles) {
		job.Reads(proc.Access{Path: filepath.Join(t.Dir, name), Op: proc.Read})
	}
	if main.Error != nil {
		return errors.New(main.Error.Err)
	}
	if len(main.GoFiles) == 0 {
		return fmt.Errorf("the go command names no main file for the tests of %s", t.ImportPath)
	}
	source, err := os.ReadFile(deps.Resolve(main.Dir, main.GoFiles[0]))
	for _, listed := range listedBenchmark.FindAllStringSubmatch(string(source), -1) {
		switch name := listed[1]; {
		case listed[2] == "":
			t.internal = append(t.internal, name)
		case slices.Contains(t.internal, name):
			t.twice, t.external = append(t.twice, name), append(t.external, name+externalSuffix)
		default:
			t.external = append(t.external, name)
		}
	}
	return err
}
