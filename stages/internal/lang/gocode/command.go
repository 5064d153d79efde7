package gocode

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// TestCommand returns the go command as it builds the job's tests, with its settings
// and the flags that each call needs. Call it only within costly work.
func TestCommand(job *exec.Job) (gotool.Go, gotool.Settings, []string, error) {
	w, err := placeTests(job)
	if err != nil {
		return gotool.Go{}, nil, nil, err
	}
	return w.Go, w.settings, w.flags, nil
}
