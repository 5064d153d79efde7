package pycode

import (
	"encoding/json"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/stacks"
)

// ReadProfile reads what assay_sampler.py has written.
func (Language) ReadProfile(_ *exec.Job, data []byte) (samples []stacks.Sample, err error) {
	err = json.Unmarshal(data, &samples)
	return samples, err
}

var _ lang.Profiler = Language{}
