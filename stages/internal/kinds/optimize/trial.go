package optimize

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/optimize"
	"github.com/assay/assay/stages/result"
)

// A trialSpec is all that a trial needs beyond the study.
type trialSpec struct {
	Function  function
	Optimizer optimizer
	Seed      int64
	Entry     cache.Key // under which its outcome is kept
}

func (t trialSpec) id() ID { return ID{t.Function.Label, t.Optimizer.Name, t.Seed} }

// An outcome is a trial's entry in the cache.
type outcome struct {
	Totals
	Optimum *float64        `json:"optimum,omitempty"` // of a built-in function
	Failure *result.Failure `json:"failure,omitempty"`
	// Limits are those under which it failed; under others it is tried again.
	Limits proc.Limits `json:"limits,omitzero"`
}

// maxLine is ample for a point of the largest dimension.
const maxLine = 1 << 20

func limits(job *exec.Job) proc.Limits {
	config := job.Step.Config
	return proc.Limits{Timeout: time.Duration(config.Timeout), Memory: int64(config.MemoryBudget), Output: maxLine}
}

// do runs one trial, and again if the run was suspended during it.
func do(job *exec.Job, in trialSpec) (out outcome, err error) {
	err = proc.Unpaused(func() (_ int, err error) {
		out, err = attempt(job, in)
		return 0, err
	})
	return out, err
}

// attempt runs a trial and streams its trace to the cache.
func attempt(job *exec.Job, in trialSpec) (outcome, error) {
	s := kind.Settings[Settings](job.Step)
	session := &session{job: job, settings: s, trialSpec: in, began: time.Now(), workers: map[string]*proc.Worker{}}
	defer session.close()
	trial, err := session.trial()
	if err != nil {
		return outcome{}, err
	}
	units, _ := exec.Shared(job, "compute units", func() (*calibrations, error) { return new(calibrations), nil })
	trial.Unit = units.take()
	defer units.give(trial.Unit)

	if job.Displaces(in.Entry) {
		if err := setAside(tracePath(job.Cache, in.Entry)); err != nil {
			return outcome{}, err
		}
	}
	file, err := createTrace(tracePath(job.Cache, in.Entry), in.Function.Dim, trial.Unit)
	if err != nil {
		return outcome{}, err
	}
	defer file.file.Discard()
	trial.Sink = file.add
	trace, err := trial.Run(job.Context)
	if err != nil {
		return session.failed(err, trial.Function.Optimum)
	}
	checksum, err := file.commit()
	return outcome{Optimum: trial.Function.Optimum, Totals: Totals{
		Best: trace.Best, Evaluations: trace.Evaluations, WallNS: int64(trace.Wall), Unit: trace.Unit, Checksum: checksum,
		EvalNS: nanoseconds(trace.EvalCost, trace.Unit), OverheadNS: nanoseconds(trace.OverheadCost, trace.Unit),
	}}, err
}

// failed turns a trial's error into its outcome, unless it must stop the run.
func (s *session) failed(err error, optimum *float64) (outcome, error) {
	if err := s.job.Context.Err(); err != nil {
		return outcome{}, err
	}
	failure := result.Failure{Cause: result.Crashed}
	failure.Message, _, _ = strings.Cut(err.Error(), "\n")
	if errors.Is(err, optimize.ErrHang) {
		failure.Cause = result.TimedOut
	}
	if fault, ok := errors.AsType[*programError](err); ok {
		child, ok := errors.AsType[*proc.Failure](fault.err)
		if !ok {
			return outcome{}, fault.err
		}
		portable := strings.NewReplacer(s.work, "$ASSAY_WORK", s.job.Study.Dir+string(filepath.Separator), "")
		failure = result.Failure{
			Cause: string(child.Cause), Message: portable.Replace(s.describe(fault.role, child)),
			ExitCode: child.ExitCode, Stderr: portable.Replace(child.Stderr),
		}
	}
	if s.settings.Catch == raise {
		detail := s.job.Study.Locate([]byte(strings.TrimRight(failure.Message+"\n"+failure.Stderr, "\n")))
		return outcome{}, fmt.Errorf("the trial of %s failed: %s\nTo go on past failed trials and list them in the report, set catch = \"warn\"", s.id(), detail)
	}
	return outcome{Optimum: optimum, Failure: &failure, Limits: limits(s.job)}, nil
}

func (s *session) describe(role string, f *proc.Failure) string {
	switch {
	case f.Cause != proc.Timeout:
		return fmt.Sprintf("the %s: %s", role, f.Message)
	case role == functionRole && s.Function.Func != "":
		return fmt.Sprintf("the function hung: no score came (%s)", f.Message)
	case role == optimizerRole && s.Optimizer.Func != "":
		return fmt.Sprintf("the optimizer hung: it asked for no evaluation (%s)", f.Message)
	}
	return fmt.Sprintf("the %s hung: no line came (%s). A command must flush each line, and not wait for its input to end", role, f.Message)
}

// calibrations keeps one compute unit for each trial that runs at the same
// time, so each worker is calibrated once.
type calibrations struct {
	mu   sync.Mutex
	free []float64
}

func (c *calibrations) take() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.free) == 0 {
		var unit float64
		// If the pauses never end, they end the trial too.
		_ = proc.Unpaused(func() (int, error) { unit = optimize.Calibrate(); return 0, nil })
		return unit
	}
	unit := c.free[0]
	c.free = c.free[1:]
	return unit
}

func (c *calibrations) give(unit float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free = append(c.free, unit)
}
