package proc

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Core returns the processor that the caller is on, counted from 1, or 0 if that is unknown or there is no other.
func Core() int {
	var cpu uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0); errno != 0 || runtime.GOMAXPROCS(0) == 1 {
		return 0
	}
	return int(cpu) + 1
}

// Meet keeps the calling goroutine on one processor until release is called, also while it
// waits for the worker's replies. It must start no process meanwhile, which would inherit that.
func (w *Worker) Meet(core int) (release func()) {
	w.channel.lingers = true
	runtime.LockOSThread()
	free := holdTo(core)
	return func() {
		w.channel.lingers = false
		free()
		runtime.UnlockOSThread()
	}
}

// holdTo holds the calling thread to a processor, if the system allows it.
func holdTo(core int) (free func()) {
	var all, one unix.CPUSet
	if core == 0 || unix.SchedGetaffinity(0, &all) != nil {
		return func() {}
	}
	one.Set(core - 1)
	_ = unix.SchedSetaffinity(0, &one)
	return func() { _ = unix.SchedSetaffinity(0, &all) }
}

// linger waits for a reply that comes soon, on the caller's own thread. The call is raw,
// so that the runtime wakes no other thread. A longer wait is left to the runtime.
func (c *channel) linger() {
	conn, err := c.replies.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) {
		poll, patience := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.NsecToTimespec(int64(memoryPeriod))
		for errno := unix.EINTR; errno == unix.EINTR; { // the kernel counts patience down
			_, _, errno = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&patience)), 0, 0, 0)
		}
	})
}
