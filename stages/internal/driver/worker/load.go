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
	worker *process
	limits proc.Limits
	cpu    time.Duration
	peak   int64
	local  bool // it is no client of a server
}

// Loaded readies a candidate for load. Its language must have the ability to drive.
func (p *Pool) Loaded(c result.Candidate, t *driver.Track) *Loaded {
	return &Loaded{track: t, pool: p, site: p.site, c: c}
}

// Start begins a round: it draws the inputs and runs the set-up. The port is
// that of the candidate's server, which must be awake, or 0.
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
	if err := d.worker.prepare(d.c, d.track.Input(round), false, false); err != nil {
		return err
	}
	if err := d.fillPool(d.track.Input(round)); err != nil {
		return err
	}
	// Many calls leave more garbage than one, before the collector comes round.
	d.limits = d.worker.roomy()
	d.limits.Memory += d.site.Limits().Memory + 32<<20
	d.worker.child.Watch()() // resets the peak, which is not to be the generator's
	_, err = d.worker.setUp(d.c, d.limits)
	return err
}

// The most inputs of a pool, from a generator in the same worker and from one in another process. Both are powers of two.
const ownPool, foreignPool = 1 << 14, 16

// fillPool gives the worker the inputs of a round. The track's first pool is cut
// short if they are large or slow to draw, and all later ones have as many.
func (d *Loaded) fillPool(in *input.Input) error {
	w, req := d.worker, protocol.Request{Op: "pool", Name: d.c.Name, Calls: 1}
	if g := d.pool.generatorOf(in); g != nil && g.Lang == w.lang {
		req.Func, req.Size, req.Distribution, req.Seed = g.Text, in.Size, in.Distribution, in.Seed
		req.Calls, req.Count = cmp.Or(d.track.Pooled, ownPool), d.track.Pooled == 0
		rep, err := w.Ask(w.placed(req, in.Axes))
		d.track.Pooled = cmp.Or(d.track.Pooled, rep.Calls)
		return driver.GeneratorError(d.site, in, err)
	}
	for i := range uint32(foreignPool) {
		if _, err := w.Ask(req); err != nil || in.Generator == nil || i+1 == foreignPool {
			return err
		}
		if err := w.Hold(in.Reseeded(in.Seed + i + 1)); err != nil {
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
	lim := d.limits
	lim.Timeout = p.Duration + p.Timeout + 10*time.Second // the worker keeps the timeout itself
	rep, err := d.worker.send(protocol.Request{Op: "drive", Name: d.c.Name, Payload: protocol.Carry(protocol.Value{Kind: protocol.JSON, Data: plan})}, lim)
	d.peak = max(d.peak, rep.PeakRSS)
	if err != nil {
		return o, err
	}
	if rep.CPU != nil {
		d.cpu += time.Duration(*rep.CPU)
	}
	if err := json.Unmarshal(rep.Data, &o); err != nil {
		return o, err
	}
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
