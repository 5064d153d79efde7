package proc

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// CalmMonitor keeps the monitor thread of a Go worker from interrupting its other threads.
//
// In a program that is at work that thread wakes a hundred times a second. After a wait it wakes
// some 15 times a millisecond, which adds up to half to a short call that shares its processor.
// As a batch thread it runs when a processor is free, or at the end of a time slice.
func (w *Worker) CalmMonitor() {
	tasks, err := os.Open("/proc/" + strconv.Itoa(w.group.pid) + "/task")
	if err != nil {
		return
	}
	defer tasks.Close()
	// The kernel lists threads by age, and the runtime starts its monitor first.
	if names, _ := tasks.Readdirnames(2); len(names) == 2 {
		thread, _ := strconv.Atoi(names[1])
		if attr, err := unix.SchedGetAttr(thread, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
			attr.Policy = unix.SCHED_BATCH
			_ = unix.SchedSetAttr(thread, attr, 0) // if refused, the samples are only noisier
		}
	}
}
