//go:build !linux

package proc

import "time"

// PausedCPU is known only on Linux, and 0 elsewhere.
func (w *Worker) PausedCPU() time.Duration { return 0 }
