package proc

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// PausedCPU returns the processor time that all threads of a paused worker's tree
// have used. It waits for them to stop, since only then is the kernel's count whole.
func (w *Worker) PausedCPU() (total time.Duration) {
	for _, p := range w.group.members() {
		for began := time.Now(); p.group == w.group.pid && hasRunnable(p.pid) && time.Since(began) < starveTime; {
			time.Sleep(200 * time.Microsecond)
		}
		var t unix.Timespec
		if unix.ClockGettime(int32(^p.pid<<3|2), &t) == nil { // the id that clock_getcpuclockid gives
			total += time.Duration(t.Nano())
		}
	}
	return total
}

// hasRunnable reports whether a thread of the process is on a processor or waits for one.
func hasRunnable(pid int) bool {
	threads, _ := os.ReadDir(procPath(pid, "task"))
	for _, thread := range threads {
		tid, _ := strconv.Atoi(thread.Name())
		if p, ok := readProcess(tid); ok && p.state == 'R' {
			return true
		}
	}
	return false
}
