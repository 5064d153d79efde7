package proc

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A profiler is a method that measures memory.
type profiler interface {
	method
	// end waits for the profiler's own work to stop and returns its findings.
	end() Usage
}

func (c *command) profile(ctx context.Context, lim Limits) (Outcome, Usage, error) {
	outcome, usage, err := c.trace(ctx, lim)
	if errors.Is(err, errNoTrace) {
		observed := c.observer.active()
		if outcome, usage, err = c.profileWith(ctx, lim, newLauncher()); observed && !c.observer.active() {
			outcome, usage, err = c.profileWith(ctx, lim, newLauncher())
		}
	} else if isCrash(err) {
		// Tracing is to blame if the command fails with it again, but not without.
		if o, u, untraced := c.profileWith(ctx, lim, newLauncher()); !isCrash(untraced) {
			if _, _, again := c.trace(ctx, lim); again != nil {
				outcome, usage, err = o, u, untraced
			}
		}
	}
	if errors.Is(err, errNoLauncher) {
		usage = Usage{Unavailable: "it could not be traced and the launcher did not run"}
		outcome, err = c.summing(func(stdout io.Writer) (Outcome, error) { return c.run(ctx, lim, stdout) })
	}
	if err == nil && lim.Memory > 0 && usage.Peak > max(lim.Memory, usage.Floor) {
		return Outcome{}, usage, overMemory(lim, usage.Peak)
	}
	return outcome, usage, err
}

// trace profiles c with ptrace. The error is errNoTrace if that is refused or
// has kept a program from its privileges.
func (c *command) trace(ctx context.Context, lim Limits) (Outcome, Usage, error) {
	if privileged(c.path) {
		return Outcome{}, Usage{}, errNoTrace
	}
	t := newTracer()
	outcome, usage, err := c.profileWith(ctx, lim, t)
	if t.denied {
		err = errNoTrace
	}
	return outcome, usage, err
}

func (c *command) profileWith(ctx context.Context, lim Limits, p profiler) (Outcome, Usage, error) {
	if err := c.afresh(); err != nil {
		return Outcome{}, Usage{}, err
	}
	j := job{lim: lim, method: p, measured: firstStep}
	outcome, err := c.summing(func(stdout io.Writer) (Outcome, error) { return j.run(ctx, c, stdout) })
	return outcome, p.end(), err
}

// watch samples the group until stop is called. Where the kernel will not
// reset a mark, what it reads now is the floor.
func (g *group) watch() (stop func() Usage) {
	var floor int64
	for pid, f := range g.footprints() {
		if !resetMark(pid) {
			floor = max(floor, f.mark)
		}
	}
	l := newLedger()
	l.record(g.footprints())
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for looked := time.Now(); ; {
			// The runtime's timers do not wake an idle process within a millisecond.
			_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(l.pause(looked)))), nil)
			select {
			case <-stopping:
				return
			default:
			}
			looked = time.Now()
			l.record(g.footprints())
		}
	}()
	return sync.OnceValue(func() Usage {
		close(stopping)
		<-stopped
		l.record(g.footprints())
		usage := l.usage()
		usage.Floor = floor
		return usage
	})
}
