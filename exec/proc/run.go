package proc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"
)

// memoryPeriod is the time before the first check of a memory limit and
// between checks. A process touches some tens of megabytes in it at most.
const memoryPeriod = 10 * time.Millisecond

// Run runs a command once, in a process group of its own.
//
// Its stdout is always a pipe, since programs such as grep do less work for
// the null device; a nil stdout discards what arrives. The error is a *Failure
// if the command cannot start, exits with a code that is not allowed, passes a limit or
// leaves a process running. Once ctx is cancelled the command's
// tree is killed and the error is ctx's, however the command ended.
//
// A process that ends by itself within 20 ms of the command is no leftover. A
// daemon is one, unless it has cleared its environment and other children ran
// at the time: then it may be theirs, and is for Sweep. A memory limit is
// checked every 10 ms, so a shorter spike shows only in Profile.
//
// Off Linux there is no memory limit, and a leftover is noticed only if it
// holds stdout or stderr open.
func Run(ctx context.Context, spec Spec, lim Limits, stdout io.Writer) (Outcome, error) {
	c, err := prepareUnlessDone(ctx, spec)
	if err != nil {
		return Outcome{}, err
	}
	if !c.observer.active() {
		return c.run(ctx, lim, stdout)
	}
	// The output is held back, since the command runs again if observing has changed it.
	var held bytes.Buffer
	var holder io.Writer
	if stdout != nil && stdout != io.Discard {
		holder = &held
	}
	outcome, err := c.run(ctx, lim, holder)
	if !c.observer.active() || c.upsets.ofShell.Load() || (c.upsets.some.Load() && isCrash(err)) {
		c.observer.miss("a signal interrupted a call that was being observed")
		c.observer, c.used = nil, true
		if err := c.afresh(); err != nil {
			return Outcome{}, err
		}
		return c.run(ctx, lim, stdout)
	}
	if _, failed := held.WriteTo(stdout); failed != nil {
		return Outcome{}, fmt.Errorf("keeping a command's output: %w", failed)
	}
	return outcome, err
}

func prepareUnlessDone(ctx context.Context, spec Spec) (*command, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return prepareShort(spec)
}

// prepareShort is prepare for a command that runs to its end, and so may take its shortcut.
func prepareShort(spec Spec) (*command, error) {
	spec, redirects := spec.shortened()
	c, err := prepare(spec)
	if err == nil {
		c.redirects = redirects
	}
	return c, err
}

// A Timer runs one command many times. The program is found and its
// environment built once; each run gets its pipes and opens its input before
// the clock starts. No process or descriptor is held between runs.
type Timer struct{ command *command }

// NewTimer prepares spec and starts no process. The error is a *Failure if the
// program is missing or not executable.
func NewTimer(spec Spec) (*Timer, error) {
	spec.Observer = nil
	c, err := prepareShort(spec)
	if err != nil {
		return nil, err
	}
	return &Timer{c}, nil
}

// Time is Run with the output discarded.
func (t *Timer) Time(ctx context.Context, lim Limits) (Outcome, error) {
	return t.command.run(ctx, lim, nil)
}

// Profile is Run with the output discarded and the memory of the command's
// process tree measured. Being watched slows the command, so the Outcome's time
// is no measurement. A reading that fails sets Usage.Unavailable and is no
// error. A peak above lim.Memory is a Failure however short it was; the Usage
// up to a Failure is returned with it.
//
// On Linux every process of the tree is traced and held at its exit, when the
// kernel's high-water mark can be read free of anything inherited from Assay.
// Concurrent processes add up, each with its shared libraries, and consecutive
// ones do not; a fork that has not called exec counts for its private pages.
// The limits of the method:
//   - A mark is lost at exec, so growth in the last 2 ms before it may be too.
//   - Processes that peak together within 2 ms may read less than their sum.
//   - In a tree of several processes a mark is reset once it has been read, so
//     a program that asks for its own peak may be told less.
//   - A traced program cannot be stopped by a signal.
//
// Where ptrace is refused, or a program is setuid, or the command fails only
// when it is traced, as debuggers and leak sanitizers do, Usage.Untraced is set.
// Finding that out takes up to three runs. A small launcher then starts the
// command and reports its ru_maxrss. That is never below the launcher's own
// size, which is Usage.Floor, and processes add up only as far as sampling sees them.
func Profile(ctx context.Context, spec Spec, lim Limits) (Outcome, Usage, error) {
	c, err := prepareUnlessDone(ctx, spec)
	if err != nil {
		return Outcome{}, Usage{}, err
	}
	return c.profile(ctx, lim)
}
