package proc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/assay/assay/doc/unit"
)

// interruptGrace is how long the death of a child by an interrupt waits for
// the same signal to cancel Assay's context.
const interruptGrace = 250 * time.Millisecond

func cannotStart(name, why string) *Failure {
	return &Failure{Cause: Crash, Message: fmt.Sprintf("cannot start %s: %s", name, why)}
}

func timedOut(lim Limits) *Failure {
	return &Failure{Cause: Timeout, Message: "> " + unit.Time(float64(lim.Timeout))}
}

func overMemory(lim Limits, rss int64) *Failure {
	message := fmt.Sprintf("memory > %s (reached %s)", unit.Memory(float64(lim.Memory)), unit.Memory(float64(rss)))
	return &Failure{Cause: Memory, Message: message, RSS: rss}
}

func flooded(lim Limits) *Failure {
	return &Failure{Cause: Flood, Message: "output > " + unit.Size(float64(lim.Output))}
}

func isCrash(err error) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Cause == Crash
}

// allows reports whether a child ended well. One that a signal ended never has.
func (c *command) allows(status syscall.WaitStatus) bool {
	return !status.Signaled() && (slices.Contains(c.exits, status.ExitStatus()) || c.exits == nil && status.ExitStatus() == 0)
}

// crashed describes how a child ended by itself.
func crashed(status syscall.WaitStatus) *Failure {
	if status.Signaled() {
		return &Failure{Cause: Crash, Message: fmt.Sprintf("ended by signal %d (%v)", status.Signal(), status.Signal())}
	}
	code := status.ExitStatus()
	return &Failure{Cause: Crash, Message: fmt.Sprintf("exit code %d", code), ExitCode: &code}
}

// interruption returns ctx's error, if any. A signal sent to every process may
// end a child before it cancels ctx, so such a death waits a moment for ctx.
func interruption(ctx context.Context, status syscall.WaitStatus) error {
	const shellSignalBase, windowsCtrlC = 128, 0xC000013A
	signal := syscall.Signal(status.ExitStatus() - shellSignalBase)
	if status.Signaled() {
		signal = status.Signal()
	}
	asked := signal == syscall.SIGINT || signal == syscall.SIGTERM || signal == syscall.SIGHUP ||
		uint32(status.ExitStatus()) == windowsCtrlC
	if asked && ctx.Done() != nil {
		select {
		case <-ctx.Done():
		case <-time.After(interruptGrace):
		}
	}
	return ctx.Err()
}
