package drive

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Reading the clock costs as much as a short operation. So those run in bursts, of which
// the first is timed and stands for the rest. The burst is timed too, which shows a stall in it.
const (
	burstSpan  = 8 * time.Microsecond   // what a burst should take
	burstStall = 40 * time.Microsecond  // from here on, an operation counts for itself alone
	burstClip  = 200 * time.Microsecond // a longer wait, such as for a core, says no more about a usual operation
)

// A burst is some operations of one client that succeeded.
type burst struct {
	first, all time.Duration
	calls      int64
}

func (l *logbook) addBurst(b burst) {
	rest, others := b.all-b.first, b.calls-1
	if others == 0 || b.all > l.timeout {
		l.ended(b.all, 1, nil)
		l.add(0, others)
		return
	}
	l.total.Sum += float64(b.all)
	usual := b.first
	if usual >= burstStall {
		usual = min(rest, burstSpan) / time.Duration(others)
	}
	if rest >= burstStall {
		others--
		l.add(rest-min(usual*time.Duration(others), burstSpan), 1)
	}
	l.add(b.first, 1)
	l.add(usual, others)
}

type closedLoop struct {
	plan    Plan
	op      Operation
	clients []closedClient
	abreast int // how many clients can work in this process at one moment

	mu   sync.Mutex
	book logbook
}

// A closedClient keeps its bursts for a while, so that clients seldom meet at the logbook.
type closedClient struct {
	mu      sync.Mutex
	bursts  [64]burst
	held    int
	latest  time.Duration // when its last burst ended, in the segment
	stopped bool

	// These size its bursts, and only its own goroutine touches them.
	calls int64
	spent time.Duration
	_     [128]byte // keeps the next client out of its cache lines
}

// A segment is the part of a closed loop that one supply of inputs lasts for.
type segment struct {
	inputs int64
	span   time.Duration // that is left of the turn

	starter

	_     [128]byte
	taken atomic.Int64 // inputs
	_     [128]byte
}

// take claims up to so many inputs, and returns the first and their number.
func (s *segment) take(most int64) (first, n int64) {
	first = s.taken.Add(most) - most
	return first, min(most, s.inputs-first)
}

func runClosed(ctx context.Context, p Plan, op Operation, supply Supply) Outcome {
	l := &closedLoop{plan: p, op: op, clients: make([]closedClient, p.Callers()), abreast: 1, book: logbook{timeout: p.Timeout}}
	if p.Local {
		l.abreast = min(len(l.clients), runtime.GOMAXPROCS(0), runtime.NumCPU())
	}
	total, began := &l.book.total, time.Now()
	for left := p.Standstill(); left > 0 && total.Elapsed < p.Duration; left = p.Standstill() - (time.Since(began) - total.Elapsed) {
		s := &segment{inputs: supply(p.Operations(), left), span: p.Duration - total.Elapsed}
		if s.inputs == 0 || !l.run(ctx, s) {
			break
		}
	}
	return l.book.outcome()
}

// run adds a segment to the logbook, and reports whether all its operations have returned.
func (l *closedLoop) run(ctx context.Context, s *segment) (complete bool) {
	ctx, cancel := context.WithTimeout(ctx, s.span+l.plan.Timeout+lastGrace)
	defer cancel()
	s.abreast = int64(l.abreast)
	ready, done := make(chan struct{}), make(chan int64, len(l.clients))
	for i := range l.clients {
		l.clients[i].latest, l.clients[i].stopped = 0, false
		go func(i int) {
			defer Guard()
			<-ready
			s.gather()
			done <- l.call(s, i)
		}(i)
	}
	close(ready)
	var cpuAtEnd int64
	for range l.clients {
		select {
		case cpu := <-done:
			cpuAtEnd = max(cpuAtEnd, cpu)
		case <-ctx.Done():
		}
	}
	if !s.started.Load() {
		l.stop(0)
		return false
	}
	elapsed := l.stop(time.Since(s.began))
	// The processor time is read a little before and after the clock, which shows if a thread is interrupted there.
	cpu := min(time.Duration(max(0, cpuAtEnd-s.cpu)), time.Duration(runtime.NumCPU())*elapsed)
	total := &l.book.total
	total.Elapsed, total.CPU = total.Elapsed+elapsed, total.CPU+cpu
	if l.abreast > 1 { // the threads may have waited after the last operation too, or for each other
		unused := time.Duration(l.abreast)*elapsed - cpu
		total.Denied += max(0, min(runDelay()-s.delay, unused))
	}
	return ctx.Err() == nil
}

// stop takes the clients' last bursts, fails the operations that are in flight, and returns when the last ended.
func (l *closedLoop) stop(now time.Duration) (end time.Duration) {
	for i := range l.clients {
		c := &l.clients[i]
		c.mu.Lock()
		l.flush(c)
		if !c.stopped {
			l.mu.Lock()
			l.book.ended(now-c.latest, 1, errUnanswered)
			l.book.total.Hung = l.book.total.Hung || now-c.latest >= l.plan.Timeout
			l.mu.Unlock()
			c.latest, c.stopped = now, true
		}
		end = max(end, c.latest)
		c.mu.Unlock()
	}
	return end
}

func (l *closedLoop) flush(c *closedClient) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, b := range c.bursts[:c.held] {
		l.book.addBurst(b)
	}
	c.held = 0
}

// call makes a client's operations in a segment. If there were any, it returns the processor time after the last.
func (l *closedLoop) call(s *segment, client int) (cpu int64) {
	op, c := l.op, &l.clients[client]
	before := c.calls
	for going := true; going; {
		calls := int64(1)
		if fit := min(c.calls*int64(burstSpan)/int64(max(1, c.spent)), c.calls/16); fit >= 4 {
			calls += fit/2 + rand.Int64N(fit) // at random, lest the timed ones fall in step with the inputs
		}
		n, calls := s.take(calls)
		if calls <= 0 {
			break
		}
		start := time.Since(s.began)
		err := op(client, n)
		end := time.Since(s.began)
		b := burst{first: end - start, calls: 1}
		if calls > 1 && err == nil {
			var made int64
			made, err = untimedCalls(op, client, n+1, calls-1)
			b.calls, end = 1+made, time.Since(s.began)
		}
		b.all = end - start
		c.calls, c.spent = c.calls+b.calls, c.spent+min(b.all, burstClip)
		going = l.keep(c, b, end, err) && end < s.span
	}
	c.mu.Lock()
	c.stopped = true
	c.mu.Unlock()
	if c.calls == before {
		return 0
	}
	return CPUTime()
}

//go:noinline
func untimedCalls(op Operation, client int, from, calls int64) (made int64, err error) {
	for n, end := from, from+calls; n < end; n++ {
		if err := op(client, n); err != nil {
			return n - from + 1, err
		}
	}
	return calls, nil
}

// keep notes a burst whose last operation gave err, and reports whether the turn still counts it.
func (l *closedLoop) keep(c *closedClient, b burst, end time.Duration, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return false
	}
	if err != nil {
		l.mu.Lock()
		l.book.ended(b.all, 1, err)
		l.book.add(b.first, b.calls-1)
		l.mu.Unlock()
	} else {
		c.bursts[c.held] = b
		c.held++
		if c.held == len(c.bursts) {
			l.flush(c)
		}
	}
	c.latest = end
	return true
}
