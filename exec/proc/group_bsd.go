//go:build unix && !linux

package proc

import (
	"sync/atomic"
	"syscall"
)

func groupAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// A group is a child and the process group that it leads.
type group struct {
	pid      int
	released atomic.Bool // pid may be another's by now
}

func newGroup(pid int, _ string) *group { return &group{pid: pid} }

func (g *group) signal(s syscall.Signal) {
	if !g.released.Load() {
		_ = syscall.Kill(-g.pid, s)
	}
}

func (g *group) pause()  { g.signal(syscall.SIGSTOP) }
func (g *group) resume() { g.signal(syscall.SIGCONT) }
func (g *group) kill()   { g.signal(syscall.SIGKILL) }

// release ends what remains once the leader has been reaped.
func (g *group) release() {
	g.kill()
	g.released.Store(true)
}
