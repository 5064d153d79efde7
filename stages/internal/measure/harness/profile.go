package harness

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/measure/race"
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
// The counts of allocations may be those of the first call.
func (k *Kit) Profile(name string, in *Input) (Profile, error) { return k.profile(name, in, false) }

// SteadyProfile makes more calls, to count the allocations of a later one.
func (k *Kit) SteadyProfile(name string, in *Input) (Profile, error) {
	return k.profile(name, in, true)
}

func (k *Kit) profile(name string, in *Input, steady bool) (p Profile, err error) {
	server, err := k.ServeUntimed(name, in.Case)
	if err != nil {
		return p, numbered(err, 1)
	}
	defer server.Close()
	err = server.during(func() (err error) {
		c, kit := k.Candidate(name), k.kitOf[name]
		if c.Code.Lang != result.Command {
			return kit.profileFunction(c, in, steady, &p)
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

func (k *Kit) profileFunction(c result.Candidate, in *Input, steady bool, p *Profile) error {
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
	if err := w.estimate(p); err != nil {
		return err
	}
	p.Untimed = w.untimed
	// Whether a slow call is Cold decides on its warm-up.
	steady = steady || p.Estimate > race.UnwarmedAbove && k.job.Step.Config.Warmup == nil
	allocates := p.Allocs != nil && *p.Allocs > 0
	if err := w.peakHeap(p); err != nil || !allocates || !steady || w.dead {
		return err
	}
	return w.steadyAllocs(p)
}

// steadyAllocs replaces the counts of the first call, which fills pools and tables.
func (w *worker) steadyAllocs(p *Profile) error {
	const long, slow = 5e6, 500e6
	batches := []int{1, max(3, int(long/max(p.Estimate, 10)))}
	if p.Estimate > slow {
		batches = batches[:1]
	} else if p.Estimate > long {
		batches[1] = 1
	}
	var used tally
	for _, calls := range batches { // the last one counts
		lim := w.roomy()
		lim.Memory += w.kit.limits().Memory + 32<<20 // for the garbage of many calls
		lim.Timeout *= 3
		rep, err := w.ask(protocol.Request{Op: "time", Calls: calls, Count: true}, lim)
		if err != nil {
			return err
		}
		used = tally{}
		used.add(rep)
	}
	if used.counted > 0 {
		p.Cold = float64(*p.Allocs) > 1.01*float64(used.allocs/used.counted)
		p.Allocs, p.AllocBytes = new(used.allocs/used.counted), new(used.bytes/used.counted)
	}
	return nil
}

func (w *worker) watchOnce(c result.Candidate, p *Profile) (protocol.Reply, error) {
	stop := w.child.Watch()
	defer func() { p.Usage = stop() }()
	if _, err := w.setUp(c, w.kit.limits()); err != nil {
		return protocol.Reply{}, err
	}
	return w.ask(protocol.Request{Op: "once", Name: c.Name}, w.kit.limits())
}

// estimate times ever larger batches until the clock can resolve one. The first
// call is no guide, since it may fill tables and fault pages in.
func (w *worker) estimate(p *Profile) error {
	const resolved, slow = 50e3, 500e6
	lim := w.roomy()
	for calls := 1; p.First < slow; calls *= 8 {
		rep, err := w.ask(protocol.Request{Op: "time", Calls: calls}, lim)
		if err != nil {
			return err
		}
		p.Estimate = rep.NS / float64(max(1, rep.Calls))
		if rep.NS >= resolved || rep.Calls < calls || calls > 1e6 {
			break
		}
	}
	return nil
}

// peakHeap slows the call down, so its failure is only a missing figure.
func (w *worker) peakHeap(p *Profile) error {
	if p.AllocBytes != nil && *p.AllocBytes == 0 {
		p.PeakHeap = p.AllocBytes
		return nil
	}
	rep, err := w.ask(protocol.Request{Op: "heap"}, w.roomy())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		w.kit.job.Meter.Detail("no peak heap: " + f.Message)
		return nil
	}
	p.PeakHeap, p.AllocBytes, p.Allocs = rep.PeakHeap, cmp.Or(p.AllocBytes, rep.AllocBytes), cmp.Or(p.Allocs, rep.Allocs)
	if w.lang == result.Go && p.PeakHeap != nil && *p.PeakHeap > *p.AllocBytes {
		p.PeakHeap = p.AllocBytes // the rest is what watching the collector allocates
	}
	return err
}
