package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

// A Server is a long-lived child that listens on a port. It is for one goroutine.
type Server struct {
	w    *Worker
	lim  Limits
	cpu  time.Duration
	peak int64
	kept kept
}

// StartServer starts a server, whose tree may hold memory bytes. An excerpt of its
// stdout and stderr is kept as its log. The caller must Close it.
func StartServer(ctx context.Context, spec Spec, memory int64) (*Server, error) {
	w, err := startWorker(ctx, spec, func(cmd *exec.Cmd, _, _ *os.File) error {
		cmd.Stdout = cmd.Stderr
		return nil
	})
	if err != nil {
		return nil, err
	}
	s := &Server{w: w, lim: Limits{Memory: memory}}
	w.dog.begin(s.lim)
	return s, nil
}

// Pause stops the server's processes, also those that have left its group.
func (s *Server) Pause() {
	s.w.dog.end()
	s.w.Pause()
	s.signalStrays(true)
}

// Resume undoes Pause.
func (s *Server) Resume() {
	s.w.Resume()
	s.signalStrays(false)
	s.w.dog.begin(s.lim)
}

// Usage returns the processor time of the server's tree so far, and its peak RSS.
// Both are 0 off Linux.
func (s *Server) Usage() (cpu time.Duration, peak int64) {
	cpu, peak = s.usage()
	s.cpu, s.peak = max(s.cpu, cpu), max(s.peak, peak)
	return s.cpu, s.peak
}

// Ended returns why the server has ended, or nil if it has not within a moment.
func (s *Server) Ended(moment time.Duration) error {
	select {
	case <-s.w.exited:
	default:
		if s.w.endedFor() == nil && (moment == 0 || !closesWithin(s.w.exited, moment)) {
			return nil
		}
	}
	return s.Fail(nil)
}

// Fail ends the server and returns the failure with its log, unless it had ended
// for another reason. Later calls give the same error.
func (s *Server) Fail(f *Failure) error {
	w := s.w
	if w.failed != nil {
		return w.failed
	}
	w.dog.end()
	if f != nil {
		w.end(f)
	}
	w.failed = w.fail(nil)
	if f, ok := errors.AsType[*Failure](w.failed); ok && f.ExitCode != nil && *f.ExitCode == 0 {
		f.Message = "exit code 0; it must stay in the foreground, and not become a daemon"
	}
	return w.failed
}

// Close kills the server's tree, paused or not. It may be called more than once.
func (s *Server) Close() {
	s.w.dog.end()
	s.w.Close()
	s.release()
}
