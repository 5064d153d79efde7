package propose

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/driver/command"
)

// exitCodes returns the codes that are no failure, in order, or nil for the default.
func (w writtenCandidate) exitCodes(d *exec.Draft, path string) []int {
	path += ".exit_codes"
	switch {
	case w.ExitCodes == nil:
		return nil
	case w.Command == "":
		d.Fault(path, "exit_codes is for a command; a function has no exit code")
	case len(w.ExitCodes) == 0:
		d.Fault(path, "exit_codes is empty, so every run would fail; write exit_codes = [0, 1], or leave it out")
	}
	for i, code := range w.ExitCodes {
		if why := command.NoOwnExit(code); why != "" {
			d.Fault(fmt.Sprintf("%s[%d]", path, i), fmt.Sprintf("the exit code %d cannot be allowed: %s", code, why))
		}
	}
	codes := slices.Compact(slices.Sorted(slices.Values(w.ExitCodes)))
	if slices.Equal(codes, []int{0}) {
		return nil
	}
	return codes
}
