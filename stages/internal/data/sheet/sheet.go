// Package sheet reads rows from CSV and JSON as people and programs save them,
// and finds, filters and summarises their columns. Every row has a cell for each
// column, and a number that could be read in two ways is an error with its line.
package sheet

import "fmt"

// An Error is a flaw in a text. The caller knows which file that is.
type Error struct {
	Line    int // from 1; 0 when the flaw has no one line
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Errorf returns an *Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}
