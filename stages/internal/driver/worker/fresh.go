package worker

import (
	"github.com/assay/assay/templates/protocol"
)

// call sends a request for timed calls, and sees to their inputs by the quickest way that the worker has.
func (r *round) call(req protocol.Request) (protocol.Reply, error) {
	w := r.worker
	if r.inputs == nil {
		return w.ask(req, r.limitsFor(req.Calls))
	}
	if r.input.HasArgument() {
		return r.callWithArguments(req)
	}
	switch g := w.pool.generatorOf(r.input); {
	case !w.singly && w.draws && g != nil && g.Lang == w.lang:
		return r.callDrawing(req, g.Text)
	case !w.singly && w.queues:
		return r.callQueued(req)
	}
	return r.callRenewed(req)
}

// callDrawing has the worker make the inputs itself.
func (r *round) callDrawing(req protocol.Request, generator string) (protocol.Reply, error) {
	w, in := r.worker, r.input
	req.Fresh, req.Func, req.Size, req.Distribution, req.Seed = true, generator, in.Size, in.Distribution, r.inputs.Seed()
	rep, err := w.ask(w.placed(req, in.Axes), r.limitsFor(req.Calls))
	w.input, w.drawn = nil, r.inputs.Skip(max(1, rep.Calls))
	return rep, err
}

// callQueued hands the worker all inputs of the batch first.
func (r *round) callQueued(req protocol.Request) (protocol.Reply, error) {
	w := r.worker
	for range req.Calls {
		if err := w.Hold(r.inputs.Next()); err != nil {
			return protocol.Reply{}, err
		}
		if _, err := w.Ask(protocol.Request{Op: "queue"}); err != nil {
			return protocol.Reply{}, err
		}
		w.input, w.drawn = nil, w.input // the call may change it
	}
	req.Queued = true
	return w.ask(req, r.limitsFor(req.Calls))
}

// callRenewed makes one call, after giving the candidate an input and the state that belongs to it.
func (r *round) callRenewed(req protocol.Request) (protocol.Reply, error) {
	w := r.worker
	if err := w.turnTo(r.inputs.Next(), false); err != nil {
		return protocol.Reply{}, err
	}
	if _, err := w.setUp(r.c, r.limits); err != nil {
		return protocol.Reply{}, err
	}
	req.Calls = 1
	rep, err := w.ask(req, r.limits)
	w.input, w.drawn = nil, w.input // the call may have changed it
	return rep, err
}
