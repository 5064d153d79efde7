// Package drive puts an operation under load, in an open or a closed loop.
//
// The Go worker is compiled with these files, so they use only the standard
// library of Go 1.22. The package is Assay's own; its API may change in any release.
package drive

import (
	"context"
	"time"
)

// These stand for what a plan leaves out.
const (
	DefaultInFlight = 1024
	DefaultTimeout  = 10 * time.Second
)

// A Plan is one turn of load. It has either a Rate or Clients.
type Plan struct {
	Rate     float64       `json:"rate,omitempty"`    // operations a second, in an open loop
	Clients  int           `json:"clients,omitempty"` // callers, in a closed loop
	Duration time.Duration `json:"duration_ns"`
	// Timeout is how long an operation may take, and the least latency of one that fails.
	Timeout time.Duration `json:"timeout_ns"`
	// MaxInFlight bounds the callers of an open loop. What is due meanwhile waits, and is late.
	MaxInFlight int `json:"max_in_flight,omitempty"`
	// Local says that an operation does its work in this process, so it may keep the generator from a core.
	Local bool `json:"local,omitempty"`
}

// Callers returns the most operations that the plan has in flight.
func (p Plan) Callers() int {
	switch {
	case p.Rate <= 0:
		return max(1, p.Clients)
	case p.MaxInFlight <= 0:
		return DefaultInFlight
	}
	return p.MaxInFlight
}

// An Outcome is what a turn measured.
type Outcome struct {
	// Latency ascends. Where only a sample was timed, each counts for the operations that it stands for.
	Latency    []Bucket      `json:"latency"`
	Sum        float64       `json:"sum_ns"`     // of all latencies
	Operations int64         `json:"operations"` // those that failed included
	Errors     int64         `json:"errors,omitempty"`
	Error      string        `json:"error,omitempty"` // the first
	Elapsed    time.Duration `json:"elapsed_ns"`
	// Behind says that the generator could not keep the rate.
	Behind bool `json:"behind,omitempty"`
	// Hung says that operations outlasted the timeout and were left running. They count as failed.
	Hung bool `json:"hung,omitempty"`
}

// A Bucket counts the operations of about one latency.
type Bucket struct {
	NS    int64 `json:"ns"`
	Count int64 `json:"count"`
}

// Mean returns the mean latency in nanoseconds.
func (o Outcome) Mean() float64 { return o.Sum / float64(max(1, o.Operations)) }

// Throughput returns the operations a second that succeeded.
func (o Outcome) Throughput() float64 {
	return float64(o.Operations-o.Errors) / max(1, o.Elapsed).Seconds()
}

// Run calls op as the plan says. No two calls at once have the same client, which is
// below Clients or MaxInFlight. The n of a client's calls differ, and choose the input.
// It returns within a timeout of the plan's end, or soon after ctx ends, and leaves
// behind the calls that have not returned by then.
func Run(ctx context.Context, p Plan, op func(client int, n int64) error) Outcome {
	if p.Timeout <= 0 {
		p.Timeout = DefaultTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, p.Duration+p.Timeout+lastGrace)
	defer cancel()
	if p.Rate > 0 {
		return runOpen(ctx, p, op)
	}
	return runClosed(ctx, p, op)
}

// lastGrace lets an operation that keeps the timeout itself give its own error.
const lastGrace = 50 * time.Millisecond

// Guard is deferred in each caller, so a program can recover from an operation's panic at no cost to a call.
var Guard = func() {}

// CPUTime returns the nanoseconds that all threads and ended children have used, or -1.
var CPUTime = func() int64 { return -1 }

// Waits names the calling thread, or gives 0, and counts the times that it gave up its processor.
var Waits = func() (thread int, count int64) { return 0, 0 }
