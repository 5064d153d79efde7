package kind

import (
	"reflect"

	"github.com/assay/assay/exec"
)

// Independent asks settings that are an exec.Independent.
func (t *task[S, O]) Independent(step *exec.Step) bool {
	settings, ok := reflect.TypeAssert[exec.Independent](t.reflected())
	return ok && t.settings != nil && settings.Independent(step)
}
