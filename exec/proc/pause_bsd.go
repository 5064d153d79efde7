//go:build unix && !linux

package proc

import (
	"os"
	"os/signal"
	"syscall"
)

// watchStops counts each stop by a signal. Children run on meanwhile.
func watchStops(p *pulse) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGCONT)
	go func() {
		for range signals {
			p.skip()
		}
	}()
}
