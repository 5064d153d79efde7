package harness

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Profile is what one call shows in a process of its own, apart from the
// timed ones. A nil figure could not be had.
type Profile struct {
	// Usage is of the whole process tree. For a function it takes in the runtime,
	// one input and the set-up, but not what making the input left behind.
	proc.Usage
	First       float64 // nanoseconds of that call, which are no timing
	Estimate    float64 // nanoseconds of a later call, roughly
	Untimed     float64 // nanoseconds around each call: its prepare, its teardown, the making of its input
	Spoils      bool    // the call changed its input
	OutputBytes *int64  // of a command, or of a function that gives text or bytes

	PeakHeap   *int64 // most bytes live at once during a call, beyond its input
	AllocBytes *int64 // of a call after the first, where the worker can say
	Allocs     *int64
	Cold       bool // the first call made over 1% more allocations than that
}

// PeakRSS returns the peak, or nil if it could not be read.
func (p Profile) PeakRSS() *int64 {
	if p.Peak == 0 {
		return nil
	}
	return &p.Peak
}

// Profile makes the memory pass for one candidate and input. This is where the
// memory budget applies exactly; the profile holds the peak even if it is blown.
// That of a Go function is made once in a run, for all the stages that ask.
func (k *Kit) Profile(name string, in *Input) (Profile, error) {
	c, g := k.Candidate(name), k.generatorOf(in) // another language's runs in a process that is not the profile's own
	if c.Code.Lang != result.Go || c.Server != nil || k.kitOf[name] != k || g != nil && g.Lang != result.Go {
		return k.profile(name, in)
	}
	code := *k.proposal
	code.Metrics = nil
	config := k.job.Step.Config.Values([]string{"vary", "timeout", "memory_budget"})
	id := fmt.Sprintf("profile %q %s %s %d %v %d", name, cache.KeyOf(code), cache.KeyOf(in.Case), in.Seed, config, proc.Pauses())
	return exec.SharedCalls(k.job, id, func() (Profile, error) { return k.profile(name, in) })
}

func (k *Kit) profile(name string, in *Input) (p Profile, err error) {
	server, err := k.ServeUntimed(name, in.Case)
	if err != nil {
		return p, numbered(err, 1)
	}
	defer server.Close()
	err = server.during(func() (err error) {
		c, kit := k.Candidate(name), k.kitOf[name]
		if c.Code.Lang != result.Command {
			return kit.profileFunction(c, in, &p)
		}
		p.Untimed, err = kit.between(c, in, func() error { return kit.profileCommand(c, in, &p) })
		return err
	})
	if _, peak := server.Usage(); p.Peak > 0 {
		p.Peak += peak
		for i := range p.Samples {
			p.Samples[i].RSS += peak
		}
	}
	if in.ExpectsError() {
		p.OutputBytes = nil
	}
	if p.Unavailable != "" {
		k.job.Meter.Detail(fmt.Sprintf("no RSS for %s, %s: %s", name, in.Label(), p.Unavailable))
	}
	if p.Untraced {
		k.job.Meter.Detail(fmt.Sprintf("%s, %s could not be traced: its peak RSS is that of its largest process, or the highest sample", name, in.Label()))
	}
	if err == nil && p.Peak > k.limits().Memory {
		err = k.overBudget()
	}
	return p, numbered(err, 1)
}

func (k *Kit) profileCommand(c result.Candidate, in *Input, p *Profile) error {
	spec, err := k.candidateCommand(c, in)
	if err != nil {
		return err
	}
	return k.noticingEdits(c, spec, func() error {
		outcome, usage, err := proc.Profile(k.job.Context, spec, k.limits())
		p.Usage, p.First, p.Estimate = usage, float64(outcome.Elapsed), float64(outcome.Elapsed)
		if err == nil {
			p.OutputBytes = &outcome.OutputBytes
		}
		return k.ended(c, in, outcome, err)
	})
}

