package pycode

import (
	"os"
	"path/filepath"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/result"
)

// Language is Python, as a lang.Builtin, a lang.Loader and a lang.Interpreter.
type Language struct{}

// Name returns the word on its blocks.
func (Language) Name() string { return result.Python }

// Title returns the word for readers.
func (Language) Title() string { return "Python" }

// Abilities returns those of its worker.
func (Language) Abilities() lang.Abilities {
	return lang.Abilities{Axes: true, SeesChanges: true, NoJIT: true, Quiet: true, NetAllocs: true, Weighs: true}
}

// Read parses the study's blocks. Only the interpreter finds their faults.
func (Language) Read(study *doc.Study) (lang.Scope, doc.Faults) { return Parse(study), nil }

// Digest identifies a function's code.
func (Language) Digest(job *exec.Job, name string, key *exec.Key) (string, error) {
	return Of(job).Digest(job, name, key)
}

// Open lets the hash seed stand for the layout: it decides which keys collide, as a link
// order decides where code lies. All variants get the same seeds, since they shape inputs.
func (Language) Open(f lang.Functions) (*lang.Runtime, error) {
	argv, err := Of(f.Job).Argv(f.Job, "assay_worker.py")
	launch := func(layout int) (lang.Launch, error) {
		if f.Variant.Env["PYTHONHASHSEED"] != "" {
			return lang.Launch{Argv: argv}, nil
		}
		return lang.Launch{Argv: argv, Env: []string{HashSeed(uint32(layout%lang.LayoutsEach) + 1)}}, nil
	}
	return &lang.Runtime{Launch: launch}, err
}

// Trial fixes the hashes of strings, since the order of a set could change the points.
func (Language) Trial(job *exec.Job, _ []lang.TrialCode) (lang.Launch, error) {
	argv, err := Of(job).Argv(job, "assay_trial.py")
	return lang.Launch{Argv: argv, Env: []string{HashSeed(1)}}, err
}

// LoadFault places a failure to load the study's code.
func (Language) LoadFault(job *exec.Job, message, trace string) error {
	return Of(job).LoadFault(message, trace)
}

// Program returns the config's python.
func (Language) Program(job *exec.Job) string { return job.Step.Config.Python }

// IsEnvironment reports whether a folder is a virtual environment.
func (Language) IsEnvironment(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

// SearchPath takes in the folders of editable installs.
func (Language) SearchPath(job *exec.Job, programs []string) (variable string, folders []string) {
	return "PYTHONPATH", moduleFolders(job, programs)
}

var (
	_ lang.Loader      = Language{}
	_ lang.Interpreter = Language{}
)
