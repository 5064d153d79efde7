package exec

import (
	"context"
	"sync"
)

// A Session is several runs, one after another, that hold the cache's lock together.
// What one of them has checked out and built for a variant serves all the later ones,
// and the jobs of each stay usable until the session is closed.
type Session struct {
	outside removals
	shared  sync.Map // see Shared; of variants only
	unlock  func()
}

// OpenSession takes the lock of the options' cache, and makes them those of a new session.
func OpenSession(ctx context.Context, opts *Options) (*Session, error) {
	unlock, err := opts.Cache.Lock(ctx, func() { opts.Meter.Tell("waiting for another run that uses this cache") })
	if err != nil {
		return nil, err
	}
	opts.session = &Session{unlock: unlock}
	return opts.session, nil
}

// Outside is like Job.Outside, for the project around dir.
func (s *Session) Outside(dir string) (string, error) { return s.outside.reserve(dir) }

// Close removes what the runs have built, and gives up the lock.
func (s *Session) Close() {
	s.outside.do()
	s.unlock()
}

// sharing returns where the job's shared values are kept. Those of the work tree
// belong to one plan, and so to one run.
func (j *Job) sharing() *sync.Map {
	if j.run.session != nil && j.variant != "" {
		return &j.run.session.shared
	}
	return &j.run.shared
}

// takeLock takes the cache's lock for the run, unless its session has it.
func (r *run) takeLock() (unlock func(), err error) {
	if r.session != nil {
		return func() {}, nil
	}
	return r.Cache.Lock(r.ctx, func() { r.Meter.Print("waiting for another run that uses this cache") })
}
