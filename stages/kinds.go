package stages

import (
	"github.com/assay/assay/exec"
)

// Kinds lists every kind of stage.
func Kinds() []*exec.Kind {
	return []*exec.Kind{}
}
