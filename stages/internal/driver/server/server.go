// Package server runs a candidate's server on a loopback port, and lets it rest while rivals are timed.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
)

const (
	// leastStart is the time that a server has to become ready under a tight timeout.
	leastStart = 3 * time.Second
	// lastWords is the wait for the exit of a server that seems to be on its way out.
	lastWords = 100 * time.Millisecond
)

// A Server is a candidate's server, ready on a loopback port. The methods of a nil one do nothing.
type Server struct {
	Port int

	site  *build.Site
	child *proc.Server
}

// Start starts a candidate's server for a case, and returns it ready and awake, or nil
// if the candidate has none. The caller must Close it.
func Start(set *build.Set, name string, of result.Case) (*Server, error) {
	return start(set.Site(name), set.Candidate(name), of, nil)
}

// StartUntimed is like Start, but what the server reads is observed for the cache, which
// slows it. Each unit that times a server must put one such to the same work.
func StartUntimed(set *build.Set, name string, of result.Case) (*Server, error) {
	site := set.Site(name)
	return start(site, set.Candidate(name), of, site.Job.Observer())
}

func start(site *build.Site, c result.Candidate, of result.Case, observer *proc.Observer) (*Server, error) {
	if c.Server == nil {
		return nil, nil
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	spec := site.Shell(c.Server.Command.Text, append(build.ParamsEnv(input.WithAxes(c.Params, of.Axes)),
		fmt.Sprint("ASSAY_SIZE=", of.Size), "ASSAY_DISTRIBUTION="+of.Distribution, fmt.Sprint("ASSAY_PORT=", port))...)
	spec.Observer = observer
	s := &Server{Port: port, site: site}
	if s.child, err = proc.StartServer(site.Job.Context, spec, site.Limits().Memory); err != nil {
		return nil, s.unstarted(err)
	}
	if err := s.await(c.Server.Ready); err != nil {
		s.Close()
		return nil, s.unstarted(err)
	}
	s.Wake() // which also makes its processes known to the guardian
	return s, nil
}

func freePort() (int, error) {
	l, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return 0, fmt.Errorf("finding a port for a server: %w", err)
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}

// await returns when the server is ready.
func (s *Server) await(path string) error {
	limit := max(s.site.Limits().Timeout, leastStart)
	ctx, cancel := context.WithTimeout(s.site.Job.Context, limit)
	defer cancel()
	const deaf = "it does not listen on 127.0.0.1:$ASSAY_PORT"
	lacks := deaf
	for pause := time.Millisecond; ctx.Err() == nil; pause = min(pause+time.Millisecond, 50*time.Millisecond) {
		if err := s.child.Ended(pause); err != nil {
			return err
		}
		if !s.child.Listens(s.Port) {
			continue
		}
		why := s.unready(ctx, path)
		if why == "" {
			return nil
		}
		if ctx.Err() == nil || lacks == deaf { // a try that the limit cut short says less
			lacks = why
		}
	}
	return s.child.Fail(&proc.Failure{Cause: proc.Timeout, Message: fmt.Sprintf("not ready after %s: %s", unit.Time(float64(limit)), lacks)})
}

// unready says why a server that listens is not ready, or returns "".
func (s *Server) unready(ctx context.Context, path string) string {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp4", fmt.Sprint("127.0.0.1:", s.Port))
	}
	if path == "" {
		conn, err := dial(ctx, "", "")
		if err != nil {
			return "it does not accept on 127.0.0.1:$ASSAY_PORT"
		}
		_ = conn.Close()
		return ""
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprint("http://127.0.0.1:", s.Port, path), nil)
	if err != nil {
		return path + " is no path"
	}
	reply, err := (&http.Transport{DialContext: dial, DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		return path + " gives no answer"
	}
	_ = reply.Body.Close()
	if reply.StatusCode/100 != 2 {
		return fmt.Sprintf("%s answers with status %d", path, reply.StatusCode)
	}
	return ""
}

func (s *Server) failure(err error) error {
	err = s.site.Failure(err)
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Message = "its server failed: " + f.Message
	}
	return err
}

// unstarted is failure for a server that never became ready.
func (s *Server) unstarted(err error) error {
	err = s.failure(err)
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Unstarted = true
	}
	return err
}

// Rest stops the server, so that it cannot disturb a rival.
func (s *Server) Rest() {
	if s != nil {
		s.child.Pause()
	}
}

// Wake undoes Rest.
func (s *Server) Wake() {
	if s != nil {
		s.child.Resume()
	}
}

// Usage returns the processor time of the server's processes since their start, and their peak RSS.
func (s *Server) Usage() (cpu time.Duration, peakRSS int64) {
	if s == nil {
		return 0, 0
	}
	return s.child.Usage()
}

// Alive returns a *result.Failure, with the tail of the log, if the server has exited,
// passed the memory budget or lost its port. Call it while the server is awake.
func (s *Server) Alive() error {
	if s == nil {
		return nil
	}
	err := s.child.Ended(0)
	if err == nil && !s.child.Listens(s.Port) {
		if err = s.child.Ended(lastWords); err == nil {
			err = s.child.Fail(&proc.Failure{Cause: proc.Crash, Message: "it no longer listens on its port"})
		}
	}
	return s.failure(err)
}

// Close ends all the server's processes.
func (s *Server) Close() {
	if s != nil {
		s.child.Close()
	}
}

// During wakes the server for the work of its clients, which get its port. If it
// fails meanwhile, that is the error, and not what a client made of it.
func (s *Server) During(work func() error) error {
	if s == nil {
		return work()
	}
	defer s.site.Serving(s.Port)()
	s.Wake()
	defer s.Rest()
	err := work()
	if f, failed := errors.AsType[*result.Failure](err); failed {
		return s.Blame(f)
	} else if err != nil {
		return err
	}
	return s.Alive()
}

// Blame returns the server's own failure if that explains a client's, and else the client's.
func (s *Server) Blame(client *result.Failure) error {
	_ = s.child.Ended(lastWords) // Alive repeats it
	return cmp.Or[error](s.Alive(), client)
}
