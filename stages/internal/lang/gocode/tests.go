package gocode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/templates"
)

// DriverTest is the test that a test binary gains, which serves its benchmarks.
const DriverTest = "TestAssayDriver"

// Tests are a package's tests, as "go list" describes them.
type Tests struct {
	Dir, ImportPath, Name     string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }

	internal, external []string // the benchmarks in each sort of file
}

// Benchmarks lists the package's top-level benchmarks.
func (t *Tests) Benchmarks() []string { return slices.Concat(t.internal, t.external) }

// placeTests returns the go command as it runs in the study's folder.
func placeTests(job *exec.Job) (*workspace, error) {
	w, _, err := place(job)
	if err != nil {
		return nil, err
	}
	if deps.Above(job.Study.Dir, "go.mod") == "" {
		return nil, errors.New("there is no go.mod in or above the study's folder; put the study in the module that has the benchmarks")
	}
	w.Dir = job.Study.Dir
	return w, nil
}

// ListTests returns the packages that match patterns and have benchmarks. Call it only within costly work.
func ListTests(job *exec.Job, patterns []string) ([]*Tests, error) {
	w, err := placeTests(job)
	if err != nil {
		return nil, err
	}
	return exec.Shared(job, fmt.Sprint("go tests ", w.Dir, w.Env, w.flags, patterns), func() (all []*Tests, err error) {
		out, err := w.Run(slices.Concat([]string{"go", "list", "-e", "-json=Dir,ImportPath,Name,TestGoFiles,XTestGoFiles,Error"}, w.flags, patterns)...)
		if err != nil {
			return nil, err
		}
		for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
			t := new(Tests)
			if err := packages.Decode(t); err != nil {
				return nil, fmt.Errorf("go list: %w", err)
			}
			if t.Error != nil && t.Name == "" {
				return nil, errors.New(t.Error.Err)
			}
			var errs [2]error
			t.internal, errs[0] = benchmarksIn(job, t.Dir, t.TestGoFiles)
			t.external, errs[1] = benchmarksIn(job, t.Dir, t.XTestGoFiles)
			if err := errors.Join(errs[:]...); err != nil {
				return nil, err
			}
			if t.Benchmarks() != nil {
				all = append(all, t)
			}
		}
		return all, nil
	})
}

func benchmarksIn(job *exec.Job, dir string, files []string) (names []string, err error) {
	for _, name := range files {
		path := filepath.Join(dir, name)
		job.Reads(proc.Access{Path: path, Op: proc.Read})
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, d := range file.Decls {
			if f, ok := d.(*ast.FuncDecl); ok && f.Recv == nil {
				rest, ok := strings.CutPrefix(f.Name.Name, "Benchmark")
				if first, _ := utf8.DecodeRuneInString(rest); ok && !unicode.IsLower(first) {
					names = append(names, f.Name.Name)
				}
			}
		}
	}
	return names, nil
}

// sources returns what is laid over the package's folder: the harness, and an external test that calls it.
func (t *Tests) sources() map[string]string {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s_test\nimport assayTesting \"testing\"\nimport assayHarness %q\n", t.Name, t.ImportPath+"/assaybench")
	if t.internal != nil {
		fmt.Fprintf(&b, "import assayTested %q\n", t.ImportPath)
	}
	fmt.Fprintf(&b, "func %s(t *assayTesting.T) { assayHarness.Serve(t, []assayTesting.InternalBenchmark{\n", DriverTest)
	for _, name := range t.internal {
		fmt.Fprintf(&b, "{Name: %q, F: assayTested.%[1]s},\n", name)
	}
	for _, name := range t.external {
		fmt.Fprintf(&b, "{Name: %q, F: %[1]s},\n", name)
	}
	files := map[string]string{"assay_driver_test.go": b.String() + "})}\n"}
	for name, text := range embedded(templates.GoBench()) {
		files["assaybench/"+name] = text
	}
	return files
}

// Build compiles the test binary. Call it only within costly work.
func (t *Tests) Build(job *exec.Job) (*Program, error) {
	w, err := placeTests(job)
	if err != nil {
		return nil, err
	}
	job.Uses(w.settings["GOVERSION"])
	if rel, err := filepath.Rel(w.settings["GOMODCACHE"], t.Dir); err == nil && filepath.IsLocal(rel) {
		return nil, fmt.Errorf("%s is in the module cache; clone its repository, and put the study there", t.ImportPath)
	}
	return exec.Shared(job, fmt.Sprint("go test binary ", t.Dir, w.Env, w.flags), func() (*Program, error) {
		inputs, err := w.Inputs(w.settings, slices.Concat(w.flags, []string{"-test", t.ImportPath}),
			func(importPath, _ string) bool { return importPath == t.ImportPath+".test" })
		if err != nil {
			return nil, err
		}
		env, err := inputs.Foreign.Env(w.Go)
		if err != nil {
			return nil, err
		}
		identity := fmt.Sprint(w.settings.Identity(), w.flags, inputs.Sum())
		w.Go, w.target, w.tests = w.With(env...), t.ImportPath, true
		sources := t.sources()
		if err := t.announce(sources); err != nil {
			return nil, err
		}
		if err := w.overlayAt(t.Dir, sources); err != nil {
			return nil, err
		}
		c, complaints, err := compile(w)
		if complaints != "" {
			return nil, fmt.Errorf("the tests of %s do not compile:\n%s", t.ImportPath, complaints)
		} else if err != nil {
			return nil, err
		}
		dir, err := job.Cache.Folder("go", "programs", string(cache.KeyOf([]string{identity, c.archives}))[:24])
		if err != nil {
			return nil, err
		}
		evict(dir)
		return &Program{dir: dir, tested: t.ImportPath, compile: sync.OnceValues(func() (*compiled, error) { return c, nil })}, nil
	})
}
