package worker

import (
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/templates/protocol"
)

// Caller returns a way to call the function for its answers.
func (p *Program) Caller() driver.Caller { return &caller{running: running{Program: p}} }

type caller struct {
	running
	spoils bool // it has changed an input
}

// Call gives a function the input itself if its worker sees changes, and a copy only once it has
// changed one, as a benchmark does. A copy has other addresses, so code that knows a
// sentinel by its address would otherwise be verified on other data than is timed.
func (c *caller) Call(in *input.Input) (err error) {
	if err := c.startFor(in); err != nil {
		return err
	}
	if !c.can.SeesChanges || c.spoils {
		return c.callOnce(in, true)
	}
	if err := c.callOnce(in, false); err != nil {
		c.worker.input = nil // it may be half changed
		return err
	}
	rep, err := c.worker.Ask(protocol.Request{Op: "spoiled"})
	if err != nil || !rep.Spoiled {
		return err
	}
	c.worker.input, c.spoils = nil, true
	return c.callOnce(in, true)
}

// startFor sees to it that there is a worker.
func (c *caller) startFor(in *input.Input) (err error) {
	if c.worker == nil || c.worker.dead {
		c.worker, err = c.pool.startUntimed(c.c.Code.Lang, makerOf(c.c.Code.Lang, in.Round))
	}
	return err
}

func (c *caller) callOnce(in *input.Input, copies bool) error {
	w := c.worker
	if err := w.prepare(c.c, in, copies, false); err != nil {
		return err
	}
	lim := w.roomy()
	if _, err := w.setUp(c.c, lim); err != nil {
		return err
	}
	_, err := w.ask(protocol.Request{Op: "time", Name: c.c.Name, Calls: 1}, lim)
	return err
}

func (c *caller) Again(in *input.Input) error {
	if c.worker.dead {
		return c.Call(in)
	}
	if in.HasArgument() {
		c.worker.copies = true // the argument may be a part of the input
		if err := c.worker.turnTo(in, true); err != nil {
			return err
		}
	}
	_, err := c.worker.ask(protocol.Request{Op: "time", Name: c.c.Name, Calls: 1}, c.worker.roomy())
	return err
}
