// Package call calls candidates untimed for their answers, and has the study's checks look at those.
package call

import (
	"errors"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Subject is a candidate whose answers are wanted.
type Subject struct {
	result.Candidate
	builds *build.Set
	caller driver.Caller
	server *server.Server
	served result.Case // by that server
	runs   int
	latest *input.Input // of the latest call, while its state is there
}

// NewSubject returns a candidate to be called. It starts no process before its first call. The caller must Close it.
func NewSubject(r *rig.Rig, name string) *Subject {
	s := &Subject{Candidate: r.Builds.Candidate(name), builds: r.Builds}
	if p := r.Programs[name]; p != nil {
		s.caller = p.Caller()
	}
	return s
}

// Close ends the subject's processes. A later call starts new ones.
func (s *Subject) Close() {
	if s.caller != nil {
		s.caller.Close()
	}
	s.server.Close()
	s.server, s.latest = nil, nil
}

// Call runs the candidate once. An input's arguments share one state, which has always met those at the
// places before: so rivals' answers can be compared even if they depend on earlier calls.
func (s *Subject) Call(in *input.Input) (*driver.Answer, error) {
	if in.Place == 0 {
		return Read(s, in, Answer)
	}
	follows := s.latest != nil && s.latest.At(0) == in.At(0) && s.latest.Place == in.Place-1
	if !follows {
		if _, err := s.Call(in.At(in.Place - 1)); err != nil {
			return nil, err
		}
	}
	return s.Again(in)
}

// Again repeats the last Call with the state that it left, as timed calls do.
func (s *Subject) Again(in *input.Input) (*driver.Answer, error) {
	return run(s, in, s.caller.Again, Answer)
}

// A Reader takes what is wanted from a call that has just been made.
type Reader[T any] func(driver.Caller) (*T, error)

// Answer is the Reader of the whole answer.
func Answer(c driver.Caller) (*driver.Answer, error) { return c.Answer() }

// Digest is the Reader of the answer's digest. It gives nil if the candidate cannot.
func Digest(c driver.Caller) (*protocol.Digest, error) {
	if d, ok := c.(driver.Digester); ok {
		return d.Digest()
	}
	return nil, nil
}

// Read runs a subject once, and reads the call.
func Read[T any](s *Subject, in *input.Input, read Reader[T]) (*T, error) {
	return run(s, in, s.caller.Call, read)
}

// Fresh reads a candidate's first call in a new process. It returns nil if the candidate fails.
func Fresh[T any](r *rig.Rig, name string, in *input.Input, read Reader[T]) (*T, error) {
	s := NewSubject(r, name)
	defer s.Close()
	got, err := Read(s, in, read)
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil, nil
	}
	return got, err
}

// Replay returns a candidate's answer after the calls of a history, in a new process. It is nil if the candidate fails.
func Replay(r *rig.Rig, name string, in *input.Input, history []driver.Stretch) (*driver.Answer, error) {
	s := NewSubject(r, name)
	defer s.Close()
	replayer, ok := s.caller.(driver.Replayer)
	if !ok {
		return nil, nil
	}
	got, err := run(s, in, func(in *input.Input) error { return replayer.Replay(in, history) }, Answer)
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil, nil
	}
	return got, err
}

func run[T any](s *Subject, in *input.Input, call func(*input.Input) error, read Reader[T]) (got *T, err error) {
	s.runs++
	err = s.whileServed(in, func() (err error) {
		if err := call(in); err != nil {
			return err
		}
		got, err = read(s.caller)
		return err
	})
	s.latest = in
	if err != nil {
		s.latest = nil
	}
	return got, driver.Numbered(err, s.runs)
}

// whileServed does work on an input with the subject's server, if it has one. Each case has its own.
func (s *Subject) whileServed(in *input.Input, work func() error) (err error) {
	if s.Server != nil && (s.server == nil || s.served != in.Case) {
		s.Close()
		s.served = in.Case
		if s.server, err = server.StartUntimed(s.builds, s.Name, in.Case); err != nil {
			return err
		}
	}
	if err = s.server.During(work); err != nil && s.server.Alive() != nil {
		s.Close()
	}
	return err
}
