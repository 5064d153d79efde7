package say

import (
	"fmt"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Untouched is the verdict on a benchmark that runs the same code on the same data on both sides.
const Untouched = "untouched"

// Timeless is the verdict on a benchmark that leaves out its ns/op.
const Timeless = "no time"

// Why a race is no full answer.
const (
	CommandFailed = "a command failed"
	NoResult      = "no benchmark gave a result"
	NoComparison  = "nothing was compared"
)

// CommandExited is CommandFailed for an exit code that the user may have meant.
func CommandExited(code int) string {
	return fmt.Sprintf("%s; if that is as it should be, add --exit-codes 0,%d", CommandFailed, code)
}

// Untimed is a line of a race's list of what it has no time for.
type Untimed struct {
	State, Text string
	Detail      string // a traceback
}

// Failed is the State of a failure.
const Failed = "FAIL"

const skipped = "skip"

// A Side is one of a race: a ref or, without one, the work tree.
type Side struct{ Ref string }

// Of places a subject on the side: "BenchmarkSplit at main".
func (s Side) Of(subject string) string {
	if s.Ref == "" {
		return subject + " in the work tree"
	}
	return subject + " at " + s.Ref
}

// Fails says that a benchmark fails there.
func (s Side) Fails(name string) Untimed { return Untimed{State: Failed, Text: s.Of(name + " fails")} }

// Skips says that a benchmark calls b.Skip there.
func (s Side) Skips(name string) Untimed {
	return Untimed{State: skipped, Text: s.Of(name + " skips itself")}
}

// Excuses says why a benchmark has no time there, though it has not called b.Skip.
func (s Side) Excuses(name string, why result.Reason) Untimed {
	return Untimed{State: skipped, Text: s.Of(name) + ": " + Words(why)}
}

// excusedAt begins a caveat. A race's list has the benchmark and its side at the head of the line.
const excusedAt = `{{if .Cases}}Not compared for {{.Names 0}}: {{.Labels}}. {{end}}`

var onExcuses = wording{
	reason.TestsNotRun.Kind: excusedAt + `TestMain ended without running anything{{if index .Texts 0}}, and said {{.Printed "%q" 0}}{{end}}.`,
	reason.NameChanges.Kind: excusedAt + `The name changes from run to run, so it cannot be found again. Give b.Run a fixed name.`,
	reason.ReportsNoTime.Kind: `{{.Labels}} reports no time for {{.Name 0}}` +
		`{{range $i, $_ := .Texts}}, {{if not $i}}but {{end}}{{$.Number $i}} {{$.Text $i}}{{end}}.`,
}

// Lacks says that a benchmark is not there.
func (s Side) Lacks(name string) Untimed {
	state := "new"
	if s.Ref == "" {
		state = "gone"
	}
	return Untimed{State: state, Text: s.Of(name + " does not exist")}
}

// Stopped says why a subject that was to be timed was not.
func Stopped(subject string, f *result.Failure) Untimed {
	if f.Cause == result.Skipped {
		return Untimed{State: skipped, Text: subject + ": " + f.Message}
	}
	return Untimed{State: Failed, Text: subject + ": " + f.Message, Detail: f.Stderr}
}

// WroteStderr shows the tail of a command's stderr.
func WroteStderr(name, tail string) Untimed {
	return Untimed{State: "warn", Text: "'" + name + "' wrote to stderr:", Detail: tail}
}
