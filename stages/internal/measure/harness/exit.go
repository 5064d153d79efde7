package harness

import (
	"fmt"
	"slices"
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

// An exit is the code with which a command answered, among those that it may have.
type exit struct {
	code    int
	allowed []int
}

// ExitDiff says how an answer's exit code differs from that of the right one, or returns "".
// Codes mean the same only to commands that allow the same ones.
func (a *Answer) ExitDiff(right *Answer) string {
	if a.exit.code == right.exit.code || !slices.Equal(a.exit.allowed, right.exit.allowed) {
		return ""
	}
	return fmt.Sprintf("its exit code is %d, not %d", a.exit.code, right.exit.code)
}
