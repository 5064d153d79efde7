package harness

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// custom is a language that the study brings: the line that starts its worker.
type custom struct {
	line string
	kit  *Kit
}

// digest has only the name to go by; Identify adds what the line depends on.
func (c custom) digest(_ *exec.Job, name string, _ *exec.Key) (string, error) {
	return c.line + "\n" + name, nil
}

func (c custom) open(k *Kit) (runtime, error) { return custom{c.line, k}, nil }

func (c custom) spec(layout int) (proc.Spec, error) {
	spec := c.kit.spec(nil, fmt.Sprint("ASSAY_LAYOUT=", layout))
	spec.Argv = deps.Argv(c.line, spec.Env)
	return spec, nil
}

func (custom) ready([]int) error { return nil }
