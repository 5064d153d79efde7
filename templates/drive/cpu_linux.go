package drive

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

func init() {
	CPUTime = func() int64 {
		var own, children syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children) // it fails only for a wrong argument
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own)
		return own.Utime.Nano() + own.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano()
	}
	runDelay = func() (sum time.Duration) {
		threads, _ := os.ReadDir("/proc/self/task") // what cannot be read counts as no delay
		for _, thread := range threads {
			var ran, waited time.Duration
			text, _ := os.ReadFile("/proc/self/task/" + thread.Name() + "/schedstat")
			_, _ = fmt.Sscan(string(text), &ran, &waited)
			sum += waited
		}
		return sum
	}
	Waits = func() (int, int64) {
		var own syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_THREAD, &own)
		return syscall.Gettid(), int64(own.Nvcsw) //nolint:unconvert // it has 32 bits on some systems
	}
}
