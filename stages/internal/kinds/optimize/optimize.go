// Package optimize is the optimize stage: it runs each optimizer on each function
// with each seed, and keeps every trial as a unit of the cache.
//
// The study's own code runs in other processes, so a trial that fails is a
// result and does not end the run.
package optimize

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// Name is the name of the kind.
const Name = "optimize"

// Kind returns the optimize stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[Settings, Output]{
		Kind: exec.Kind{
			Name: Name, Mode: exec.Units,
			Config: []string{"seed"}, Advisory: []string{"timeout", "memory_budget"},
			Gives:  []string{result.Trials},
			Remote: exec.Remotely(do),
		},
		Check: check, Key: addKey, Run: run, Present: present, Rows: rows,
	})
}
