package gobench

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"
)

func init() {
	processCPU = func() int64 {
		const processClock = 2 // CLOCK_PROCESS_CPUTIME_ID
		var t syscall.Timespec
		_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, processClock, uintptr(unsafe.Pointer(&t)), 0)
		return t.Nano()
	}
	thisThread = func() thread {
		const ofThread = 1 // RUSAGE_THREAD
		var usage syscall.Rusage
		if syscall.Getrusage(ofThread, &usage) != nil {
			return thread{}
		}
		return thread{id: syscall.Gettid(), waits: int64(usage.Nvcsw)} //nolint:unconvert // it has 32 bits on some processors
	}
	queued = func() map[int]int64 {
		byThread := map[int]int64{}
		tasks, _ := os.ReadDir("/proc/self/task")
		for _, task := range tasks {
			var id int
			var running, waiting int64
			text, _ := os.ReadFile("/proc/self/task/" + task.Name() + "/schedstat")
			_, _ = fmt.Sscan(task.Name()+" "+string(text), &id, &running, &waiting)
			byThread[id] = waiting
		}
		return byThread
	}
}
