package drive

import (
	"os"
	"syscall"
	"time"
	"unsafe"
)

// An idle Go program sleeps for whole milliseconds, which would send operations in
// bunches. The kernel's timer wakes it on time, and holds no thread meanwhile.
func init() {
	coarse := newSleeper
	newSleeper = func() (func(time.Duration), func()) {
		const monotonic = 1
		fd, _, errno := syscall.Syscall(syscall.SYS_TIMERFD_CREATE, monotonic, syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if errno != 0 {
			return coarse()
		}
		timer := os.NewFile(fd, "timer")
		conn, _ := timer.SyscallConn() // it fails only for a nil file
		var expiries [8]byte
		// After a failure, as once the timer is released, the caller finds that it woke early.
		return func(d time.Duration) {
			_ = conn.Control(func(fd uintptr) {
				setting := [2]syscall.Timespec{1: syscall.NsecToTimespec(int64(d))}
				_, _, _ = syscall.Syscall6(syscall.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
			})
			_ = timer.SetReadDeadline(time.Now().Add(d + slipBusy)) // a busy program polls its timers more often than its files
			_, _ = timer.Read(expiries[:])
		}, func() { _ = timer.Close() }
	}
}
