package worker

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A longRun follows a first call with as many as show what a process holds after a while.
// Its calls get their inputs as timed ones do, so where those vary none is used twice.
type longRun struct {
	*round
	found *driver.Profile
	calls int // so far, after the first
}

func (program *Program) runLong(w *process, t *driver.Track, p *driver.Profile) error {
	const slowCall = 500e6
	counts, first := p.Allocs != nil, p.AllocBytes
	if p.First > slowCall && counts && *p.Allocs == 0 {
		p.Retained, p.PeakHeap = new(0.0), new(int64)
		return nil
	}
	own := *t
	own.Parallel = true // so that it is kept on no core
	l := &longRun{found: p, round: &round{
		timing: &timing{program: program, track: &own, runs: 1}, running: running{program, w}, input: t.Input(0), limits: w.roomy(),
	}}
	l.limits.Memory += w.site.Limits().Memory + 32<<20 // for the garbage of many calls
	l.making = l.limits.Timeout                        // a generator's time is not known yet
	if t.Varied() {
		l.inputs, w.singly = l.input.Sequence(), w.singly || t.Singly
	}
	if err := l.warm(); err != nil {
		return err
	}
	if l.can.Weighs {
		if err := l.weigh(); err != nil {
			return err
		}
	}
	if read := l.used.PerCall(); counts && l.used.HasCounts() {
		allocs := read[metric.Allocs.Name]
		p.Cold = *p.Allocs > 1.01*allocs
		p.Allocs, p.AllocBytes = &allocs, new(read[metric.AllocBytes.Name])
	}
	if err := l.peakHeap(first); err != nil || w.dead {
		return err
	}
	if p.AllocBytes != nil && *p.AllocBytes == 0 || p.Peak == 0 {
		return nil
	}
	return l.settle()
}

// double makes as many calls as there have been, and tallies only those. What grows by
// doubling, as a slice or a map does, takes at least one step within them.
func (l *longRun) double() error {
	l.used = driver.Tally{}
	calls, ns := max(1, l.calls), 0.0
	for left := calls; left > 0; {
		b, err := l.Time(left, driver.Counted)
		if err != nil {
			return err
		}
		left, ns = left-b.Calls, ns+b.NS
	}
	l.calls, l.found.Estimate = l.calls+calls, ns/float64(calls)
	return nil
}

// warm fills pools and tables, and makes enough calls to meet what is allocated only now and then.
func (l *longRun) warm() error {
	const enough, brief, patience = 256, time.Millisecond, 5 * time.Millisecond
	if l.found.First > 100e6 && l.can.Weighs { // the first call will have to do
		return nil
	}
	for began := time.Now(); time.Since(began) < brief || l.calls < enough && time.Since(began) < patience; {
		if err := l.double(); err != nil {
			return err
		}
	}
	return nil
}

// weigh finds what each call adds to the live heap for good. It doubles the calls until that stops
// growing, as a bounded cache or noise does, or until the growth is endless.
func (l *longRun) weigh() error {
	l.found.Retained = new(0.0)
	if l.used.HasCounts() && l.used.PerCall()[metric.AllocBytes.Name] == 0 && !l.can.NetAllocs {
		return nil
	}
	g, began := growth{room: min(mostGrown, l.site.Limits().Memory/8)}, time.Now()
	before, err := l.live()
	if err != nil {
		return err
	}
	for {
		calls := max(1, l.calls)
		if err := l.double(); err != nil {
			return err
		}
		now, err := l.live()
		if err != nil || now-before < int64(calls) {
			return err
		}
		g.add(calls, now-before)
		if g.fades() {
			return nil
		}
		if g.ends(time.Since(began)) {
			l.found.Retained = new(g.retained())
			return nil
		}
		before = now
	}
}

// hold lets go of the calls' inputs and answers for another input. The candidate keeps its state, unless that belongs to one input.
func (l *longRun) hold(in *input.Input) error {
	w := l.worker
	if err := w.turnTo(in, true); err != nil || l.inputs == nil || in.HasArgument() {
		return err
	}
	_, err := w.setUp(l.c, l.limits)
	return err
}

// live returns the bytes that are live with the round's own input, from any fixed origin.
func (l *longRun) live() (int64, error) {
	if err := l.hold(l.input); err != nil {
		return 0, err
	}
	rep, err := l.worker.Ask(protocol.Request{Op: "live"})
	return rep.Live, err
}

// peakHeap slows the call down, so its failure is only a missing figure. It is given what the first call allocated.
func (l *longRun) peakHeap(first *float64) error {
	w, p := l.worker, l.found
	if first != nil && *first == 0 {
		p.PeakHeap = new(int64)
		return nil
	}
	req := protocol.Request{Op: "heap"}
	if l.inputs != nil {
		req.Calls = 1 // a second try would repeat the input
		if err := l.hold(l.inputs.Next()); err != nil {
			return err
		}
	}
	rep, err := w.ask(req, w.roomy())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		w.site.Job.Meter.Detail("no peak heap: " + f.Message)
		return nil
	}
	if l.inputs != nil {
		w.input = nil // the call may have changed it
	}
	p.PeakHeap, p.AllocBytes, p.Allocs = rep.PeakHeap, cmp.Or(p.AllocBytes, amount(rep.AllocBytes)), cmp.Or(p.Allocs, amount(rep.Allocs))
	if w.can.WatchAllocates && p.PeakHeap != nil {
		*p.PeakHeap = min(*p.PeakHeap, int64(*first)) // the rest is what watching the collector allocates
	}
	return err
}

// settle raises the profile's peak to that of a long run.
func (l *longRun) settle() error {
	w, p := l.worker, l.found
	if l.can.Weighs {
		if err := l.hold(l.input); err != nil {
			return err
		}
	}
	if _, err := w.Ask(protocol.Request{Op: "collect"}); err != nil {
		return err
	}
	held := w.child.RSS()
	p.Peak = max(p.Peak, held)
	switch {
	case p.Retained != nil && *p.Retained > 0: // it has no steady state
		return nil
	case l.can.Settles:
		return l.addGoal(held)
	case p.Estimate > 100e6: // a slow call has met its collections
		return nil
	}
	return l.watchGarbage()
}

// addGoal asks the collector how far it lets the heap grow when it finds a call at its peak.
// Garbage fills that room sooner or later, however few bytes a call leaves, so no call is needed.
func (l *longRun) addGoal(held int64) error {
	p := l.found
	inCall := *cmp.Or(p.PeakHeap, new(int64))
	rep, err := l.worker.Ask(protocol.Request{Op: "settle", Size: int(inCall)})
	if rep.Uncollected {
		p.Retained = new(math.Ceil(*p.AllocBytes))
	} else {
		p.Peak = max(p.Peak, held+inCall+rep.Headroom)
	}
	return err
}

// watchGarbage makes calls while the process grows. It looks between them, when a generator holds nothing.
func (l *longRun) watchGarbage() error {
	const brief, patience, looks = 20 * time.Millisecond, 400 * time.Millisecond, 8
	const pages = 128 << 10
	p, began, highest := l.found, time.Now(), l.worker.child.RSS()
	for calls := 1; ; calls = min(2*calls, driver.MostCalls) {
		before := highest
		for range looks {
			if _, err := l.Time(calls, driver.Plain); err != nil {
				return err
			}
			highest = max(highest, l.worker.child.RSS())
			p.Peak = max(p.Peak, highest)
			if time.Since(began) > patience || p.Peak > l.site.Limits().Memory/2 {
				return nil
			}
		}
		if time.Since(began) > brief && highest < before+pages {
			return nil
		}
	}
}
