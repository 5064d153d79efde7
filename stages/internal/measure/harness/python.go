package harness

import (
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/pycode"
)

type python struct{}

func (python) read(study *doc.Study) (scope, doc.Faults) { return pycode.Parse(study), nil }

func (python) digest(job *exec.Job, name string, key *exec.Key) (string, error) {
	return pycode.Of(job).Digest(job, name, key)
}

func (python) open(k *Kit) (*runtime, error) {
	argv, err := pycode.Of(k.job).Argv(k.job, "assay_worker.py")
	// The hash seed stands for the layout: it decides which keys collide, as a
	// link order decides where code lies.
	return &runtime{spec: func(layout int) (proc.Spec, error) {
		if k.variant.Env["PYTHONHASHSEED"] != "" {
			return k.spec(argv), nil
		}
		return k.spec(argv, pycode.HashSeed(uint32(layout%layoutsEach)+1)), nil // one for all variants, as it shapes inputs
	}}, err
}
