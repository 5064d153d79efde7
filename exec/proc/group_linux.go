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
	mark     string
	token    int // from the census
	mu       sync.Mutex
	tree     tree
	released bool // pid may be another's by now
}

func newGroup(pid int, mark string) *group {
	enrol(pid, true)
	g := &group{pid: pid, mark: mark, token: groups.wake(pid)}
	g.tree = newTree(pid, g.adopts)
	return g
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

func (g *group) pause() {
	g.signal(syscall.SIGSTOP)
	groups.rest(g.pid)
}

func (g *group) resume() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.released {
		groups.wake(g.pid)
		_ = syscall.Kill(-g.pid, syscall.SIGCONT)
	}
}

// kill ends the group and the descendants that have left it. The group is
// stopped first, so that they still have parents by which to be found.
func (g *group) kill() {
	g.signal(syscall.SIGSTOP)
	for _, p := range g.members() {
		if p.group != g.pid && !carries(p, guardianRole+"=") { // a nested run's has work to do
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
	}
	g.signal(syscall.SIGKILL)
}

// release ends what remains once the leader has been reaped, and waits for it
// to go, unless it is stuck in the kernel.
func (g *group) release() {
	for began := time.Now(); g.remains() && time.Since(began) < starveTime; time.Sleep(time.Millisecond) {
		g.kill()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.released = true
	groups.strike(g.pid)
	enrol(g.pid, false)
}

// leftover names a descendant that lives on after the leader has been reaped,
// or returns "".
func (g *group) leftover() string {
	cpu := map[int]int64{}
	for began := time.Now(); g.remains(); time.Sleep(time.Millisecond) {
		waited, alive := time.Since(began), false
		for _, p := range g.members() {
			if p.dying() || blameless(p) {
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
	return slices.ContainsFunc(g.members(), func(p process) bool { return !p.dying() && !blameless(p) })
}

// remains reaps the members that Assay has adopted and that have ended, and
// reports whether there were any members. The leader must have been reaped.
func (g *group) remains() bool {
	members := g.members()
	for _, p := range members {
		bury(p)
	}
	return len(members) > 0 || g.signal(0)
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
