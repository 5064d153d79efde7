package roster

import (
	"fmt"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
)

// Limits remembers where candidates ran out of time or memory, so that they are
// spared the larger sizes of that input. The zero value is ready.
type Limits struct {
	reached map[entry]limit // by the case without its size
}

type limit struct {
	size    int
	failure *result.Failure
}

// Note records a candidate's failure in a case, which may be nil.
func (l *Limits) Note(name string, c result.Case, f *result.Failure) {
	key := entry{name, c.Without(result.SizeAxis)}
	if _, known := l.reached[key]; known || c.Name != "" || f == nil || f.Cause != result.TimedOut && f.Cause != result.OverBudget {
		return
	}
	if l.reached == nil {
		l.reached = map[entry]limit{}
	}
	l.reached[key] = limit{c.Size, f}
}

// Skip returns why a candidate is not to be tried on a case, or nil.
func (l *Limits) Skip(name string, c result.Case) *result.Failure {
	at, ok := l.reached[entry{name, c.Without(result.SizeAxis)}]
	if !ok || c.Name != "" || c.Size <= at.size {
		return nil
	}
	return &result.Failure{Cause: result.Skipped, Message: fmt.Sprintf("skipped: %s at n = %s", at.failure.Message, unit.Count(at.size))}
}

// Status returns the status of a series that has a failure.
func (l *Limits) Status(name string, c result.Case, f *result.Failure) string {
	if at, ok := l.reached[entry{name, c.Without(result.SizeAxis)}]; ok && f.Cause == result.Skipped {
		f = at.failure
	}
	if f.Cause == result.TimedOut {
		return result.Timeout
	}
	return result.Failed
}
