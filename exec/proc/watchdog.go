package proc

import (
	"sync"
	"sync/atomic"
	"time"
)

// A watchdog holds a worker to the limits of its latest request. Reading a process's
// memory would disturb a short sample, so its timer goes off only in a long request.
// Growth across short ones is looked for between them.
type watchdog struct {
	worker  *Worker
	pausing atomic.Bool // the worker is paused between requests, and must not wait for that

	mu        sync.Mutex
	lim       Limits
	allowance           // of the request in progress; zero if there is none
	orphan    time.Time // when that request was first seen waiting on a dead worker
	timer     *time.Timer
	unwatched time.Duration // in requests, since the memory was read between two
}

func (d *watchdog) begin(lim Limits) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lim, d.allowance, d.orphan = lim, newAllowance(), time.Time{}
	if d.timer == nil {
		d.timer = time.AfterFunc(memoryPeriod, d.tick)
	} else {
		d.timer.Reset(memoryPeriod)
	}
}

func (d *watchdog) end() {
	d.mu.Lock()
	d.timer.Stop()
	d.unwatched, d.began = d.unwatched+time.Since(d.began), time.Time{}
	d.mu.Unlock()
	if !d.pausing.Load() {
		d.catchUp()
	}
}

func (d *watchdog) catchUp() {
	d.mu.Lock()
	lim, due := d.lim, d.unwatched >= memoryPeriod
	if due {
		d.unwatched = 0
	}
	d.mu.Unlock()
	if due {
		d.weigh(lim)
	}
}

func (d *watchdog) tick() {
	if lim, reason := d.overdue(); reason != nil {
		d.worker.end(reason)
	} else {
		d.weigh(lim)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.began.IsZero() {
		d.timer.Reset(memoryPeriod)
	}
}

func (d *watchdog) weigh(lim Limits) {
	if lim.Memory == 0 {
		return
	}
	if rss := d.worker.group.rssAbove(lim.Memory); rss > lim.Memory {
		d.worker.end(overMemory(lim, rss))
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
