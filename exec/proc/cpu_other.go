//go:build !linux

package proc

import "time"

// QuietCPU is known only on Linux, and 0 elsewhere.
func (w *Worker) QuietCPU(time.Duration, bool) time.Duration { return 0 }

// CalmMonitor does nothing off Linux.
func (w *Worker) CalmMonitor() {}

// Core is known only on Linux, and 0 elsewhere.
func Core() int { return 0 }

// Meet does nothing off Linux.
func (w *Worker) Meet(int) (release func()) { return func() {} }

func (c *channel) linger() {}
