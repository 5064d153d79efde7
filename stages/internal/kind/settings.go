package kind

import (
	"reflect"

	"github.com/assay/assay/exec"
)

func (t *task[S, O]) reflected() reflect.Value { return reflect.ValueOf(t.settings) }

// SettingsAs returns a step's settings as an interface I, for a reader that may not
// import their kind. The step may be nil.
func SettingsAs[I any](step *exec.Step) (settings I, ok bool) {
	if step == nil || step.Broken {
		return settings, false
	}
	t, ok := step.Task.(interface{ reflected() reflect.Value })
	if !ok || t.reflected().IsNil() {
		return settings, false
	}
	return reflect.TypeAssert[I](t.reflected())
}
