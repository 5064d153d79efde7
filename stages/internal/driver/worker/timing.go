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
	wall    float64 // nanoseconds of a call in the latest batch, with the making of its input
	own     float64 // the same without that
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
	inputs   *input.Sequence  // if every call has its own
	history  []driver.Stretch // of its arguments
	making   time.Duration    // of the round's input
	limits   proc.Limits
	used     driver.Tally
	setup    float64 // nanoseconds
	warmed   bool
	headroom int64 // of its heap
}

func (t *timing) Open(number int, phase float64) (driver.Round, error) {
	r, err := t.open(number, phase)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (t *timing) open(number int, phase float64, env ...string) (*round, error) {
	w, err := t.program.pool.start(nil, t.program.c.Code.Lang, number, env...)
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
	r.meet()
	began := time.Now()
	if err := r.worker.prepare(r.c, r.input, r.copies && (!r.track.Varied() || r.input.HasArgument()), r.track.GCOff); err != nil {
		return err
	}
	r.making = time.Since(began)
	// The monitor starts threads for code that waits, and they would be as calm as itself.
	if r.can.Monitored && r.busy >= 0 {
		r.worker.child.CalmMonitor()
	}
	r.worker.singly, r.worker.sampling = r.track.Singly, true
	if r.track.Varied() {
		r.inputs = r.input.Sequence()
	}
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

// limitsFor returns the limits of a batch. The study's timeout is for one call, without the making of its input.
func (r *round) limitsFor(calls int) proc.Limits {
	lim := r.limits
	expected := time.Duration(float64(calls-1) * r.wall)
	if r.inputs != nil && !r.input.HasArgument() {
		expected += r.making / 4
	}
	if lim.Timeout > 0 && 20*expected > lim.Timeout {
		lim.Timeout += (20 * expected).Round(time.Millisecond)
	}
	return lim
}

// longCall is the nanoseconds from which reading the clock after each call is lost in its time. The
// examined calls alone would then be too few for a percentile.
const longCall = 20e3

func (r *round) Time(calls int, manner driver.Manner) (driver.Batch, error) {
	r.runs++
	req := protocol.Request{Op: "time", Name: r.c.Name, Calls: min(calls, driver.MostCalls), Each: manner == driver.Examined}
	req.Each = req.Each || r.warmed && r.own >= longCall
	req.Count = manner != driver.Plain || !r.can.Settles                   // which alone tells its garbage unasked
	if manner == driver.Examined && !r.worker.draws && r.own >= longCall { // a worker without the newer members times only whole batches
		req.Calls = 1
	}
	r.meet()
	began := time.Now()
	rep, err := r.call(req)
	r.wall = float64(time.Since(began)) / float64(max(1, rep.Calls))
	r.own = rep.NS / float64(max(1, rep.Calls))
	counted := rep.Counted
	if manner == driver.Plain && !r.warmed {
		rep.Counted = 0
	}
	if rep.Calls == 1 && req.Each && rep.Each == nil {
		rep.Each = []float64{rep.NS}
	}
	r.used.Add(rep)
	r.track.Parallel = r.track.Parallel || err == nil && !rep.Serial
	s := driver.Batch{
		NS: rep.NS, Calls: max(1, rep.Calls), Each: rep.Each, CPU: float64(*cmp.Or(rep.CPU, new(int64))), Busy: rep.Busy, Helped: rep.Helped,
		Collections: rep.Collections, Garbage: float64(rep.Garbage), Headroom: float64(cmp.Or(rep.Headroom, r.headroom)),
	}
	if !r.can.Settles && counted > 0 && rep.AllocBytes != nil {
		s.Garbage = float64(*rep.AllocBytes) / float64(counted) * float64(s.Calls)
	}
	if s.Busy {
		r.busy++
	} else {
		r.busy--
	}
	return s, driver.Numbered(err, r.runs)
}

func (r *round) Warmed(calls int) {
	r.used.Warmed()
	r.warmed = true
	if r.inputs != nil {
		r.inputs.EndAfter(calls)
	}
}

// Spoiled catches a candidate that changes only some of the inputs that repeat, such as
// a sort that leaves sorted data alone. It gets copies from then on.
func (r *round) Spoiled() (bool, error) {
	r.worker.sampling = false
	if r.c.Teardown != nil && r.warmed { // a sample's answer may be a part of what the teardown has cleared
		if r.inputs != nil {
			r.inputs.EndAfter(1)
		}
		if _, err := r.call(protocol.Request{Op: "time", Name: r.c.Name, Calls: 1}); err != nil {
			return false, driver.Numbered(err, r.runs+1)
		}
	}
	if r.copies || r.inputs != nil {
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
	a.History = r.history
	// A shared worker will hold a rival's answer next, and another variant's lacks the checks.
	if a.Holder != r.worker || !r.site.IsTree() {
		a.Holder = nil
	}
	return a, nil
}
