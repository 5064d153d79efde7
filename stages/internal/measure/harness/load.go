package harness

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
	"github.com/assay/assay/templates/protocol"
)

// A Driver puts a Go candidate under load, in a worker that lives for one round
// and rests between turns.
type Driver struct {
	track  *Track
	kit    *Kit
	c      result.Candidate
	worker *worker
	limits proc.Limits
	cpu    time.Duration
	peak   int64
}

// Driver returns a Go candidate ready for load. The track's Ready then builds its rounds.
func (t *Track) Driver(name string) *Driver {
	d := &Driver{track: t, kit: t.kit.kitOf[name], c: t.kit.Candidate(name)}
	if r := d.kit.runtimes[d.c.Code.Lang]; r != nil && r.ready != nil {
		t.runtimes = append(t.runtimes, r)
	}
	return d
}

// Start begins a round: it draws the inputs and runs the set-up. The port is
// that of the candidate's server, which must be awake, or 0.
func (d *Driver) Start(round, port int) (err error) {
	var env []string
	if port != 0 {
		env = append(env, fmt.Sprint("ASSAY_PORT=", port))
	}
	d.cpu, d.peak = 0, 0
	if d.worker, err = d.kit.startWith(nil, d.c.Code.Lang, round, env...); err != nil {
		return err
	}
	if err := d.worker.prepare(d.c, d.track.Input(round), false, false); err != nil {
		return err
	}
	d.limits = d.worker.roomy()
	_, err = d.worker.setUp(d.c, d.limits)
	return err
}

// Drive runs one turn. The state stays from one to the next.
func (d *Driver) Drive(p drive.Plan) (o drive.Outcome, err error) {
	plan, err := json.Marshal(p)
	if err != nil {
		return o, err
	}
	rep, err := d.worker.send(protocol.Request{Op: "drive", Name: d.c.Name, Payload: protocol.Carry(protocol.Value{Kind: protocol.JSON, Data: plan})}, d.limits)
	if err != nil {
		return o, err
	}
	return o, json.Unmarshal(rep.Data, &o)
}

// Usage returns the processor time of all turns since Start, and the worker's peak RSS.
func (d *Driver) Usage() (cpu time.Duration, peakRSS int64) { return d.cpu, d.peak }

// Stop ends the round.
func (d *Driver) Stop() { d.worker.close() }
