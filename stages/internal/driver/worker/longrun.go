package worker

import (
	"math"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/protocol"
)

// A longRun follows a first call with as many as show what a process holds after a while.
// Its calls get their inputs as timed ones do.
type longRun struct {
	*round
	found *driver.Profile
	calls int // so far, after the first
}

func (program *Program) runLong(w *process, t *driver.Track, p *driver.Profile) error {
	const slowCall = 500e6
	counts := p.Allocs != nil
	if p.First > slowCall && counts && *p.Allocs == 0 {
		p.Retained = new(0.0)
		return nil
	}
	own := *t
	own.Parallel = true // so that it is kept on no core
	l := &longRun{found: p, round: &round{
		timing: &timing{program: program, track: &own, runs: 1}, running: running{program, w}, input: t.Input(0), limits: w.roomy(),
	}}
	l.limits.Memory += w.site.Limits().Memory + 32<<20 // for the garbage of many calls
	l.making = l.limits.Timeout                        // a generator's time is not known yet
	if t.Varied() && l.can.Weighs {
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
		return l.holdOwnInput()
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
		if g.ends(time.Since(began)) {
			l.found.Retained = new(g.retained())
			return nil
		}
		before = now
	}
}

// holdOwnInput lets go of the calls' inputs and answers, and keeps the candidate's state.
func (l *longRun) holdOwnInput() error {
	w := l.worker
	if err := w.turnTo(l.input, true); err != nil || l.inputs == nil || !l.track.Singly || l.input.HasArgument() {
		return err
	}
	_, err := w.setUp(l.c, l.limits) // the state was another input's
	return err
}

// live returns the bytes that are live with the round's own input, from any fixed origin.
func (l *longRun) live() (int64, error) {
	if err := l.holdOwnInput(); err != nil {
		return 0, err
	}
	rep, err := l.worker.Ask(protocol.Request{Op: "live"})
	return rep.Live, err
}

// settle raises the profile's peak to that of a long run. Garbage fills the heap up to the collector's goal,
// however few bytes a call leaves, so that much is added to what the process holds. Calls on one
// input, which leave no generator's garbage, then show how far what they hold meanwhile raises that goal.
func (l *longRun) settle() (err error) {
	w, p := l.worker, l.found
	if _, err := w.Ask(protocol.Request{Op: "collect"}); err != nil {
		return err
	}
	peak := w.child.RSS()
	defer func() { p.Peak = max(p.Peak, peak) }()
	if p.Retained != nil && *p.Retained > 0 { // it has no steady state
		return nil
	}
	if l.can.Settles {
		rep, err := w.Ask(protocol.Request{Op: "settle"})
		if err != nil {
			return err
		}
		if rep.Uncollected {
			p.Retained = new(math.Ceil(*p.AllocBytes))
			return nil
		}
		peak += rep.Headroom
		if *p.AllocBytes < float64(rep.Headroom)/16 { // what a call holds while it runs hardly moves the goal
			return nil
		}
	}
	if p.Spoils || p.Estimate > 100e6 { // copies would count, and a slow call has met its collections
		return nil
	}
	stop := w.child.Watch()
	err = l.repeat()
	peak = max(peak, stop().Peak)
	return err
}

// repeat calls on the one input. Where the collector's goal is not known, it goes on while the process grows.
func (l *longRun) repeat() error {
	const brief, patience = 20 * time.Millisecond, 400 * time.Millisecond
	l.inputs, l.calls = nil, 0
	estimate, began := l.found.Estimate, time.Now()
	defer func() { l.found.Estimate = estimate }() // of fresh inputs
	for before := l.worker.child.RSS(); ; {
		if err := l.double(); err != nil {
			return err
		}
		rss, spent := l.worker.child.RSS(), time.Since(began)
		grows := !l.can.Settles && rss > before+before/20 && spent < patience
		if spent > brief && !grows || rss > l.site.Limits().Memory/2 {
			return nil
		}
		before = rss
	}
}
