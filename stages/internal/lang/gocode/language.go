package gocode

import (
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/gotool"
	"github.com/assay/assay/stages/result"
)

// Language is Go, as a lang.Builtin and a lang.Toolchain.
type Language struct{}

// Name returns the word on its blocks.
func (Language) Name() string { return result.Go }

// Title returns the word for readers.
func (Language) Title() string { return "Go" }

// Abilities returns those of its worker.
func (Language) Abilities() lang.Abilities {
	return lang.Abilities{
		Compiled: true, Axes: true, SameInputs: true, SeesChanges: true, Digests: true, Drives: true,
		NoJIT: true, Quiet: true, Monitored: true, Serial: true, Settles: true, Weighs: true, WatchAllocates: true,
	}
}

// Read parses the study's blocks.
func (Language) Read(study *doc.Study) (lang.Scope, doc.Faults) { return Parse(study) }

// Digest identifies a function's code.
func (Language) Digest(job *exec.Job, name string, key *exec.Key) (string, error) {
	p, err := Of(job)
	if err != nil {
		return "", err
	}
	if err := AddToolchain(job, key); err != nil {
		return "", err
	}
	return p.Digest(job, name, key)
}

// VariantEnv returns the variables under which the go command builds a variant.
func (Language) VariantEnv(job *exec.Job, v result.Variant, spare map[string]string) ([]string, error) {
	b := gotool.Build{Flags: v.BuildFlags, Modules: v.Modules, Spare: spare}
	return exec.Shared(job, "go build "+string(cache.KeyOf(b)), func() ([]string, error) { return b.Env(job) })
}

// LineEnv returns the variables that keep Go's own cache from serving stale C code.
func (Language) LineEnv(job *exec.Job, env []string, lines ...string) ([]string, error) {
	return gotool.Lines(job, env, lines...)
}

// Furnish gives a copy the user's own go.work, and the modules that lie beyond the repository.
func (Language) Furnish(job *exec.Job, c lang.Copy) []string { return gotool.Furnish(job, c) }

// Describe adds the settings and libraries with which a candidate was built, if the go command built it.
func (Language) Describe(job *exec.Job, c result.Candidate, b *cache.Build) {
	calls := func(line string) bool { return line != "" && len(deps.GoCalls(job, line)) > 0 }
	switch {
	case c.Code.Lang == result.Go || c.Code.Packages() != "":
	case calls(c.Lines()):
	case c.Lines() != "" && c.Build != nil && calls(c.Build.Text):
	default:
		return
	}
	b.Settings, b.Libraries = gotool.Used(job)
}

// Benchmarks is the lang.Language of the testing.B benchmarks in some packages.
type Benchmarks struct{ Packages string }

// Abilities returns none, since benchmarks run in no worker.
func (Benchmarks) Abilities() lang.Abilities { return lang.Abilities{} }

// Digest adds all that the packages' tests depend on to the key.
func (b Benchmarks) Digest(job *exec.Job, name string, key *exec.Key) (string, error) {
	if err := AddToolchain(job, key); err != nil {
		return "", err
	}
	return name, deps.Find(job, "go test "+b.Packages, deps.Options{}, key)
}

// Open leaves the building to each case, which needs only one of the packages.
func (Benchmarks) Open(lang.Functions) (*lang.Runtime, error) { return &lang.Runtime{}, nil }

var _ lang.Toolchain = Language{}
