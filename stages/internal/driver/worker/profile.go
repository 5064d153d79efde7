package worker

import (
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Profile watches a first call.
func (program *Program) Profile(in *input.Input, p *driver.Profile) error {
	return program.afterFirstCall(in, p, func(*process) error { return nil })
}

// ProfileLong watches a first call, and then finds what a long run of them holds and allocates.
func (program *Program) ProfileLong(t *driver.Track, p *driver.Profile) error {
	return program.afterFirstCall(t.Input(0), p, func(w *process) error { return program.runLong(w, t, p) })
}

// afterFirstCall watches a call in a new worker and, if that keeps the budget, goes on with the worker.
func (program *Program) afterFirstCall(in *input.Input, p *driver.Profile, then func(*process) error) error {
	c := program.c
	w, err := program.pool.startUntimed(c.Code.Lang, 0)
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.prepare(c, in, false, false); err != nil {
		return err
	}
	if _, err := w.Ask(protocol.Request{Op: "collect"}); err != nil {
		return err
	}
	rep, err := w.watchOnce(c, p)
	if err != nil || p.Peak > program.site.Limits().Memory {
		return err
	}
	p.First, p.Estimate, p.OutputBytes, p.AllocBytes, p.Allocs = rep.NS, rep.NS, rep.OutputBytes, amount(rep.AllocBytes), amount(rep.Allocs)
	if rep, err = w.Ask(protocol.Request{Op: "spoiled"}); err != nil {
		return err
	}
	p.Spoils = rep.Spoiled
	if p.Spoils {
		w.input = nil
		if err := w.prepare(c, in, true, false); err != nil {
			return err
		}
		if _, err := w.setUp(c, w.roomy()); err != nil {
			return err
		}
	}
	return then(w)
}

func amount(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

func (w *process) watchOnce(c result.Candidate, p *driver.Profile) (protocol.Reply, error) {
	stop := w.child.Watch()
	defer func() { p.Usage = stop() }()
	if _, err := w.setUp(c, w.site.Limits()); err != nil {
		return protocol.Reply{}, err
	}
	return w.ask(protocol.Request{Op: "once", Name: c.Name}, w.site.Limits())
}
