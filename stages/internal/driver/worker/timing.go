package worker

import (
	"cmp"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/protocol"
)

// Driver returns the function's driver on a track.
func (p *Program) Driver(t *driver.Track, found driver.Profile) driver.Driver {
	t.Parallel = t.Parallel || !p.can.Serial
	return &timing{program: p, track: t, copies: found.Spoils, runs: 1}
}

// A timing is what the rounds of one function have learnt.
type timing struct {
	program *Program
	track   *driver.Track
	copies  bool    // it changes its input
	call    float64 // nanoseconds of a call in the latest sample
	busy    int     // its samples that never waited, less the others
	runs    int     // so far, the profile's included
}

func (t *timing) Link(from, to int) error {
	return t.program.site.Link(t.program.c.Code.Lang, from, to)
}

type round struct {
	*timing
	running
	input    *input.Input
	limits   proc.Limits
	used     driver.Tally
	setup    float64 // nanoseconds
	headroom int64   // of its heap
	warmed   bool
}

func (t *timing) Open(number int, phase float64) (driver.Round, error) {
	w, err := t.program.pool.start(nil, t.program.c.Code.Lang, number)
	if err != nil {
		return nil, err
	}
	r := &round{timing: t, running: running{t.program, w}, input: t.track.Input(number)}
	if err := r.begin(phase); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *round) begin(phase float64) (err error) {
	if r.can.Settles {
		r.worker.late = &r.used
	}
	r.meet()
	if err := r.worker.prepare(r.c, r.input, r.copies, r.track.GCOff); err != nil {
		return err
	}
	// The monitor starts threads for code that waits, and they would be as calm as itself.
	if r.can.Monitored && r.busy >= 0 {
		r.worker.child.CalmMonitor()
	}
	r.worker.singly = r.track.Singly
	r.worker.varyFrom(r.input)
	// Many calls leave more garbage than one, before the collector comes round.
	r.limits = r.worker.roomy()
	r.limits.Memory += r.site.Limits().Memory + 32<<20
	if r.setup, err = r.worker.setUp(r.c, r.limits); err != nil {
		return driver.Numbered(err, r.runs+1)
	}
	if !r.can.Settles {
		return nil
	}
	rep, err := r.worker.Ask(protocol.Request{Op: "settle", Phase: phase})
	if !r.track.GCOff {
		r.headroom = rep.Headroom
	}
	return err
}

func (r *round) meet() {
	r.worker.core = r.track.Core
	if r.track.Parallel {
		r.worker.core = 0
	}
}

func (r *round) Time(calls, lead int) (driver.Batch, error) {
	r.runs++
	lim := r.limits
	// The timeout is for one call, and a sample that covers a period has many.
	if expected := time.Duration(float64(calls-1) * r.call); lim.Timeout > 0 && 20*expected > lim.Timeout {
		lim.Timeout += (20 * expected).Round(time.Millisecond)
	}
	req := protocol.Request{Op: "time", Name: r.c.Name, Calls: calls, Lead: lead, Count: true}
	if r.can.Settles && !r.worker.singly {
		req.Count, req.Defer = r.warmed, !r.copies && !r.track.GCOff
	}
	r.meet()
	rep, err := r.worker.ask(req, lim)
	r.used.Add(rep)
	r.track.Parallel = r.track.Parallel || err == nil && !rep.Serial
	s := driver.Batch{
		NS: rep.NS, Calls: max(1, rep.Calls), CPU: float64(*cmp.Or(rep.CPU, new(int64))), Busy: rep.Busy, Helped: rep.Helped,
		Collections: rep.Collections, Garbage: float64(rep.Garbage), Headroom: float64(cmp.Or(rep.Headroom, r.headroom)),
	}
	if !r.can.Settles && rep.Counted > 0 && rep.AllocBytes != nil {
		s.Garbage = float64(*rep.AllocBytes) / float64(rep.Counted) * float64(s.Calls)
	}
	r.call = s.NS / float64(s.Calls)
	if s.Busy {
		r.busy++
	} else {
		r.busy--
	}
	return s, driver.Numbered(err, r.runs)
}

func (r *round) Warmed() {
	r.used, r.warmed = driver.Tally{}, true
	if r.worker.next != nil {
		r.worker.next = r.input.Following(input.Timed)
	}
}

// Spoiled catches a candidate that changes only some inputs, such as a sort
// that leaves sorted data alone. It gets copies from then on.
func (r *round) Spoiled() (bool, error) {
	if err := r.worker.conclude(r.input, r.limits); err != nil {
		return false, driver.Numbered(err, r.runs+1)
	}
	if r.copies {
		return false, nil
	}
	rep, err := r.worker.Ask(protocol.Request{Op: "spoiled"})
	r.copies = rep.Spoiled
	return rep.Spoiled, err
}

func (r *round) Read() (map[string]float64, error) {
	read := r.used.PerCall()
	if r.setup > 0 {
		read[metric.Setup.Name] = r.setup
	}
	return read, nil
}

func (r *round) Answer() (*driver.Answer, error) {
	a, err := r.running.Answer()
	if err != nil {
		return nil, driver.Numbered(err, r.runs)
	}
	// A shared worker will hold a rival's answer next, and another variant's lacks the checks.
	if a.Holder != r.worker || !r.site.IsTree() {
		a.Holder = nil
	}
	return a, nil
}
