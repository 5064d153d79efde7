package worker

import (
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// calling is how a worker calls its prepared candidate.
type calling struct {
	candidate     result.Candidate
	copies, gcOff bool
	singly        bool                         // one call to a request
	next          func() (*input.Input, error) // if set, each call's input
	untimed       float64                      // nanoseconds around the latest call
}

// callSingly answers a request for calls with one call, and all that goes around it.
func (w *process) callSingly(req protocol.Request, lim proc.Limits) (rep protocol.Reply, err error) {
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
	_, err = driver.Around(w.candidate, func(step *result.Code) error {
		if w.dead {
			return nil
		}
		// An answer may be a part of what the teardown clears. That of a sample is not read.
		read := called && req.Op == "time" && !req.Count
		_, err := w.send(protocol.Request{Op: "step", Func: step.Text, Copy: read}, w.site.UntimedLimits())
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
func (w *process) renew(in *input.Input, lim proc.Limits) error {
	if err := w.turnTo(in, false); err != nil {
		return err
	}
	_, err := w.setUp(w.candidate, lim)
	return err
}

// conclude leaves the worker with a round's own input and a whole answer to it,
// which takes one more call if the samples had other inputs or a teardown.
func (w *process) conclude(in *input.Input, lim proc.Limits) error {
	switch {
	case w.next != nil:
		w.next = func() (*input.Input, error) { return in, nil }
	case w.candidate.Teardown == nil:
		return nil
	}
	_, err := w.ask(protocol.Request{Op: "time", Name: w.candidate.Name, Calls: 1}, lim)
	return err
}

// varyFrom gives each further call another input than in, if the study asks for that.
func (w *process) varyFrom(in *input.Input) {
	if w.site.Job.Step.Config.VariesByCall() {
		w.singly, w.next = true, in.Following(input.Warming)
	}
}
