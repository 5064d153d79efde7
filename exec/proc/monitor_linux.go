package proc

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// monitor returns the monitor thread of a Go worker, or 0. The kernel lists
// threads by age, and the runtime starts that one first.
//
// In a program that is at work it wakes a hundred times a second. After a wait it wakes
// some 15 times a millisecond, which adds up to half to a short call that shares its processor.
func (w *Worker) monitor() (thread int) {
	tasks, err := os.Open(procPath(w.group.pid, "task"))
	if err != nil {
		return 0
	}
	defer tasks.Close()
	if names, _ := tasks.Readdirnames(2); len(names) == 2 {
		thread, _ = strconv.Atoi(names[1])
	}
	return thread
}

// CalmMonitor keeps a Go worker's monitor from interrupting its other threads. As a
// batch thread it runs when a processor is free, or at the end of a time slice.
func (w *Worker) CalmMonitor() {
	thread := w.monitor()
	if attr, err := unix.SchedGetAttr(thread, 0); thread != 0 && err == nil && attr.Policy == unix.SCHED_NORMAL {
		attr.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(thread, attr, 0) // if refused, the samples are only noisier
	}
}

// monitorCPU returns the processor time of a Go worker's monitor, or 0 if that is unknown.
func (w *Worker) monitorCPU() (used time.Duration) {
	text, _ := os.ReadFile(procPath(w.group.pid, fmt.Sprintf("task/%d/schedstat", w.monitor())))
	_, _ = fmt.Sscan(string(text), &used)
	return used
}
