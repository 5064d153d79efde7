package optimize

import (
	"encoding/json"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/pycode"
	"github.com/assay/assay/stages/internal/measure/harness"
)

// raised reads the last words of the Python harness. An exception fails the
// trial. Code that cannot be loaded or called is a fault of the study, which
// stops the run whatever catch says.
func (p *program) raised(line []byte) error {
	var reply struct{ Fault, Error, Trace string }
	if err := json.Unmarshal(line, &reply); err != nil {
		return err
	}
	job := p.session.job
	switch {
	case reply.Fault != "" && reply.Trace != "":
		return pycode.Of(job).LoadFault(reply.Fault, reply.Trace)
	case reply.Fault != "":
		return job.Study.FaultNaming(p.name, job.Step.Stage, reply.Fault)
	}
	message, more, _ := strings.Cut(reply.Error, "\n")
	return &proc.Failure{
		Cause:   proc.Crash,
		Message: harness.Shorten(message, 300),
		Stderr:  strings.TrimSpace(harness.Shorten(more, 2000) + "\n" + reply.Trace),
	}
}
