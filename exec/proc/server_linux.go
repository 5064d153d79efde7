package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
)

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

// kept is what a server's processes were last seen to have.
type kept struct {
	groups       map[int]bool // of their own, which are on the guardian's roll
	link, socket string       // a descriptor in /proc that led to the listener
}

// signalStrays stops or continues the processes that have left the server's group,
// as a database's do, and has the guardian know their groups.
func (s *Server) signalStrays(stop bool) {
	signal, groups := syscall.SIGCONT, map[int]bool{}
	if stop {
		signal = syscall.SIGSTOP
	}
	for _, p := range s.w.group.members() {
		if p.group != s.w.group.pid && p.group != syscall.Getpgrp() && !blameless(p) {
			groups[p.group] = true
			enrol(p.group, true)
			_ = syscall.Kill(p.pid, signal)
		}
	}
	for group := range s.kept.groups {
		enrol(group, groups[group])
	}
	s.kept.groups = groups
}

func (s *Server) release() {
	for group := range s.kept.groups {
		enrol(group, false)
	}
	s.kept.groups = nil
}

func (s *Server) usage() (cpu time.Duration, peak int64) {
	for _, p := range s.w.group.members() {
		cpu += p.clock() + time.Duration(p.reaped)*clockTick
	}
	for _, f := range s.w.group.footprints() {
		if f.forked {
			peak += f.own
		} else {
			peak += f.mark
		}
	}
	return cpu, peak
}

// Listens reports whether one of the server's own processes listens on a port.
// It makes no connection, so a stranger that has taken the port gets none.
func (s *Server) Listens(port int) bool {
	if to, err := os.Readlink(s.kept.link); err == nil && to == s.kept.socket {
		return true
	}
	sockets := listeners(port)
	if len(sockets) == 0 {
		return false
	}
	hidden := false
	for _, p := range s.w.group.members() {
		files, err := os.ReadDir(procPath(p.pid, "fd"))
		hidden = hidden || errors.Is(err, fs.ErrPermission) && !p.dying()
		for _, file := range files {
			link := procPath(p.pid, "fd/"+file.Name())
			to, err := os.Readlink(link)
			if sockets[to] {
				s.kept.link, s.kept.socket = link, to
				return true
			}
			hidden = hidden || errors.Is(err, fs.ErrPermission) && !p.dying()
		}
	}
	return hidden // a program with privileges does not show its descriptors
}

// listeners returns the sockets that listen on a TCP port, as /proc/PID/fd names them.
func listeners(port int) map[string]bool {
	const address, state, inode, listening = 1, 3, 9, "0A"
	sockets, suffix := map[string]bool{}, fmt.Sprintf(":%04X", port)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		file, err := os.Open(table)
		if err != nil {
			continue
		}
		lines := bufio.NewScanner(file)
		for lines.Scan(); lines.Scan(); {
			f := strings.Fields(lines.Text())
			if len(f) <= inode || f[state] != listening { // listeners come first
				break
			}
			if strings.HasSuffix(f[address], suffix) {
				sockets["socket:["+f[inode]+"]"] = true
			}
		}
		_ = file.Close()
	}
	return sockets
}
