// Package drive puts an operation under load, in an open or a closed loop.
//
// The Go worker is compiled with these files, so they use only the standard
// library of Go 1.22. The package is Assay's own; its API may change in any release.
package drive

import (
	"context"
	"math"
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
	// CPU is the processor time that this process used while the clock ran, where the system tells it.
	CPU time.Duration `json:"cpu_ns,omitempty"`
	// Denied is the further processor time that the clients of a Local closed loop were ready
	// to use side by side, but had to wait for. To wait for a lock, or to sleep, is not that.
	Denied time.Duration `json:"denied_ns,omitempty"`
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

// An Operation makes one call. No two at once have the same client, which is below Clients or MaxInFlight.
// Its n counts the calls from 0, in the turn or since the latest supply, and chooses the input.
type Operation func(client int, n int64) error

// A Supply replaces the inputs with new ones, at most so many, and returns their number. It may stop
// early, as it should once it has taken the time given. It is called while the clock stands and
// no operation is in flight. To return 0 ends the turn.
type Supply func(most int64, within time.Duration) (made int64)

// Run calls op as the plan says. It returns within a timeout of the plan's end, or
// soon after ctx ends, and leaves behind the calls that have not returned by then.
func Run(ctx context.Context, p Plan, op Operation) Outcome {
	return RunSupplied(ctx, p, op, func(most int64, _ time.Duration) int64 { return most })
}

// RunSupplied is Run for operations that each use up an input. The turn is a series of segments,
// one for each supply. It ends early once its clock has stood for the plan's Standstill.
func RunSupplied(ctx context.Context, p Plan, op Operation, supply Supply) Outcome {
	if p.Timeout <= 0 {
		p.Timeout = DefaultTimeout
	}
	if p.Rate > 0 {
		return runOpen(ctx, p, op, supply)
	}
	return runClosed(ctx, p, op, supply)
}

// Operations returns how many the plan asks for. A closed loop takes all that it can get.
func (p Plan) Operations() int64 {
	if p.Rate <= 0 {
		return math.MaxInt64 / 2
	}
	return max(1, int64(math.Round(p.Rate*p.Duration.Seconds())))
}

// Standstill returns how long a turn's clock may stand while inputs are made. A closed loop of short
// operations could use them far faster than they can be made, and has plenty of samples anyway.
// An open loop needs its length for a queue to show, so it is cut short only as a last resort.
func (p Plan) Standstill() time.Duration {
	if p.Rate <= 0 {
		return p.Duration
	}
	return max(10*p.Duration, 5*time.Second)
}

// lastGrace lets an operation that keeps the timeout itself give its own error.
const lastGrace = 50 * time.Millisecond

// Guard is deferred in each caller, so a program can recover from an operation's panic at no cost to a call.
var Guard = func() {}

// CPUTime returns the nanoseconds that all threads and ended children have used, or -1.
var CPUTime = func() int64 { return -1 }

// Waits names the calling thread, or gives 0, and counts the times that it gave up its processor.
var Waits = func() (thread int, count int64) { return 0, 0 }

// runDelay returns how long all threads have so far been ready to run without a processor, or 0.
var runDelay = func() time.Duration { return 0 }
