package gocode

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang/gotool"
	"github.com/assay/assay/templates"
)

// DriverTest is the test that a test binary gains, which serves its benchmarks.
const DriverTest = "TestAssayDriver"

// Tests are a package's tests, as "go list" describes them.
type Tests struct {
	Dir, ImportPath, Name     string
	TestGoFiles, XTestGoFiles []string
	// Today is the import path that the package has in the work tree, where its module may have gained a /v2.
	Today string

	internal, external []string          // the benchmarks in each sort of file
	twice              []string          // the names that both sorts have
	packages           []*gotool.Package // all that the test binary is built from
	settings           gotool.Settings
}

// externalSuffix tells a benchmark of the external tests from the package's own of the same name.
const externalSuffix = "_external"

// Benchmarks lists the package's top-level benchmarks.
func (t *Tests) Benchmarks() []string { return slices.Concat(t.internal, t.external) }

// Packages lists all that the test binary is built from.
func (t *Tests) Packages() []*gotool.Package { return t.packages }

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
	if deps.Inside(w.settings["GOMODCACHE"], t.Dir) {
		return nil, fmt.Errorf("%s is in the module cache; clone its repository, and put the study there", t.ImportPath)
	}
	return exec.Shared(job, fmt.Sprint("go test binary ", t.Dir, w.Env, w.flags), func() (*Program, error) {
		w.Task = "building the tests of " + t.ImportPath
		inputs, err := w.InputsOf(t.packages, w.settings, w.flags, func(importPath, _ string) bool { return importPath == t.ImportPath+".test" })
		if err != nil {
			return nil, err
		}
		env, err := inputs.Foreign.Env(w.Go)
		if err != nil {
			return nil, err
		}
		identity := fmt.Sprint(w.settings.Identity(), w.flags, inputs.Sum())
		w.Go, w.target, w.tests = w.With(env...), t.ImportPath, true
		users, err := w.Overlay(w.settings)
		if err != nil {
			return nil, err
		}
		sources := t.sources()
		if err := t.announce(sources, users); err != nil {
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
