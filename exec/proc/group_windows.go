package proc

import (
	"os"
	"syscall"
)

func groupAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// A group is a child. Its descendants are not followed.
type group struct {
	pid     int
	process *os.Process // nil if it could not be opened
}

func newGroup(pid int, _ string) *group {
	process, _ := os.FindProcess(pid)
	return &group{pid: pid, process: process}
}

func (g *group) kill() {
	if g.process != nil {
		_ = g.process.Kill()
	}
}

func (*group) pause()   {}
func (*group) resume()  {}
func (*group) release() {}
