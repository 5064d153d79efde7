package drive

import (
	"context"
	"math/rand/v2"
	"sync"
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
	plan  Plan
	op    func(client int, n int64) error
	began time.Time

	mu   sync.Mutex
	book logbook
}

// A closedClient keeps its bursts for a while, so that clients seldom meet at the logbook.
type closedClient struct {
	mu      sync.Mutex
	bursts  [64]burst
	held    int
	latest  time.Duration // when its last burst ended
	stopped bool
}

func runClosed(ctx context.Context, p Plan, op func(int, int64) error) Outcome {
	l := &closedLoop{plan: p, op: op, book: logbook{timeout: p.Timeout}}
	clients := make([]closedClient, p.Callers())
	start, done := make(chan struct{}), make(chan struct{}, len(clients))
	for i := range clients {
		go func(i int) {
			defer Guard()
			<-start
			l.call(i, &clients[i])
			done <- struct{}{}
		}(i)
	}
	l.began = time.Now()
	close(start)
	for range clients {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	elapsed := time.Since(l.began)
	for i := range clients {
		c := &clients[i]
		c.mu.Lock()
		l.flush(c)
		if !c.stopped {
			c.stopped = true
			l.mu.Lock()
			l.book.ended(elapsed-c.latest, 1, errUnanswered)
			l.book.total.Hung = l.book.total.Hung || elapsed-c.latest >= p.Timeout
			l.mu.Unlock()
		}
		c.mu.Unlock()
	}
	l.book.total.Elapsed = elapsed
	return l.book.outcome()
}

func (l *closedLoop) flush(c *closedClient) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, b := range c.bursts[:c.held] {
		l.book.addBurst(b)
	}
	c.held = 0
}

func (l *closedLoop) call(client int, c *closedClient) {
	op := l.op
	from := int64(client) * 0x9e3779b97f // far apart, also modulo a pool's size
	n, spent := from, time.Duration(1)
	for going := true; going; {
		var more int64
		if fit := min((n-from)*int64(burstSpan)/int64(spent), (n-from)/16); fit >= 4 {
			more = fit/2 + rand.Int64N(fit) // at random, lest the timed ones fall in step with the inputs
		}
		start := time.Since(l.began)
		err := op(client, n)
		end := time.Since(l.began)
		b := burst{first: end - start, calls: 1}
		if more > 0 && err == nil {
			var made int64
			made, err = untimedCalls(op, client, n+1, more)
			b.calls, end = 1+made, time.Since(l.began)
		}
		b.all = end - start
		n, spent = n+b.calls, spent+min(b.all, burstClip)
		going = l.keep(c, b, end, err)
	}
}

//go:noinline
func untimedCalls(op func(int, int64) error, client int, from, calls int64) (made int64, err error) {
	for n, end := from, from+calls; n < end; n++ {
		if err := op(client, n); err != nil {
			return n - from + 1, err
		}
	}
	return calls, nil
}

// keep notes a burst whose last operation gave err, and reports whether another is to follow.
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
		if c.held++; c.held == len(c.bursts) {
			l.flush(c)
		}
	}
	c.latest, c.stopped = end, end >= l.plan.Duration
	return !c.stopped
}
