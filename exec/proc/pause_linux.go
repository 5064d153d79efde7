package proc

import (
	"os"
	"os/signal"
	"syscall"
)

// watchStops counts each stop by a signal. Ctrl-Z reaches only Assay's own
// group, so Assay passes it on before it stops.
func watchStops(p *pulse) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGCONT)
	if !signal.Ignored(syscall.SIGTSTP) {
		signal.Notify(signals, syscall.SIGTSTP)
	}
	go func() {
		for s := range signals {
			if s == syscall.SIGCONT {
				p.skip()
				continue
			}
			births.Lock()
			p.skip()
			stopped := stopDescendants()
			for s != syscall.SIGCONT {
				if len(signals) == 0 {
					_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
				}
				s = <-signals
			}
			for pid := range stopped {
				_ = syscall.Kill(pid, syscall.SIGCONT)
			}
			p.skip()
			births.Unlock()
		}
	}()
}

// stopDescendants stops those that run, but the guardian, and returns them.
func stopDescendants() map[int]bool {
	const mostLooks = 20 // for the children that were being forked during a look
	stopped := map[int]bool{}
	for looks, count := 0, -1; looks < mostLooks && count != len(stopped); looks++ {
		count = len(stopped)
		for _, pid := range listPIDs() {
			p, ok := readProcess(pid)
			if _, ours := forebear(p); ok && ours && p.state != 'T' && !isGuardian(pid) && syscall.Kill(pid, syscall.SIGSTOP) == nil {
				stopped[pid] = true
			}
		}
	}
	return stopped
}
