package command

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
)

// NoOwnExit says why a code is not to be taken as a program's own word, or returns "".
func NoOwnExit(code int) string {
	switch {
	case code < 0 || code > 255:
		return "codes go from 0 to 255"
	case code == 126 || code == 127:
		return "a shell gives it for a program that cannot be started"
	case code > 128 && code < 160:
		return fmt.Sprintf("a shell gives it for a program that signal %d has ended", code-128)
	}
	return ""
}

// exits lists the codes that end a command's run on an input in good order.
func (p *Program) exits(in *input.Input) (codes []int) {
	if !in.ExpectsError() {
		return p.c.ExitCodes
	}
	for code := range 256 {
		if NoOwnExit(code) == "" {
			codes = append(codes, code)
		}
	}
	return codes
}

// panicked matches what Go and Rust print on a panic, which they end with an ordinary exit code.
var panicked = regexp.MustCompile(`(?m)^goroutine \d+ .*\[running.*\]:|^thread '.*'.* panicked at `)

// ended returns the error of a command's run on an input, given the run's own.
func (p *Program) ended(in *input.Input, outcome proc.Outcome, err error) error {
	switch code := outcome.ExitCode; {
	case err != nil || !in.ExpectsError():
		return p.site.Failure(err)
	case code == 0 || slices.Contains(p.c.ExitCodes, code):
		return driver.Unrefused()
	case panicked.MatchString(outcome.Stderr):
		return p.site.Failure(&proc.Failure{Cause: proc.Crash, Message: fmt.Sprintf("a panic, with exit code %d", code), ExitCode: &code, Stderr: outcome.Stderr})
	}
	return nil
}
