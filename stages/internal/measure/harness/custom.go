package harness

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
)

// custom is a language that the study brings: the line that starts its worker.
type custom struct{ line string }

// digest has only the name to go by; Identify adds what the line depends on.
func (c custom) digest(_ *exec.Job, name string, _ *exec.Key) (string, error) {
	return c.line + "\n" + name, nil
}

func (c custom) open(k *Kit) (*runtime, error) {
	return &runtime{spec: func(layout int) (proc.Spec, error) {
		return k.shell(c.line, fmt.Sprint("ASSAY_LAYOUT=", layout%layoutsEach)), nil
	}}, nil
}
