package gobench

import (
	"math"
	"slices"
	"sync"
	"time"
)

// A gauge tells from the latest runs whether the machine is busy with other work.
type gauge struct {
	mu         sync.Mutex
	at         time.Time
	wall, lost float64 // nanoseconds, the older the less they count
}

var machine gauge

func (g *gauge) note(now time.Time, a account) {
	const halfLife = time.Second // outlasts the lulls of a build
	g.mu.Lock()
	defer g.mu.Unlock()
	kept := math.Exp2(-float64(now.Sub(g.at)) / float64(halfLife))
	g.at, g.wall, g.lost = now, kept*g.wall+a.Wall, kept*g.lost+max(0, a.lost())
}

func (g *gauge) busy() bool {
	const share = 0.05
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.lost > share*g.wall
}

// lost returns the nanoseconds that a run's threads neither used nor slept through. It is below 0 if several worked at once.
func (a account) lost() float64 { return min(a.Wall-a.CPU, a.Queued) }

// A heat has the rivals of a case run each round in the same way.
//
// On a busy machine a serial benchmark's collector waits for a second processor, while the benchmark goes on with
// write barriers and a growing heap. Its processor time then doubles, and varies by a fifth from run to run.
// With GOMAXPROCS at 1 it varies by a few percent, so such a round runs solo.
type heat struct {
	round int
	busy  bool
}

// Together has drivers agree, round by round, on how to meet a busy machine. Their settings are matched.
func Together(drivers []*Driver) {
	if slices.ContainsFunc(drivers, (*Driver).maySolo) {
		shared := &heat{round: -1}
		for _, d := range drivers {
			d.heat = shared
		}
	}
}

// maySolo is false beside other goroutines, since one processor would hide the waits for their locks.
func (d *Driver) maySolo() bool { return d.Serial && !d.Company && d.Single["allocs/op"] > 0 }

func (h *heat) solo(round int) bool {
	if h != nil && h.round != round {
		h.round, h.busy = round, machine.busy()
	}
	return h != nil && h.busy
}
