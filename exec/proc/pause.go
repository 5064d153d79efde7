package proc

import (
	"fmt"
	"sync"
	"time"
)

const (
	heartbeat  = 100 * time.Millisecond
	longestGap = time.Second // between beats, on a machine that is only busy
	// signalGrace is how long a timeout waits to hear that Assay was stopped.
	signalGrace = 10 * time.Millisecond
	mostRepeats = 10
)

// A pulse counts the times that Assay did not run.
type pulse struct {
	mu     sync.Mutex
	last   time.Time
	pauses int
}

var ownPulse = sync.OnceValue(func() *pulse {
	p := &pulse{last: time.Now()}
	watchStops(p)
	go func() {
		for range time.Tick(heartbeat) {
			p.beat()
		}
	}()
	return p
})

// beat returns the count. The monotonic clock stands still while the machine
// sleeps, but the wall clock does not.
func (p *pulse) beat() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if max(now.Sub(p.last), now.Round(0).Sub(p.last.Round(0))) > longestGap {
		p.pauses++
	}
	p.last = now
	return p.pauses
}

func (p *pulse) skip() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Now()
	p.pauses++
}

// Pauses returns a count that grows whenever Assay is suspended: stopped by a
// signal for any time, or frozen or asleep with its machine for over a second.
func Pauses() int { return ownPulse().beat() }

// ErrRestless ends work that was suspended every time that it was tried.
var ErrRestless = fmt.Errorf("the run was suspended, or the machine stalled, in each of %d tries at one piece of work; nothing of it was kept", mostRepeats)

// Unpaused repeats do until no pause has touched it, and returns its last error.
// If do itself has repeated the parts that some pauses touched, it says how many.
func Unpaused(do func() (excused int, err error)) error {
	for range mostRepeats {
		before := Pauses()
		if excused, err := do(); Pauses()-before <= excused {
			return err
		}
	}
	return ErrRestless
}

// An allowance is the time that a limit gives. It begins anew after a pause,
// which is not the child's doing.
type allowance struct {
	pauses int
	began  time.Time
}

func newAllowance() allowance { return allowance{pauses: Pauses(), began: time.Now()} }

func (a *allowance) left(limit time.Duration) time.Duration { return limit - time.Since(a.began) }

// spent reports whether limit has passed, with no pause in it. Zero is no limit.
func (a *allowance) spent(limit time.Duration) bool {
	if limit == 0 || a.left(limit) >= 0 {
		return false
	}
	if Pauses() == a.pauses {
		time.Sleep(signalGrace)
	}
	if Pauses() == a.pauses {
		return true
	}
	*a = newAllowance()
	return false
}
