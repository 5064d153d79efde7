package drive

import (
	"context"
	"math"
	"runtime"
	"sync"
	"time"
)

// No timer is exact, and its lateness would swamp a short latency. So the start of an
// operation may slip this far uncounted. Any more counts, whoever caused it.
const (
	slipBusy = 200 * time.Microsecond
	slipIdle = 2 * time.Millisecond // if nothing was in flight, so that the candidate cannot be the cause
)

// The generator is behind if it sends one operation in lateShare later than lateBy.
const (
	lateBy    = 10 * time.Millisecond
	lateShare = 10
)

// newSleeper returns the most exact way to sleep, and a function that releases it.
var newSleeper = func() (sleep func(time.Duration), release func()) { return time.Sleep, func() {} }

// An openTurn is what the segments of an open loop add up to.
type openTurn struct {
	plan  Plan
	op    Operation
	sleep func(time.Duration)

	book         logbook
	serving      time.Duration // spent within operations
	late, queued int64         // operations sent late: with a caller free, and in a backlog
}

// An openLoop is the segment of a turn that one supply of inputs lasts for. One caller at a time leads: it waits
// until the next operation is due, passes the lead on, and makes the call itself. So no hand-over lies within a latency.
type openLoop struct {
	*openTurn // its sums are guarded by mu, and are left alone once the segment is over
	began     time.Time
	total     int64
	done      chan struct{}

	mu       sync.Mutex
	next     int64
	callers  []*openCaller
	idle     []*openCaller // the latest last, so that few are used
	inFlight int
	over     bool
	vacant   bool          // all callers are busy, so the first to return leads
	backlog  bool          // operations are late since that was so
	returned time.Duration // when an operation last did
	excused  time.Duration // when the leader last found nothing in flight
	quickest time.Duration // of the operations
}

type openCaller struct {
	client    int
	lead      chan struct{}
	busy      bool
	n         int64
	due, sent time.Duration
	slipped   time.Duration // the latest that its latency runs from
}

// runOpen keeps one schedule through all segments. A queue that one has built makes
// the next begin late by as much, so to stop the clock gives a candidate no rest.
func runOpen(ctx context.Context, p Plan, op Operation, supply Supply) Outcome {
	sleep, release := newSleeper()
	defer release()
	t := &openTurn{plan: p, op: op, sleep: sleep, book: logbook{timeout: p.Timeout}}
	total := &t.book.total
	var scheduled, owed, stood time.Duration
	for left := p.Operations(); left > 0 && stood < p.Standstill(); {
		stopped := time.Now()
		l := &openLoop{openTurn: t, total: supply(left, p.Standstill()-stood), done: make(chan struct{}), quickest: math.MaxInt64}
		if l.total == 0 {
			break
		}
		stood += time.Since(stopped)
		span := time.Duration(float64(l.total) / float64(p.Operations()) * float64(p.Duration))
		end, complete := l.run(ctx, span, owed)
		total.Elapsed = scheduled + max(end, span)
		if !complete {
			break
		}
		left, scheduled, owed = left-l.total, scheduled+span, max(0, end-span-l.quickest)
	}
	total.Behind = t.behind()
	return t.book.outcome()
}

// run makes the operations that are due within a span, of which some has passed already.
// It returns when the last ended, and whether all have returned.
func (l *openLoop) run(ctx context.Context, span, passed time.Duration) (end time.Duration, complete bool) {
	ctx, cancel := context.WithTimeout(ctx, span-passed+l.plan.Timeout+lastGrace)
	defer cancel()
	cpu := CPUTime()
	l.mu.Lock()
	l.began, l.returned, l.backlog = time.Now().Add(-passed), passed, passed > 0
	l.successor().lead <- struct{}{}
	l.mu.Unlock()
	select {
	case <-l.done:
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Since(l.began)
	l.over = true
	l.book.total.CPU += time.Duration(CPUTime() - cpu)
	for _, c := range l.callers {
		if c.busy {
			l.book.ended(now-c.due, 1, errUnanswered)
			l.book.total.Hung = l.book.total.Hung || now-c.sent >= l.plan.Timeout
		}
	}
	for _, c := range l.idle {
		close(c.lead)
	}
	l.book.ended(0, l.total-l.next, errUnanswered)
	l.countLate(l.total - l.next)
	return now, ctx.Err() == nil
}

// behind tells lateness that is the generator's from that which is the candidate's.
func (t *openTurn) behind() bool {
	late, total := t.late, t.book.total
	switch {
	case t.plan.Local && t.serving > total.Elapsed/2: // the operations took the cores
		return false
	case !t.plan.Local && total.CPU > total.Elapsed*time.Duration(runtime.GOMAXPROCS(0))/2: // the callers were busy with their own work
		late += t.queued
	}
	return late*lateShare > total.Operations
}

func (l *openLoop) countLate(n int64) {
	if l.backlog {
		l.queued += n
	} else {
		l.late += n
	}
}

func (l *openLoop) due(n int64) time.Duration { return time.Duration(float64(n) / l.plan.Rate * 1e9) }

// successor returns the caller that is to lead next, or nil if there is none.
func (l *openLoop) successor() *openCaller {
	if last := len(l.idle) - 1; last >= 0 {
		c := l.idle[last]
		l.idle = l.idle[:last]
		return c
	}
	if len(l.callers) == l.plan.Callers() {
		l.vacant, l.backlog = true, true
		return nil
	}
	c := &openCaller{client: len(l.callers), lead: make(chan struct{}, 1)}
	l.callers = append(l.callers, c)
	go func() {
		defer Guard()
		for range c.lead {
			if !l.call(c) {
				return
			}
		}
	}()
	return c
}

// call makes the next operation when it is due, and reports whether the turn goes on.
func (l *openLoop) call(c *openCaller) bool {
	heir, ok := l.await(c)
	if !ok {
		return false
	}
	if heir != nil {
		heir.lead <- struct{}{}
	}
	sent, err := time.Since(l.began), errUnanswered
	if sent-c.due < l.plan.Timeout {
		err = l.op(c.client, c.n)
	}
	return l.settle(c, sent, time.Since(l.began), err)
}

// await gives the leader the next operation once it is due, and chooses who leads then.
func (l *openLoop) await(c *openCaller) (heir *openCaller, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, due := l.next, l.due(l.next)
	now := time.Since(l.began)
	for ; now < due && !l.over; now = time.Since(l.began) {
		l.backlog = false
		l.mu.Unlock()
		l.sleep(min(due-now, 100*time.Millisecond))
		l.mu.Lock()
	}
	if l.over {
		return nil, false
	}
	if l.inFlight == 0 && l.returned <= due {
		l.excused = now
	}
	if now-due > lateBy {
		l.countLate(1)
	}
	if l.next++; l.next < l.total {
		heir = l.successor()
	}
	c.busy, c.n, c.due, c.sent = true, n, due, now
	l.inFlight++
	c.slipped = max(due, min(l.excused, due+slipIdle)) + slipBusy
	return heir, true
}

// settle counts an operation, and reports whether the turn goes on.
func (l *openLoop) settle(c *openCaller, sent, end time.Duration, err error) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.over {
		return false
	}
	l.book.ended(end-min(sent, c.slipped), 1, err)
	c.busy, l.returned, l.serving = false, max(l.returned, end), l.serving+end-sent
	l.quickest = min(l.quickest, end-sent)
	l.inFlight--
	if l.inFlight == 0 && l.next == l.total {
		close(l.done)
	}
	if l.vacant {
		l.vacant = false
		c.lead <- struct{}{}
	} else {
		l.idle = append(l.idle, c)
	}
	return true
}
