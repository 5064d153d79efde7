// Package goprofile takes profiles of the timed calls in a Go harness, with runtime/pprof.
// Its files are joined with the harness's own, within the user's module, so they keep to the oldest Go syntax.
package goprofile

import (
	"bytes"
	"runtime"
	"runtime/pprof"
)

// A Profiler takes one profile of time, or one of allocations. Only what happens between
// Enter and Leave is in it. It is for one goroutine.
type Profiler struct {
	rate  int // bytes from one recorded allocation to the next; 0 for a profile of time
	out   bytes.Buffer
	pacer pacer
}

// Spent is what the calls of a profile of time have taken. It is zero where the system cannot tell.
type Spent struct {
	CPU  int64   // nanoseconds, on all threads
	Idle float64 // the share of their time in which no thread had or wanted a processor
}

// A Gate tells from outside whether the timer of a benchmark counts. The zero value is always open.
type Gate struct {
	Running *bool
	// Started, if set, changes when the timer is reset. The gate is shut while it holds Before.
	Started *int64
	Before  int64
}

// A pacer has the runtime take its samples more often than the kernel's timers would.
type pacer interface {
	enter(Gate)
	leave()
	stop() Spent
}

// startPacer returns nil where there is none.
var startPacer = func() pacer { return nil }

// ProfileTime begins a profile of the processor's time.
func ProfileTime() (*Profiler, error) {
	p := &Profiler{pacer: startPacer()}
	if p.pacer != nil {
		// The runtime's own timers know nothing of Leave. It warns on stderr, and keeps this rate.
		runtime.SetCPUProfileRate(1)
	}
	return p, pprof.StartCPUProfile(&p.out)
}

// ProfileAllocations begins a profile that records an allocation for every so many bytes, or each if that is 1.
func ProfileAllocations(rate int) *Profiler {
	runtime.MemProfileRate = 0
	return &Profiler{rate: rate}
}

// Enter says that timed calls follow. A second Enter discards the time since the first.
func (p *Profiler) Enter(g Gate) {
	if p.pacer != nil {
		p.pacer.enter(g)
	}
	if p.rate > 0 {
		runtime.MemProfileRate = p.rate
	}
}

// Leave says that they are over.
func (p *Profiler) Leave() {
	if p.rate > 0 {
		runtime.MemProfileRate = 0
	}
	if p.pacer != nil {
		p.pacer.leave()
	}
}

// Stop ends the profile and returns it in the format of pprof.
// One of allocations has all that the process has recorded, also before it began.
func (p *Profiler) Stop() (profile []byte, spent Spent, err error) {
	if p.rate > 0 {
		runtime.GC() // which publishes the records
		runtime.MemProfileRate = p.rate
		err = pprof.Lookup("allocs").WriteTo(&p.out, 0) // it scales them by the present rate
		runtime.MemProfileRate = 0
		return p.out.Bytes(), spent, err
	}
	if p.pacer != nil {
		spent = p.pacer.stop()
	}
	pprof.StopCPUProfile()
	return p.out.Bytes(), spent, nil
}