func (k *Kit) profileFunction(c result.Candidate, in *Input, p *Profile) error {
	w, err := k.start(c.Code.Lang, 0)
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.prepare(c, in, false, false); err != nil {
		return err
	}
	if _, err := w.ask(protocol.Request{Op: "collect"}, k.untimedLimits()); err != nil {
		return err
	}
	rep, err := w.watchOnce(c, p)
	if err != nil || p.Peak > k.limits().Memory {
		return err
	}
	p.First, p.Estimate, p.OutputBytes, p.AllocBytes, p.Allocs = rep.NS, rep.NS, rep.OutputBytes, rep.AllocBytes, rep.Allocs
	if rep, err = w.ask(protocol.Request{Op: "spoiled"}, k.untimedLimits()); err != nil {
		return err
	}
	if p.Spoils = rep.Spoiled; p.Spoils {
		w.input = nil
		if err := w.prepare(c, in, true, false); err != nil {
			return err
		}
		if _, err := w.setUp(c, w.roomy()); err != nil {
			return err
		}
	}
	w.varyFrom(in)
	first := p.AllocBytes
	if err := w.estimate(p); err != nil {
		return err
	}
	p.Untimed = w.untimed
	return w.peakHeap(p, first)
}

func (w *worker) watchOnce(c result.Candidate, p *Profile) (protocol.Reply, error) {
	stop := w.child.Watch()
	defer func() { p.Usage = stop() }()
	if _, err := w.setUp(c, w.kit.limits()); err != nil {
		return protocol.Reply{}, err
	}
	return w.ask(protocol.Request{Op: "once", Name: c.Name}, w.kit.limits())
}

// estimate times ever larger batches until the clock can resolve one, and takes the counts of
// allocations from the last. The first call is no guide, since it may fill pools and tables and fault pages in.
func (w *worker) estimate(p *Profile) error {
	const resolved, long, slow = 50e3, 5e6, 500e6
	allocates := p.Allocs != nil && *p.Allocs > 0
	if p.First > slow && !allocates {
		return nil
	}
	lim := w.roomy()
	lim.Memory += w.kit.limits().Memory + 32<<20 // for the garbage of many calls
	var used tally
	batch := func(calls int) (resolves bool, err error) {
		rep, err := w.ask(protocol.Request{Op: "time", Calls: calls, Count: allocates}, lim)
		used, p.Estimate = tally{}, rep.NS/float64(max(1, rep.Calls))
		used.add(rep)
		return rep.NS >= resolved || rep.Calls < calls || calls > 1e6, err
	}
	done, err := batch(1)
	for calls := 8; !done && err == nil; calls *= 8 {
		done, err = batch(calls)
	}
	if lim.Timeout *= 3; err == nil && allocates && p.Estimate < long { // for what is allocated only now and then
		_, err = batch(max(3, int(long/max(p.Estimate, 10))))
	}
	if used.counted > 0 {
		p.Cold = float64(*p.Allocs) > 1.01*float64(used.allocs/used.counted)
		p.Allocs, p.AllocBytes = new(used.allocs/used.counted), new(used.bytes/used.counted)
	}
	return err
}

// peakHeap slows the call down, so its failure is only a missing figure. It is given what the first call allocated.
func (w *worker) peakHeap(p *Profile, first *int64) error {
	if first != nil && *first == 0 {
		p.PeakHeap = first
		return nil
	}
	rep, err := w.ask(protocol.Request{Op: "heap"}, w.roomy())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		w.kit.job.Meter.Detail("no peak heap: " + f.Message)
		return nil
	}
	p.PeakHeap, p.AllocBytes, p.Allocs = rep.PeakHeap, cmp.Or(p.AllocBytes, rep.AllocBytes), cmp.Or(p.Allocs, rep.Allocs)
	if w.lang == result.Go && p.PeakHeap != nil && *p.PeakHeap > *first {
		p.PeakHeap = first // the rest is what watching the collector allocates
	}
	return err
}
