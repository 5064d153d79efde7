package worker

import (
	"cmp"
	"errors"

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
	in := t.Input(0)
	return program.afterFirstCall(in, p, func(w *process) error {
		first := p.AllocBytes
		if err := program.runLong(w, t, p); err != nil {
			return err
		}
		return w.peakHeap(p, first)
	})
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

// peakHeap slows the call down, so its failure is only a missing figure. It is given what the first call allocated.
func (w *process) peakHeap(p *driver.Profile, first *float64) error {
	if first != nil && *first == 0 {
		p.PeakHeap = new(int64)
		return nil
	}
	rep, err := w.ask(protocol.Request{Op: "heap"}, w.roomy())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		w.site.Job.Meter.Detail("no peak heap: " + f.Message)
		return nil
	}
	p.PeakHeap, p.AllocBytes, p.Allocs = rep.PeakHeap, cmp.Or(p.AllocBytes, amount(rep.AllocBytes)), cmp.Or(p.Allocs, amount(rep.Allocs))
	if w.can.WatchAllocates && p.PeakHeap != nil {
		*p.PeakHeap = min(*p.PeakHeap, int64(*first)) // the rest is what watching the collector allocates
	}
	return err
}
