package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A method is a way to start a command and keep an eye on its memory.
type method interface {
	// start returns the child's pid and a descriptor, the caller's to close,
	// that is readable once the child has exited.
	start(c *command, attr *syscall.ProcAttr) (pid, exited int, err error)
	// measure returns the bytes to hold against limit, and when to ask again.
	measure(g *group, limit int64) (int64, time.Duration)
	// reap waits for the child.
	reap(pid int) (syscall.WaitStatus, error)
}

// direct is the method that leaves a child undisturbed.
type direct struct {
	usage *syscall.Rusage // if not nil, reap fills it in
}

func (direct) start(c *command, attr *syscall.ProcAttr) (pid, exited int, err error) {
	if pid, err = c.fork(*attr, nil); err != nil {
		return 0, 0, err
	}
	if exited, err = exitDescriptor(pid); err != nil {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
		_, _ = direct{}.reap(pid)
	}
	return pid, exited, err
}

func (direct) measure(g *group, limit int64) (int64, time.Duration) {
	return g.rssAbove(limit), memoryPeriod
}

func (d direct) reap(pid int) (status syscall.WaitStatus, err error) {
	for {
		if _, err = syscall.Wait4(pid, &status, 0, d.usage); !errors.Is(err, syscall.EINTR) {
			return status, os.NewSyscallError("wait4", err)
		}
	}
}

// pidfdOpen is a variable so that tests can refuse it.
var pidfdOpen = unix.PidfdOpen

// exitDescriptor returns a pidfd or, before Linux 5.3, a pipe that closes when
// the child exits.
func exitDescriptor(pid int) (int, error) {
	if fd, err := pidfdOpen(pid, 0); err == nil {
		return fd, nil
	}
	p, err := newPipe()
	if err != nil {
		return 0, err
	}
	go func() {
		var info unix.Siginfo
		for errors.Is(unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		}
		closeAll(p.w)
	}()
	return p.r, nil
}

// A job is one run of a command. One thread starts the child and then sleeps
// in ppoll on its exit and its output, so nothing stands between the child's
// exit and the second reading of the clock but the kernel's wake-up.
type job struct {
	lim      Limits
	method   method
	measured time.Duration // when memory is next due, from began; 0 for never
	streams  *streams
	group    *group
	allowed  allowance
	began    time.Time
	elapsed  time.Duration
	code     int // of its exit
}

func (c *command) run(ctx context.Context, lim Limits, stdout io.Writer) (Outcome, error) {
	var usage syscall.Rusage
	j := job{lim: lim, method: direct{&usage}}
	if lim.Memory > 0 {
		j.measured = memoryPeriod
	}
	outcome, err := j.run(ctx, c, stdout)
	if err == nil {
		outcome.CPU = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return outcome, err
}

func (j *job) run(ctx context.Context, c *command, stdout io.Writer) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	guard()
	var err error
	if j.streams, err = openStreams(c.stdin, stdout, j.lim); err != nil {
		return Outcome{}, err
	}
	defer j.streams.close()
	attr := &syscall.ProcAttr{Dir: c.dir, Sys: groupAttr()}

	runtime.LockOSThread() // the child is killed if the thread that started it ends
	defer runtime.UnlockOSThread()
	var pid, exited int
	if err := whileBusy(func() (err error) {
		endBirth := beginBirth()
		defer endBirth()
		j.allowed = newAllowance()
		j.began = time.Now()
		// To empty a file is the command's own work, so it is timed.
		attr.Files = j.streams.childEnds()
		opened, err := c.redirect(attr.Files)
		defer closeAll(opened...)
		if err != nil {
			return err
		}
		if pid, exited, err = j.method.start(c, attr); err == nil {
			j.group = newGroup(pid, c.mark)
		}
		return err
	}); err != nil {
		return Outcome{}, c.startError(err)
	}
	defer closeAll(exited)
	defer context.AfterFunc(ctx, j.group.kill)()

	if err := j.finish(ctx, c, j.await(exited)); err != nil {
		if failure, ok := errors.AsType[*Failure](err); ok {
			failure.Stderr = j.streams.stderr.String()
		}
		return Outcome{}, err
	}
	outcome := Outcome{Elapsed: j.elapsed, OutputBytes: j.streams.written, ExitCode: j.code}
	if j.code != 0 || c.listen {
		outcome.Stderr = j.streams.stderr.String()
	}
	return outcome, nil
}

// await returns nil when the child exits, or the reason to end it.
func (j *job) await(exited int) error {
	fds := [...]unix.PollFd{
		{Fd: int32(exited), Events: unix.POLLIN},
		{Fd: int32(j.streams.out.r), Events: unix.POLLIN},
		{Fd: int32(j.streams.err.r), Events: unix.POLLIN},
	}
	for {
		_, err := unix.Ppoll(fds[:], j.patience(), nil)
		j.elapsed = time.Since(j.began)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return os.NewSyscallError("ppoll", err)
		case j.allowed.spent(j.lim.Timeout):
			return timedOut(j.lim)
		case fds[0].Revents != 0:
			return nil
		}
		if fds[2].Revents != 0 {
			j.streams.readStderr()
		}
		if fds[1].Revents != 0 {
			if err := j.streams.readStdout(); err != nil {
				return err
			}
		}
		if j.measured > 0 && j.elapsed >= j.measured {
			rss, pause := j.method.measure(j.group, j.lim.Memory)
			if j.lim.Memory > 0 && rss > j.lim.Memory {
				return overMemory(j.lim, rss)
			}
			j.measured = time.Since(j.began) + pause
		}
	}
}

// patience returns the time until a limit is next due, or nil for none.
func (j *job) patience() *unix.Timespec {
	due := j.measured - time.Since(j.began)
	switch left := j.allowed.left(j.lim.Timeout); {
	case j.lim.Timeout > 0 && (j.measured == 0 || left < due):
		due = left
	case j.measured == 0:
		return nil
	}
	return new(unix.NsecToTimespec(int64(max(0, due))))
}

// finish leaves nothing of the child's group and returns the run's error.
// reason is why the child must be ended, or nil if it has exited.
func (j *job) finish(ctx context.Context, c *command, reason error) error {
	if reason != nil {
		j.group.kill()
	}
	status, waitErr := j.method.reap(j.group.pid)
	var leftover string
	j.code = status.ExitStatus()
	if reason == nil && c.allows(status) {
		leftover = j.group.leftover()
	}
	j.group.release()
	j.streams.readStderr()
	if reason == nil {
		reason = j.streams.readStdout()
	}
	switch err := interruption(ctx, status); {
	case err != nil:
		return err
	case reason != nil:
		return reason
	case waitErr != nil:
		return c.startError(waitErr)
	case !c.allows(status):
		return crashed(status)
	case leftover != "":
		return &Failure{Cause: Leftover, Message: fmt.Sprintf("left a process running (%s)", leftover), ExitCode: new(j.code)}
	}
	return nil
}
