package harness

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// hasSteps reports whether a candidate has a prepare or a teardown.
func hasSteps(c result.Candidate) bool { return c.Prepare != nil || c.Teardown != nil }

// singly reports whether functions are timed call by call. That adds a little
// to each call's time, so what one needs, all get.
func (t *Track) singly() bool {
	for name := range t.kit.kitOf {
		if c := t.kit.Candidate(name); c.Code.Lang != result.Command && hasSteps(c) {
			return true
		}
	}
	return t.varies()
}

// around makes a call between its prepare and its teardown, which follows a failed
// call too, and returns the nanoseconds of those two.
func around(c result.Candidate, run func(step *result.Code) error, call func() error) (untimed float64, err error) {
	step := func(key string, code *result.Code) error {
		if code == nil {
			return nil
		}
		began := time.Now()
		err := run(code)
		untimed += float64(time.Since(began))
		return inStep(key, err)
	}
	if err := step("prepare", c.Prepare); err != nil {
		return untimed, err
	}
	err = call()
	err = cmp.Or(err, step("teardown", c.Teardown))
	return untimed, err
}

func inStep(key string, err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Cause, f.Message = result.Crashed, "its "+key+" failed: "+f.Message
	}
	return err
}

// between is around for a command. A function's steps are run by its worker.
func (k *Kit) between(c result.Candidate, in *Input, call func() error) (untimed float64, err error) {
	if c.Code.Lang != result.Command {
		return 0, call()
	}
	return around(c, func(step *result.Code) error { return k.runStep(c, step, in) }, call)
}

// reset runs the steps that part two runs of a command, where one has to be repeated.
func (k *Kit) reset(c result.Candidate, in *Input) error {
	if err := k.runStep(c, c.Teardown, in); err != nil {
		return inStep("teardown", err)
	}
	return inStep("prepare", k.runStep(c, c.Prepare, in))
}

func (k *Kit) runStep(c result.Candidate, step *result.Code, in *Input) (err error) {
	if step == nil {
		return nil
	}
	spec := k.commandWith(c.Params, step.Text, in)
	if spec.Stdin, err = in.file(); err != nil {
		return err
	}
	_, err = proc.Run(k.job.Context, spec, k.untimedLimits(), io.Discard)
	return k.failure(err)
}

// calling is how a worker calls its prepared candidate.
type calling struct {
	candidate     result.Candidate
	copies, gcOff bool
	singly        bool                   // one call to a request
	next          func() (*Input, error) // if set, each call's input
	untimed       float64                // nanoseconds around the latest call
}

// callSingly answers a request for calls with one call, and all that goes around it.
func (w *worker) callSingly(req protocol.Request, lim proc.Limits) (rep protocol.Reply, err error) {
	began := time.Now()
	if w.next != nil {
		in, err := w.next()
		if err != nil {
			return rep, err
		}
		if err := w.renew(in, lim); err != nil {
			return rep, err
		}
	}
	req.Calls, req.Lead = 1, 0
	called := false
	_, err = around(w.candidate, func(step *result.Code) error {
		if w.dead {
			return nil
		}
		// An answer may be a part of what the teardown clears. That of a sample is not read.
		read := called && req.Op == "time" && !req.Count
		_, err := w.send(protocol.Request{Op: "step", Func: step.Text, Copy: read}, w.kit.untimedLimits())
		return err
	}, func() (err error) {
		rep, err = w.send(req, lim)
		called = err == nil
		return err
	})
	w.untimed = max(1, float64(time.Since(began))-rep.NS)
	return rep, err
}

// renew gives the candidate another input, and the state that belongs to it.
func (w *worker) renew(in *Input, lim proc.Limits) error {
	if err := w.turnTo(in, false); err != nil {
		return err
	}
	_, err := w.setUp(w.candidate, lim)
	return err
}

// conclude leaves the worker with a round's own input and a whole answer to it,
// which takes one more call if the samples had other inputs or a teardown.
func (w *worker) conclude(in *Input, lim proc.Limits) error {
	switch {
	case w.next != nil:
		w.next = func() (*Input, error) { return in, nil }
	case w.candidate.Teardown == nil:
		return nil
	}
	_, err := w.ask(protocol.Request{Op: "time", Name: w.candidate.Name, Calls: 1}, lim)
	return err
}
