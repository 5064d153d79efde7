package proc

import (
	"slices"
	"sync"
	"syscall"
	"time"
)

// The allowance for a process that is on its way out when its group's leader
// exits. It has settleTime, or up to starveTime while it waits for a processor.
const (
	settleTime = 20 * time.Millisecond
	starveTime = 500 * time.Millisecond
)

func groupAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// A group is a child that leads a process group, with all that it starts.
// It is safe for concurrent use.
type group struct {
	pid      int
	mu       sync.Mutex
	tree     tree
	released bool // pid may be another's by now
}

func newGroup(pid int) *group {
	enrol(pid, true)
	return &group{pid: pid, tree: newTree(pid)}
}

func (g *group) members() []process {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.released {
		return nil
	}
	return g.tree.members()
}

// signal signals the process group and reports whether it has members.
func (g *group) signal(s syscall.Signal) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return !g.released && syscall.Kill(-g.pid, s) == nil
}

func (g *group) pause()  { g.signal(syscall.SIGSTOP) }
func (g *group) resume() { g.signal(syscall.SIGCONT) }

// kill ends the group and the descendants that have left it. The group is
// stopped first, so that they still have parents by which to be found.
func (g *group) kill() {
	g.pause()
	for _, p := range g.members() {
		if p.group != g.pid {
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
	}
	g.signal(syscall.SIGKILL)
}

// release ends what remains once the leader has been reaped, and waits for it
// to go, unless it is stuck in the kernel.
func (g *group) release() {
	if g.signal(0) {
		g.kill()
		for began := time.Now(); g.anyAlive() && time.Since(began) < starveTime; {
			time.Sleep(time.Millisecond)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.released = true
	enrol(g.pid, false)
}

// leftover names a process that lives on in the group after its leader has
// been reaped, or returns "". An empty group costs one system call.
func (g *group) leftover() string {
	cpu := map[int]int64{}
	for began := time.Now(); g.signal(0); time.Sleep(time.Millisecond) {
		waited, alive := time.Since(began), false
		for _, p := range g.members() {
			if p.group != g.pid || p.dying() {
				continue
			}
			alive = true
			if _, ok := cpu[p.pid]; !ok {
				cpu[p.pid] = p.cpu
			}
			starved := p.state != 'S' && p.state != 'T' && p.cpu-cpu[p.pid] < 2
			if waited > starveTime || (waited > settleTime && !starved) {
				return p.name
			}
		}
		// A process that forks and exits during a look hides its child from it.
		if !alive && !g.anyAlive() {
			break
		}
	}
	return ""
}

func (g *group) anyAlive() bool {
	return slices.ContainsFunc(g.members(), func(p process) bool { return p.group == g.pid && !p.dying() })
}

// footprints measures each member that has memory.
func (g *group) footprints() map[int]footprint {
	all := map[int]footprint{}
	for _, p := range g.members() {
		if f, ok := readFootprint(p, p.pid); ok {
			all[p.pid] = f
		}
	}
	return all
}

func (g *group) rss() (total int64) {
	for _, f := range g.footprints() {
		total += f.own
	}
	return total
}

// rssAbove returns the tree's RSS if that may pass limit, and otherwise 0.
// Telling a fork's pages from its parent's walks their page tables, which
// would disturb a timing, so the plain sum is tried first.
func (g *group) rssAbove(limit int64) int64 {
	var most int64
	for _, p := range g.members() {
		most += readStatus(p.pid).rss
	}
	if most <= limit {
		return 0
	}
	return g.rss()
}
