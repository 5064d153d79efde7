package optimize

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/optimize"
)

// A session is one trial with the programs that it starts. The study's own
// code always runs in those, so it cannot take Assay down.
type session struct {
	trialSpec
	job      *exec.Job
	settings *Settings
	work     string // $ASSAY_WORK, once a program needs it

	began  time.Time
	waived time.Duration // time that is charged to nobody

	mu      sync.Mutex
	workers map[string]*proc.Worker // by role
	closed  bool
}

// The roles of a program.
const (
	functionRole  = "function"
	optimizerRole = "optimizer"
)

// A programError is what went wrong with a program: a *proc.Failure, unless it
// is Assay's own error.
type programError struct {
	role string
	err  error
}

func (e *programError) Error() string { return e.role + ": " + e.err.Error() }

// trial puts the trial together. It builds programs but starts none.
func (s *session) trial() (t optimize.Trial, err error) {
	t = optimize.Trial{Seed: s.Seed, Budget: s.settings.budget(), Timeout: limits(s.job).Timeout, KeepAll: s.settings.Trace == traceAll}
	if t.Function, err = s.Function.load(); err != nil {
		return t, err
	}
	if s.Function.given() {
		p, err := s.program(functionRole, s.Function.code)
		if err != nil {
			return t, err
		}
		t.Function.Eval = p.evaluate
	}
	if s.Optimizer.given() {
		p, err := s.program(optimizerRole, s.Optimizer.code)
		if err != nil {
			return t, err
		}
		t.Optimizer.Minimize = p.minimize
	} else if t.Optimizer, err = s.Optimizer.builtin(); err != nil {
		return t, err
	}
	if s.Function.given() || s.Optimizer.given() {
		t.Clock = func() time.Duration { return time.Since(s.began) - s.waived }
		t.Timeout += t.Timeout + 5*time.Second // a program's own limit comes first, and tells more
	}
	return t, nil
}

func (s *session) program(role string, c code) (p *program, err error) {
	if s.work, err = deps.Work(s.job); err != nil {
		return nil, err
	}
	spec := proc.Spec{Dir: s.job.Study.Dir, Env: []string{
		"ASSAY_WORK=" + s.work, fmt.Sprint("ASSAY_SEED=", s.Seed), fmt.Sprint("ASSAY_DIMENSION=", s.Function.Dim),
		fmt.Sprint("ASSAY_BUDGET_ITER=", s.settings.BudgetIter), fmt.Sprintf("ASSAY_BUDGET_CU=%.0f", s.settings.BudgetCU),
	}}
	// A command's start is charged to its budget, and observing would slow that.
	if c.Command != "" && s.settings.BudgetCU > 0 {
		s.job.Unobserved("observing a command would add to its cost")
	} else {
		spec.Observer = s.job.Observer()
	}
	if language, ok := languages.Named(c.Resolved.Lang); ok {
		launch, err := language.Trial(s.job, s.settings.trialCode(language.Name()))
		if err != nil {
			return nil, err
		}
		spec.Argv, spec.Env = slices.Concat(launch.Argv, []string{role, c.Resolved.Text}), append(spec.Env, launch.Env...)
	} else {
		spec.Argv = deps.Argv(c.Command, spec.Env)
	}
	return &program{session: s, role: role, name: c.Resolved.Text, lang: c.Resolved.Lang, spec: spec, harness: c.Command == "", limits: limits(s.job)}, nil
}

// start starts a program in place of any earlier one of its role.
func (s *session) start(p *program) (*proc.Worker, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, proc.ErrClosed
	}
	if old := s.workers[p.role]; old != nil {
		old.Close()
	}
	start := proc.StartFilter
	if p.harness {
		start = proc.StartWorker
	}
	w, err := start(s.job.Context, p.spec)
	if err != nil {
		return nil, err
	}
	s.workers[p.role] = w
	return w, nil
}

func (s *session) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, w := range s.workers {
		w.Close()
	}
}
