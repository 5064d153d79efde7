// Package loadtest gives tests a simulated candidate under load.
package loadtest

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/internal/driver/load"
	"github.com/assay/assay/templates/drive"
)

// A Target is a simulated candidate under load: one queue, served at a steady rate.
type Target struct {
	Clock *fake.Clock
	// Capacity is the operations that it can do in a second.
	Capacity float64
	// Script, if set, may change a turn's outcome or end it with an error.
	Script func(plan drive.Plan, o *load.Outcome) error

	// What has been asked of it:
	Rates   []float64 // of each turn, without the warm-ups
	Starts  int
	Running bool
}

// Start starts its process.
func (t *Target) Start(int, drive.Plan) error {
	t.Starts++
	t.Running = true
	return nil
}

// Stop ends it.
func (t *Target) Stop() { t.Running = false }

// Drive runs a turn of an open loop. An operation waits for those that have queued
// before it, so above the capacity the latency grows evenly through the turn.
func (t *Target) Drive(plan drive.Plan) (o load.Outcome, err error) {
	if !t.Running {
		return o, errors.New("a turn without a process")
	}
	t.Rates = append(t.Rates, plan.Rate)
	const parts = 100
	each := max(1, int64(plan.Rate*plan.Duration.Seconds()/parts))
	backlog := max(0, plan.Rate/t.Capacity-1) * float64(plan.Duration)
	for i := range parts {
		ns := 1e9/t.Capacity + backlog*float64(i+1)/parts
		o.Latency = append(o.Latency, drive.Bucket{NS: int64(ns), Count: each})
		o.Sum += ns * float64(each)
	}
	o.Operations, o.Elapsed = parts*each, plan.Duration+time.Duration(backlog)
	t.Clock.Pass(o.Elapsed)
	if t.Script != nil {
		err = t.Script(plan, &o)
	}
	return o, err
}
