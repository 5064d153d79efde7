package roster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// An Attempt is one try of a candidate. Its Failure is nil if it went well.
type Attempt struct {
	Name    string
	Failure *result.Failure
}

// NoneStarted returns a fault, with the tail of a log, if every attempt failed because a server did not
// start. Nothing can be learnt of the candidates then, and the study or the machine is the likely cause.
func NoneStarted(job *exec.Job, attempts []Attempt) error {
	attempts = slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return a.Failure != nil && a.Failure.Cause == result.Skipped })
	started := func(a Attempt) bool { return a.Failure == nil || !a.Failure.Unstarted }
	if len(attempts) == 0 || slices.ContainsFunc(attempts, started) {
		return nil
	}
	first := attempts[0]
	message := fmt.Sprintf("no server started. For %q, %s", first.Name, first.Failure.Message)
	if log := strings.TrimSpace(first.Failure.Stderr); log != "" {
		message += "; its log ends with:\n" + log
	}
	return job.Fault("", message)
}

// Attempts returns one for each series.
func Attempts(series []result.Series) (attempts []Attempt) {
	for _, s := range series {
		attempts = append(attempts, Attempt{s.Candidate, s.Failure})
	}
	return attempts
}
