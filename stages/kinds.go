package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/compare"
)

// Kinds lists every kind of stage.
func Kinds() []*exec.Kind {
	return []*exec.Kind{
		compare.Kind(),
	}
}
