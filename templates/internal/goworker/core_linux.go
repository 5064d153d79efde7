package goworker

import (
	"runtime"
	"syscall"
	"unsafe"
)

// The calls are raw, so that the runtime does not see a wait: after one, its monitor
// thread wakes some 15 times a millisecond.
func init() {
	handOver = func(core int, replies uintptr, reply []byte, requests uintptr) (written int) {
		runtime.Gosched()      // or the monitor would take the pauses for a long run, and preempt a sample
		runtime.LockOSThread() // and so the runtime starts no thread that inherits the one core
		defer runtime.UnlockOSThread()
		var all, one cores
		if one[core/64%len(one)] = 1 << (core % 64); all.call(syscall.SYS_SCHED_GETAFFINITY) && one.call(syscall.SYS_SCHED_SETAFFINITY) {
			defer all.call(syscall.SYS_SCHED_SETAFFINITY)
		}
		n, _, errno := syscall.RawSyscall(syscall.SYS_WRITE, replies, uintptr(unsafe.Pointer(&reply[0])), uintptr(len(reply)))
		if errno != 0 {
			return 0
		}
		const readable = 1
		poll := struct {
			fd           int32
			wanted, seen int16
		}{fd: int32(requests), wanted: readable}
		if int(n) == len(reply) { // a signal ends the wait, so a collection is not held up
			_, _, _ = syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, 0, 0, 0, 0)
		}
		return int(n)
	}
}

// cores is a set of processors, as the kernel takes it.
type cores [16]uint64

func (c *cores) call(trap uintptr) bool {
	_, _, errno := syscall.RawSyscall(trap, 0, unsafe.Sizeof(*c), uintptr(unsafe.Pointer(c)))
	return errno == 0
}
