package worker

import (
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// calling is how a worker calls its prepared candidate.
type calling struct {
	candidate     result.Candidate
	copies, gcOff bool
	singly        bool // one call to a request
	sampling      bool // its answers are not read
	// draws and queues say that it can make a batch of fresh inputs itself, and take one from Assay.
	draws, queues bool
}

// callSingly answers a request for calls with one call, and all that goes around it.
func (w *process) callSingly(req protocol.Request, lim proc.Limits) (rep protocol.Reply, err error) {
	req.Calls = 1
	called := false
	err = driver.Around(w.candidate, func(step *result.Code) error {
		if w.dead {
			return nil
		}
		// An answer may be a part of what the teardown clears. That of a sample is not read.
		read := called && req.Op == "time" && !w.sampling
		_, err := w.send(protocol.Request{Op: "step", Func: step.Text, Copy: read}, w.site.UntimedLimits())
		return err
	}, func() (err error) {
		rep, err = w.send(req, lim)
		called = err == nil
		return err
	})
	return rep, err
}
