package proc

import (
	"bytes"
	"os"
	"sync"
	"syscall"
)

// Assay is a subreaper: a descendant whose parent has gone becomes Assay's
// child, whatever its session and environment. This file tells whose it was.

// A census knows the groups whose leaders have not been released.
type census struct {
	mu      sync.Mutex
	running map[int]bool // by leader; false while it is paused
	wakings int          // how often a group has started or resumed
}

var groups = census{running: map[int]bool{}}

// wake notes that a group runs. It returns a token for alone.
func (c *census) wake(leader int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running[leader] = true
	c.wakings++
	for other, running := range c.running {
		if running && other != leader {
			return 0
		}
	}
	return c.wakings
}

// alone reports whether no other group has run since wake gave the token.
func (c *census) alone(token int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return token == c.wakings
}

func (c *census) rest(leader int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[leader] {
		c.running[leader] = false
	}
}

func (c *census) strike(leader int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, leader)
}

func (c *census) has(leader int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, ok := c.running[leader]
	return ok
}

// orphan reports whether p is a child that Assay has adopted and that belongs
// to no group in use. What other packages start stays in Assay's own group.
func orphan(p process) bool {
	if p.parent != os.Getpid() || p.group == syscall.Getpgrp() || groups.has(p.group) || isGuardian(p.pid) {
		return false
	}
	births.Lock() // it may be a leader that is about to be counted
	defer births.Unlock()
	now, ok := readProcess(p.pid)
	return ok && now.started == p.started && now.group != syscall.Getpgrp() && !groups.has(now.group) && !groups.has(p.pid) && !isGuardian(p.pid)
}

// forebear returns the child of Assay that p is or descends from, if any.
func forebear(p process) (_ process, ok bool) {
	for ok = true; ok && p.parent != os.Getpid(); {
		p, ok = readProcess(p.parent)
	}
	return p, ok
}

// adopts reports whether p is an orphan of g's: it carries g's mark, or it is
// younger than g and no other group has run since. One that could be another's
// is left to Sweep, so that no command is blamed wrongly.
func (g *group) adopts(p process) bool {
	if !orphan(p) {
		return false
	}
	younger := p.pid > g.pid || lastPID() < g.pid
	return (younger && os.Getpid() != 1 && groups.alone(g.token)) || carries(p, g.mark)
}

func carries(p process, entry string) bool {
	env, _ := os.ReadFile(procPath(p.pid, "environ"))
	return bytes.Contains(env, []byte(entry))
}

// blameless reports whether p is a helper that a command's author never asked
// for: the go command's daily telemetry, or the guardian of a nested run.
func blameless(p process) bool {
	return carries(p, "GO_TELEMETRY_CHILD=1") || carries(p, guardianRole+"=")
}

// bury reaps p if it is a child of Assay's that has ended.
func bury(p process) {
	if p.state == 'Z' && p.parent == os.Getpid() {
		_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil)
	}
}
