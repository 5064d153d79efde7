package proc

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// mixUpTime is the time within which the order of two signals is unknown: Go
	// hands over those that wait by their numbers, SIGCONT before SIGTSTP.
	mixUpTime = 30 * time.Millisecond
	// droppedTime is the wait for SIGCONT after which the kernel is taken to have dropped a stop.
	droppedTime = 500 * time.Millisecond
)

// watchStops counts each stop by a signal. Ctrl-Z reaches only Assay's own
// group, so Assay passes it on before it stops.
func watchStops(p *pulse) {
	signals := make(chan os.Signal, 1024) // a signal that does not fit is lost
	signal.Notify(signals, syscall.SIGCONT)
	if !signal.Ignored(syscall.SIGTSTP) {
		signal.Notify(signals, syscall.SIGTSTP)
	}
	go func() {
		var continued time.Time
		for s := range signals {
			if s == syscall.SIGTSTP && time.Since(continued) < mixUpTime {
				continue // it may have come first, and then nothing would end the stop
			}
			if s == syscall.SIGTSTP {
				suspend(p, signals)
			}
			p.skip()
			// The stops that came with the SIGCONT are over, however long this took.
			awaitDelivery()
			for len(signals) > 0 {
				<-signals
			}
			continued = time.Now()
		}
	}()
}

// suspend stops Assay and its descendants until SIGCONT comes, which it may have already.
func suspend(p *pulse, signals <-chan os.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	stop := holdStop()
	births.Lock()
	defer births.Unlock()
	p.skip()
	stopped := stopDescendants()
	continued := awaitContinue(signals, signalGrace)
	stop(!continued)
	// The kernel drops the SIGTSTP of a group that has no shell.
	if !continued && !awaitContinue(signals, droppedTime) {
		// Sent to the process, it could go to another thread while this one went on to continue the children.
		_ = unix.Tgkill(os.Getpid(), unix.Gettid(), syscall.SIGSTOP)
	}
	for pid := range stopped {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	p.skip()
}

// holdStop leaves a SIGTSTP pending on the calling thread, where any later SIGCONT
// cancels it. So no SIGCONT is lost between the decision to stop and the stop.
// release lets it stop Assay, or else discards it.
func holdStop() (release func(stop bool)) {
	var stops, usual unix.Sigset_t
	stops.Val[0] = 1 << (syscall.SIGTSTP - 1)
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &stops, &usual)
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), syscall.SIGTSTP)
	return func(stop bool) {
		if stop {
			handler := swapStopAction(action{})
			defer swapStopAction(handler)
		} else {
			var noWait unix.Timespec
			_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGTIMEDWAIT, uintptr(unsafe.Pointer(&stops)), 0, uintptr(unsafe.Pointer(&noWait)), sigsetSize, 0, 0)
		}
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &usual, nil)
	}
}

// An action holds the kernel's struct sigaction. Its zero value is a signal's default.
type action [4]uint64

const sigsetSize = 8 // bytes, in the kernel

// swapStopAction sets what SIGTSTP does. Package signal cannot give it its default back.
func swapStopAction(next action) (previous action) {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(syscall.SIGTSTP), uintptr(unsafe.Pointer(&next)), uintptr(unsafe.Pointer(&previous)), sigsetSize, 0, 0)
	return previous
}

// awaitDelivery returns once the signals that Go has caught are in their channels, which signal.Stop waits for.
func awaitDelivery() {
	spare := make(chan os.Signal, 1)
	signal.Notify(spare, syscall.SIGCONT)
	signal.Stop(spare)
}

// awaitContinue reports whether SIGCONT comes within a time.
func awaitContinue(signals <-chan os.Signal, patience time.Duration) bool {
	for late := time.After(patience); ; {
		select {
		case s := <-signals:
			if s == syscall.SIGCONT {
				return true
			}
		case <-late:
			// On a busy machine the time can pass before a signal that has come is handed over.
			awaitDelivery()
			for len(signals) > 0 {
				if <-signals == syscall.SIGCONT {
					return true
				}
			}
			return false
		}
	}
}

// stopDescendants stops those that run, but the guardian, and returns them.
func stopDescendants() map[int]bool {
	const mostLooks = 20 // for the children that were being forked during a look
	stopped := map[int]bool{}
	for looks, count := 0, -1; looks < mostLooks && count != len(stopped); looks++ {
		count = len(stopped)
		for _, pid := range listPIDs() {
			p, ok := readProcess(pid)
			if _, ours := forebear(p); ok && ours && p.state != 'T' && !isGuardian(pid) && syscall.Kill(pid, syscall.SIGSTOP) == nil {
				stopped[pid] = true
			}
		}
	}
	return stopped
}
