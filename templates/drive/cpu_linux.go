package drive

import "syscall"

func init() {
	CPUTime = func() int64 {
		var own, children syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children) // it fails only for a wrong argument
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own)
		return own.Utime.Nano() + own.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano()
	}
	Waits = func() (int, int64) {
		var own syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_THREAD, &own)
		return syscall.Gettid(), int64(own.Nvcsw) //nolint:unconvert // it has 32 bits on some systems
	}
}
