package kind

import "github.com/assay/assay/exec"

// Ask returns a step's settings as the interface I, if they could be read and have
// its methods. So a stage can learn from a later one whose package it cannot import.
func Ask[I any](step *exec.Step) (settings I, ok bool) {
	if t, is := step.Task.(interface{ asked() any }); is && !step.Broken {
		settings, ok = t.asked().(I)
	}
	return settings, ok
}

func (t *task[S, O]) asked() any { return t.settings }
