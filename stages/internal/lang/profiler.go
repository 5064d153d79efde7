package lang

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/stacks"
)

// A Profiler is a Language whose harness can say where timed calls spend their time.
type Profiler interface {
	// ReadProfile returns the samples in a harness's profile, without the harness's own work and frames.
	ReadProfile(job *exec.Job, data []byte) ([]stacks.Sample, error)
}
