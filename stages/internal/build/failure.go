package build

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Fault returns a fault at the line of the study that first quotes a name.
func (s *Site) Fault(name, message string) doc.Fault {
	return s.Job.Study.FaultNaming(name, s.Job.Step.Stage, s.Job.Mask(message))
}

// Locate returns an error's text with the study's lines in place of those of generated files.
func (s *Site) Locate(err error) string { return string(s.Job.Study.Locate([]byte(err.Error()))) }

// Failure turns a child's failure into a result, and leaves other errors alone.
func (s *Site) Failure(err error) error {
	f, ok := errors.AsType[*proc.Failure](err)
	if !ok {
		return err
	}
	message := f.Message
	if f.Cause == proc.Memory {
		message = s.OverBudget().Message
	}
	return &result.Failure{Cause: string(f.Cause), Message: s.Scrub(message), ExitCode: f.ExitCode, Stderr: s.Withhold("stderr", s.Scrub(f.Stderr))}
}

// OverBudget returns the failure of a candidate that has passed the memory budget.
func (s *Site) OverBudget() *result.Failure {
	return &result.Failure{Cause: result.OverBudget, Message: "over the memory budget of " + s.Job.Step.Config.MemoryBudget.String()}
}

// tracedFolders matches all but the last folder of a file in a traceback of the
// Go runtime, such as those of the toolchain and of the module around the study.
var tracedFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\t(?:~|[A-Za-z]:)?/(?:.*?/)??((?:[^/\n]+/)?(?:[^/\n]+\.(?:go|s)|assay-bind-\d+):\d+)`)
})

// Scrub takes secrets and this machine's paths out of text that is bound for a report.
func (s *Site) Scrub(text string) string {
	text = s.Job.Mask(text)
	home, _ := os.UserHomeDir()
	const slash = string(os.PathSeparator)
	for _, r := range [][2]string{
		{s.Work, "$ASSAY_WORK"}, {s.Scratch + slash, ""}, {s.Job.Cache.Dir, "$ASSAY_CACHE"},
		{s.Job.Study.Dir + slash, ""}, {s.Job.Study.Dir, "."}, {home + slash, "~" + slash},
	} {
		if len(r[0]) > 2 {
			text = strings.ReplaceAll(text, r[0], r[1])
		}
	}
	if strings.Contains(text, "\t") {
		text = tracedFolders().ReplaceAllString(text, "\t$1")
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// ScrubData is like Scrub for data that is text, and leaves other data alone.
func (s *Site) ScrubData(v protocol.Value) protocol.Value {
	if utf8.Valid(v.Data) {
		v.Data = []byte(s.Scrub(string(v.Data)))
	}
	return v
}
