package proc

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// QuietCPU lets a paused worker run for a moment with nothing to answer, and returns the
// processor time that its group takes. On a busy machine the moment lasts until
// the group has had half of it, or wants no more. In Go, the runtime's monitor is left out.
func (w *Worker) QuietCPU(moment time.Duration, inGo bool) time.Duration {
	g := w.group
	used := g.cpu
	if inGo {
		used = func() time.Duration { return g.cpu() - w.monitorCPU() }
	}
	g.whileRunnable(func() bool { return true }) // the kernel's count is whole only for threads that have stopped
	before := used()
	g.resume()
	time.Sleep(moment)
	g.whileRunnable(func() bool { return used()-before < moment/2 })
	g.pause()
	g.whileRunnable(func() bool { return true })
	return used() - before
}

// cpu returns the processor time of all threads of the group's processes.
func (g *group) cpu() (total time.Duration) {
	for _, p := range g.members() {
		if p.group == g.pid {
			total += p.clock()
		}
	}
	return total
}

// clock returns the processor time of all p's threads, or 0 if it is gone.
func (p process) clock() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(int32(^p.pid<<3|2), &t) // the id that clock_getcpuclockid gives
	return time.Duration(t.Nano())
}

// whileRunnable waits, up to starveTime, while a thread has or wants a processor and more says so.
func (g *group) whileRunnable(more func() bool) {
	for began := time.Now(); g.runnable() && more() && time.Since(began) < starveTime; {
		time.Sleep(500 * time.Microsecond)
	}
}

func (g *group) runnable() bool {
	for _, p := range g.members() {
		threads, _ := os.ReadDir(procPath(p.pid, "task"))
		for _, thread := range threads {
			tid, _ := strconv.Atoi(thread.Name())
			if t, ok := readProcess(tid); ok && t.group == g.pid && t.state == 'R' {
				return true
			}
		}
	}
	return false
}
