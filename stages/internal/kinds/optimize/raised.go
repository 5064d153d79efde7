package optimize

import (
	"encoding/json"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/show/phrase"
)

// raised reads the last words of a language's trial program. An exception fails the
// trial. Code that cannot be loaded or called is a fault of the study, which
// stops the run whatever catch says.
func (p *program) raised(line []byte) error {
	var reply struct{ Fault, Error, Trace string }
	if err := json.Unmarshal(line, &reply); err != nil {
		return err
	}
	job := p.session.job
	loader, loads := languages.Of(p.lang).(lang.Loader)
	switch {
	case reply.Fault != "" && reply.Trace != "" && loads:
		return loader.LoadFault(job, reply.Fault, reply.Trace)
	case reply.Fault != "":
		return job.Study.FaultNaming(p.name, job.Step.Stage, reply.Fault)
	}
	message, more, _ := strings.Cut(reply.Error, "\n")
	return &proc.Failure{
		Cause:   proc.Crash,
		Message: phrase.Shorten(message, 300),
		Stderr:  strings.TrimSpace(phrase.Shorten(more, 2000) + "\n" + reply.Trace),
	}
}
