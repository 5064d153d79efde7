package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
	"github.com/assay/assay/templates/protocol"
)

// A Loaded is a function under load, in a worker that lives from Start to Stop and rests between turns.
type Loaded struct {
	track  *driver.Track
	pool   *Pool
	site   *build.Site
	c      result.Candidate
	spoils bool // it changes its input, so it gets copies of one that repeats, and of arguments
	worker *process
	input  *input.Input    // the round's own
	inputs *input.Sequence // if every operation has its own
	making time.Duration   // of the round's input
	first  float64
	limits proc.Limits
	cpu    time.Duration
	peak   int64
	local  bool // it is no client of a server
}

// Loaded readies a candidate for load. Its language must have the ability to drive.
func (p *Pool) Loaded(c result.Candidate, t *driver.Track, found driver.Profile) *Loaded {
	return &Loaded{track: t, pool: p, site: p.site, c: c, spoils: found.Spoils}
}

// Start begins a round: it runs the set-up, on the round's own input. The turns
// until Warmed are the warm-up. The port is that of the candidate's server, which must be awake, or 0.
func (d *Loaded) Start(round, port int) (err error) {
	if driver.HasSteps(d.c) {
		return d.site.Fault(d.c.Name, fmt.Sprintf("%q has a prepare or a teardown, but under load its calls overlap, so nothing can run between them; use setup", d.c.Name))
	}
	var env []string
	if port != 0 {
		env = append(env, fmt.Sprint("ASSAY_PORT=", port))
	}
	d.cpu, d.peak, d.local = 0, 0, port == 0
	if d.worker, err = d.pool.start(nil, d.c.Code.Lang, round, env...); err != nil {
		return err
	}
	d.input, d.inputs, d.first = d.track.Input(round), nil, 0
	began := time.Now()
	if err := d.worker.prepare(d.c, d.input, d.spoils, false); err != nil {
		return err
	}
	d.making = time.Since(began)
	// Many calls leave more garbage than one, before the collector comes round.
	d.limits = d.worker.roomy()
	d.limits.Memory += d.site.Limits().Memory + 32<<20
	d.worker.child.Watch()() // resets the peak, which is not to be the generator's
	if _, err := d.worker.setUp(d.c, d.limits); err != nil {
		return err
	}
	if d.track.Varied() || d.spoils {
		d.limits.Memory += 4 * segmentBytes // a segment, the garbage of its making, and the collector's headroom for both
	}
	if !d.track.Varied() {
		return d.timeFirst()
	}
	d.inputs = d.input.Sequence()
	d.inputs.Skip(warmUpSeeds)
	return nil
}

const (
	// warmUpSeeds after the round's own, those of the warm-up begin: half of all seeds away.
	warmUpSeeds = 1 << 30
	// segmentBytes is the most that the inputs take which a worker holds at once, unless one for each client takes more.
	segmentBytes = 16 << 20
)

// Warmed ends the warm-up. From here on all rivals get the same inputs, however many each has used.
func (d *Loaded) Warmed() {
	if d.inputs != nil {
		d.inputs = d.input.Sequence()
	}
}

// timeFirst makes the one call to which a repeating input is new. If that merely fails, so will the turns' own.
func (d *Loaded) timeFirst() error {
	rep, err := d.worker.send(protocol.Request{Op: "time", Name: d.c.Name, Calls: 1}, d.limits)
	if d.worker.dead {
		return err
	}
	d.first = rep.NS
	return nil
}

// First returns the nanoseconds of the process's first call if the input repeats, and otherwise 0.
func (d *Loaded) First() float64 { return d.first }

// supply has a request say where the inputs of its turn come from.
func (d *Loaded) supply(req protocol.Request, p drive.Plan) (protocol.Request, error) {
	w, in := d.worker, d.input
	if d.inputs == nil {
		return req, nil
	}
	if in.HasArgument() {
		req.Fresh, req.Seed = true, d.inputs.Seed()
		return req, nil
	}
	if g := d.pool.generatorOf(in); g != nil && g.Lang == w.lang {
		req.Fresh, req.Func, req.Size, req.Distribution, req.Seed = true, g.Text, in.Size, in.Distribution, d.inputs.Seed()
		return w.placed(req, in.Axes), nil
	}
	req.Queued = true
	return req, d.enqueue(p)
}

// enqueue hands the worker the inputs of a turn from another process, as many as time and memory allow.
func (d *Loaded) enqueue(p drive.Plan) error {
	began, bytes := time.Now(), 0
	for n := range p.Operations() {
		if n >= int64(max(1, p.Clients)) && (bytes > segmentBytes || time.Since(began) > p.Standstill()) {
			break
		}
		in := d.inputs.Next()
		v, err := in.Value()
		if err != nil {
			return err
		}
		bytes += len(v.Data)
		if err := d.worker.Hold(in); err != nil {
			return err
		}
		if _, err := d.worker.Ask(protocol.Request{Op: "queue"}); err != nil {
			return err
		}
	}
	return nil
}

// Drive runs one turn. The state stays from one to the next.
func (d *Loaded) Drive(p drive.Plan) (o drive.Outcome, err error) {
	p.Local, p.Timeout = d.local, cmp.Or(p.Timeout, drive.DefaultTimeout)
	plan, err := json.Marshal(p)
	if err != nil {
		return o, err
	}
	req, err := d.supply(protocol.Request{Op: "drive", Name: d.c.Name, Payload: protocol.Carry(protocol.Value{Kind: protocol.JSON, Data: plan})}, p)
	if err != nil {
		return o, err
	}
	lim := d.limits
	lim.Timeout = p.Duration + p.Timeout + 10*time.Second // the worker keeps the timeout itself
	if req.Fresh || d.spoils {
		lim.Timeout += 2 * (p.Standstill() + time.Duration(max(1, p.Clients))*d.making)
	}
	rep, err := d.worker.send(req, lim)
	d.peak = max(d.peak, rep.PeakRSS)
	if err != nil {
		return o, err
	}
	if req.Fresh {
		d.inputs.Skip(max(1, rep.Calls))
	}
	if err := json.Unmarshal(rep.Data, &o); err != nil {
		return o, err
	}
	d.cpu += o.CPU
	if o.Hung { // its calls would run on into the next turn
		d.Stop()
		return o, &result.Failure{Cause: string(proc.Timeout), Message: fmt.Sprintf("a call under load did not return within %v", p.Timeout)}
	}
	return o, nil
}

// Usage returns the processor time of all turns since Start, and the worker's peak RSS.
func (d *Loaded) Usage() (cpu time.Duration, peakRSS int64) { return d.cpu, d.peak }

// Stop ends the round.
func (d *Loaded) Stop() { d.worker.close() }
