package driver

import (
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
)

// A Track is one case, and what the drivers of all rivals on it must have in common.
type Track struct {
	Inputs *input.Source
	Case   result.Case
	GCOff  bool
	// Repeats says why all calls of a round get one input. If it is empty, each gets its own.
	Repeats result.Repeat
	// Singly has functions timed call by call. That adds a little to each call's time, so what one needs, all get.
	Singly bool
	// Shell has commands timed through a shell, likewise.
	Shell bool

	// The workers of a round wait on one Core, so that all are timed on it. That lets the other cores
	// fall asleep, and would cost parallel code its gain: so not once any rival may be Parallel.
	Core     int
	Parallel bool

	input *input.Input // of the latest round
}

// Input returns the input that every rival gets in a round.
func (t *Track) Input(round int) *input.Input {
	if t.input == nil || t.input.Round != round {
		t.input, t.Core = t.Inputs.Input(t.Case, round), proc.Core()
	}
	return t.input
}

// Varied reports that each call gets an input that its process has not seen.
func (t *Track) Varied() bool { return t.Repeats == "" }
