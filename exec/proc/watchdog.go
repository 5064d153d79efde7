package proc

import (
	"sync"
	"time"
)

// A watchdog holds a worker to the limits of its latest request. Its timer
// runs only while requests are made, and a run of short requests shares one
// tick: they cost no timer each, and growth across them is still noticed.
type watchdog struct {
	worker *Worker

	mu        sync.Mutex
	lim       Limits
	allowance           // of the request in progress; zero if there is none
	orphan    time.Time // when that request was first seen waiting on a dead worker
	ticking   bool
}

func (d *watchdog) begin(lim Limits) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lim, d.allowance, d.orphan = lim, newAllowance(), time.Time{}
	if !d.ticking {
		d.ticking = true
		time.AfterFunc(memoryPeriod, d.tick)
	}
}

func (d *watchdog) end() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.began = time.Time{}
}

func (d *watchdog) tick() {
	lim, reason := d.overdue()
	if reason == nil && lim.Memory > 0 {
		if rss := d.worker.group.rssAbove(lim.Memory); rss > lim.Memory {
			reason = overMemory(lim, rss)
		}
	}
	if reason != nil {
		d.worker.end(reason)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ticking = !d.began.IsZero(); d.ticking {
		time.AfterFunc(memoryPeriod, d.tick)
	}
}

// overdue returns the limits in force, and a reason to wait no longer or nil.
func (d *watchdog) overdue() (Limits, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.began.IsZero() {
		return d.lim, nil
	}
	select {
	case <-d.worker.exited:
		if d.orphan.IsZero() {
			d.orphan = time.Now()
		} else if time.Since(d.orphan) > pipeGrace {
			return d.lim, errDied
		}
	default:
		if d.spent(d.lim.Timeout) {
			return d.lim, timedOut(d.lim)
		}
	}
	return d.lim, nil
}
