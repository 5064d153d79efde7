// Package drive puts an operation under load, in an open or a closed loop.
//
// The Go worker is compiled with these files, so they use only the standard
// library of Go 1.22. The package is Assay's own; its API may change in any release.
package drive

import (
	"context"
	"sync"
	"time"
)

// DefaultInFlight is the MaxInFlight of a plan that gives none.
const DefaultInFlight = 1024

// A Plan is one turn of load. It has either a Rate or Clients.
type Plan struct {
	Rate     float64       `json:"rate,omitempty"`    // operations a second, in an open loop
	Clients  int           `json:"clients,omitempty"` // callers, in a closed loop
	Duration time.Duration `json:"duration_ns"`
	// Timeout is how long an operation may take, and the least latency of one that fails.
	Timeout time.Duration `json:"timeout_ns"`
	// MaxInFlight bounds the callers of an open loop. What is due meanwhile waits, and is late.
	MaxInFlight int `json:"max_in_flight,omitempty"`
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
func Run(ctx context.Context, p Plan, op func(client int, n int64) error) (o Outcome) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	began := time.Now()
	for client := range max(1, p.Clients) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for n := int64(0); ctx.Err() == nil && time.Since(began) < p.Duration; n++ {
				due := time.Now()
				if p.Rate > 0 {
					due = began.Add(time.Duration(float64(n) / p.Rate * 1e9))
					time.Sleep(time.Until(due))
				}
				err := op(client, n)
				took := time.Since(due)
				mu.Lock()
				if err != nil {
					took, o.Error = max(took, p.Timeout), err.Error()
					o.Errors++
				}
				o.Operations, o.Sum, o.Latency = o.Operations+1, o.Sum+float64(took), append(o.Latency, Bucket{int64(took), 1})
				mu.Unlock()
			}
		}()
	}
	wg.Wait()
	o.Elapsed = time.Since(began)
	return o
}
