package proc

import (
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Until it has a group of its own, a new child is in Assay's, and hears the
// terminal. A Ctrl-Z from that moment stops it before its exec, in its own group,
// which fg does not continue. The thread that forked waits for that exec and
// holds up Go's runtime, so only another process can help: the guardian.
//
// A session for each child would make the kernel drop the signal, but would
// take the terminal from it, and with that sudo's remembered password.

// longBirth is the time after which the guardian looks for a stopped child.
const longBirth = 50 * time.Millisecond

// An alarm wakes the guardian while a birth lasts too long, and else never.
type alarm struct {
	timer *os.File // a timerfd, or nil if there is none

	mu     sync.Mutex
	births int // under way
}

func newAlarm() *alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	if err != nil {
		return new(alarm)
	}
	return &alarm{timer: os.NewFile(uintptr(fd), "alarm")}
}

// count notes that a birth begins (1) or ends (-1).
func (a *alarm) count(change int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.births += change
	var period unix.Timespec
	if a.births > 0 {
		period = unix.NsecToTimespec(int64(longBirth))
	}
	if a.timer != nil {
		_ = unix.TimerfdSettime(int(a.timer.Fd()), 0, &unix.ItimerSpec{Value: period, Interval: period}, nil)
	}
}

// beginBirth must be called before a child is started, and end once it has its group.
func beginBirth() (end func()) {
	births.RLock()
	g := onDuty.Load()
	if g == nil {
		return births.RUnlock
	}
	g.alarm.count(1)
	return func() {
		g.alarm.count(-1)
		births.RUnlock()
	}
}

// attendBirths continues, at each alarm, Assay's children that have stopped before their exec.
func attendBirths(timer *os.File, assay int) {
	var expirations [8]byte
	for {
		if _, err := timer.Read(expirations[:]); err != nil {
			return
		}
		for _, pid := range listPIDs() {
			if p, ok := readProcess(pid); ok && p.parent == assay && p.group == pid && p.forked() && p.state == 'T' {
				_ = syscall.Kill(pid, syscall.SIGCONT)
			}
		}
	}
}

// BeforeExec must be called before package os/exec first starts a process.
//
// Package os then tries the kernel's pidfds on a child that shares Assay's memory
// and, unlike every other, also keeps Go's signal handlers. One that a Ctrl-C ends inside
// a handler leaves Assay's thread in that state, which crashes with "morestack on
// gsignal". So that child is made here, with all signals blocked.
func BeforeExec() { tryPidfds() }

var tryPidfds = sync.OnceFunc(func() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, usual unix.Sigset_t
	for i := range all.Val {
		all.Val[i] = ^all.Val[i]
	}
	if unix.PthreadSigmask(unix.SIG_SETMASK, &all, &usual) != nil {
		return
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Release()
	}
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &usual, nil)
})
