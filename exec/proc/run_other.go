//go:build !linux

package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const noMemory = "memory is not measured on " + runtime.GOOS

const notObserved = "files are not observed on " + runtime.GOOS

func (c *command) usherIn(int) (*command, *os.File, func() error) {
	c.observer.miss(notObserved)
	return c, nil, func() error { return nil }
}

// A sink counts a command's output and stops the command on a fault.
type sink struct {
	stdout  io.Writer // nil discards
	lim     Limits
	written int64
	stop    context.CancelCauseFunc
}

func (s *sink) Write(p []byte) (n int, err error) {
	n = len(p)
	if s.written += int64(n); s.lim.Output > 0 && s.written > s.lim.Output {
		n, err = 0, flooded(s.lim)
	} else if s.stdout != nil {
		n, err = s.stdout.Write(p)
	}
	if err != nil {
		s.stop(err)
	}
	return n, err
}

func (c *command) run(ctx context.Context, lim Limits, stdout io.Writer) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	c.observer.miss(notObserved)
	stdin, err := os.Open(c.stdin)
	if err != nil {
		return Outcome{}, err
	}
	defer closeFiles(stdin)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out, stderr := &sink{stdout: stdout, lim: lim, stop: stop}, new(tail)
	cmd := c.cmd()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, out, stderr, pipeGrace

	allowed := newAllowance()
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return Outcome{}, c.startError(err)
	}
	g := newGroup(cmd.Process.Pid, c.mark)
	defer context.AfterFunc(running, g.kill)()
	if lim.Timeout > 0 {
		go func() {
			for !allowed.spent(lim.Timeout) {
				if closesWithin(running.Done(), allowed.left(lim.Timeout)) {
					return
				}
			}
			stop(timedOut(lim))
		}()
	}
	err = cmd.Wait()
	elapsed := time.Since(began)
	g.release()

	if err = c.explain(ctx, cmd, context.Cause(running), err); err == nil {
		outcome := Outcome{Elapsed: elapsed, CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), OutputBytes: out.written}
		if outcome.ExitCode = cmd.ProcessState.ExitCode(); outcome.ExitCode != 0 || c.listen {
			outcome.Stderr = stderr.String()
		}
		return outcome, nil
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Stderr = stderr.String()
	}
	return Outcome{}, err
}

// explain returns the error of a run, given why it was ended, if it was.
func (c *command) explain(ctx context.Context, cmd *exec.Cmd, reason, waitErr error) error {
	if cmd.ProcessState == nil {
		return waitErr
	}
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch err := interruption(ctx, status); {
	case err != nil:
		return err
	case reason != nil:
		return reason
	case !c.allows(status):
		return crashed(status)
	case errors.Is(waitErr, exec.ErrWaitDelay):
		return &Failure{Cause: Leftover, Message: "left a process running", ExitCode: new(status.ExitStatus())}
	case errors.As(waitErr, new(*exec.ExitError)):
		return nil
	}
	return waitErr
}

func (c *command) profile(ctx context.Context, lim Limits) (Outcome, Usage, error) {
	outcome, err := c.summing(func(stdout io.Writer) (Outcome, error) { return c.run(ctx, lim, stdout) })
	return outcome, Usage{Unavailable: noMemory}, err
}

func (*group) rss() int64           { return 0 }
func (*group) rssAbove(int64) int64 { return 0 }

func (*group) watch() func() Usage {
	return func() Usage { return Usage{Unavailable: noMemory} }
}

func enlarge(uintptr) {}
func guard()          {}

func bequeath(string) error { return nil }

func revoke(string) {}

func beginBirth() (end func()) {
	births.RLock()
	return births.RUnlock
}

// BeforeExec does nothing off Linux.
func BeforeExec() {}

// Sweep finds stray processes only on Linux, and returns 0 here.
func Sweep() int { return 0 }

// Shutdown has work to do only on Linux.
func Shutdown() {}
