package worker

import (
	"cmp"
	"errors"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Profile watches a first call, and then estimates the time and the allocations of later ones.
func (program *Program) Profile(in *input.Input, p *driver.Profile) error {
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
	p.First, p.Estimate, p.OutputBytes, p.AllocBytes, p.Allocs = rep.NS, rep.NS, rep.OutputBytes, rep.AllocBytes, rep.Allocs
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
	first := p.AllocBytes
	if err := w.estimate(p); err != nil {
		return err
	}
	return w.peakHeap(p, first)
}

func (w *process) watchOnce(c result.Candidate, p *driver.Profile) (protocol.Reply, error) {
	stop := w.child.Watch()
	defer func() { p.Usage = stop() }()
	if _, err := w.setUp(c, w.site.Limits()); err != nil {
		return protocol.Reply{}, err
	}
	return w.ask(protocol.Request{Op: "once", Name: c.Name}, w.site.Limits())
}

// estimate times ever larger batches until the clock can resolve one, and takes the counts of
// allocations from the last. The first call is no guide, since it may fill pools and tables and fault pages in.
func (w *process) estimate(p *driver.Profile) error {
	const resolved, long, slow = 50e3, 5e6, 500e6
	allocates := p.Allocs != nil && *p.Allocs > 0
	if p.First > slow && !allocates {
		return nil
	}
	lim := w.roomy()
	lim.Memory += w.site.Limits().Memory + 32<<20 // for the garbage of many calls
	var used driver.Tally
	batch := func(calls int) (resolves bool, err error) {
		rep, err := w.ask(protocol.Request{Op: "time", Calls: calls, Count: allocates}, lim)
		used, p.Estimate = driver.Tally{}, rep.NS/float64(max(1, rep.Calls))
		used.Add(rep)
		return rep.NS >= resolved || rep.Calls < calls || calls > 1e6, err
	}
	done, err := batch(1)
	for calls := 8; !done && err == nil; calls *= 8 {
		done, err = batch(calls)
	}
	lim.Timeout *= 3
	if err == nil && allocates && p.Estimate < long { // for what is allocated only now and then
		_, err = batch(max(3, int(long/max(p.Estimate, 10))))
	}
	if allocs, bytes, known := used.Allocations(); known {
		p.Cold = float64(*p.Allocs) > 1.01*float64(allocs)
		p.Allocs, p.AllocBytes = new(allocs), new(bytes)
	}
	return err
}

// peakHeap slows the call down, so its failure is only a missing figure. It is given what the first call allocated.
func (w *process) peakHeap(p *driver.Profile, first *int64) error {
	if first != nil && *first == 0 {
		p.PeakHeap = first
		return nil
	}
	rep, err := w.ask(protocol.Request{Op: "heap"}, w.roomy())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		w.site.Job.Meter.Detail("no peak heap: " + f.Message)
		return nil
	}
	p.PeakHeap, p.AllocBytes, p.Allocs = rep.PeakHeap, cmp.Or(p.AllocBytes, rep.AllocBytes), cmp.Or(p.Allocs, rep.Allocs)
	if w.can.WatchAllocates && p.PeakHeap != nil && *p.PeakHeap > *first {
		p.PeakHeap = first // the rest is what watching the collector allocates
	}
	return err
}
