package input

import (
	"bytes"
	"errors"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/templates/protocol"
)

// A Sequence deals the inputs of one process, none of them twice. Their seeds lie around that of the
// round's own input: the warm-up takes those after it, and the timed calls those that lead up to it.
// So rivals are timed on the same inputs however long each one's warm-up is, and the last answer of
// each is to the same input, on which it can be checked without a further call.
// In a study with an argument it deals the arguments of the one input in that way.
type Sequence struct {
	own  *Input
	next int // the place of the next seed, from that of own
}

// Sequence returns the inputs for a process of the round that in belongs to.
func (in *Input) Sequence() *Sequence { return &Sequence{own: in, next: 1} }

// EndAfter makes the round's own input the last of so many.
func (s *Sequence) EndAfter(calls int) { s.next = 1 - calls }

// Seed returns that of the next input. Those after it follow by protocol.NthSeed.
func (s *Sequence) Seed() uint32 {
	if s.own.HasArgument() {
		return s.own.At(s.next).ArgumentSeed()
	}
	return protocol.NthSeed(s.own.Seed, s.next)
}

// Skip passes over n inputs, which were made elsewhere, and returns the last.
func (s *Sequence) Skip(n int) *Input {
	s.next += n - 1
	return s.Next()
}

// Next returns the next input.
func (s *Sequence) Next() *Input {
	in := s.own
	if in.HasArgument() {
		in = in.At(s.next)
	} else if s.next != 0 {
		in = in.Reseeded(s.Seed())
	}
	s.next++
	return in
}

// Reseeded returns another draw for the same case and round.
func (in *Input) Reseeded(seed uint32) *Input {
	return &Input{Case: in.Case, Seed: seed, Source: in.Source, Round: in.Round, Generator: in.Generator}
}

// Varies reports whether the generator of an input gives others for other seeds. One that makes no data is taken to.
func (in *Input) Varies() (bool, error) {
	const quickSize = 24
	if in.Size > quickSize {
		small := in.Reseeded(in.Seed)
		small.Size = quickSize
		if varies, err := small.differs(); varies && err == nil { // the size may be outside the generator's domain
			return true, nil
		}
	}
	varies, err := in.differs()
	_, faulty := errors.AsType[doc.Fault](err)
	if _, failed := errors.AsType[*GeneratorError](err); faulty && !failed {
		return true, nil
	}
	return varies, err
}

func (in *Input) differs() (bool, error) {
	const draws = 4
	own, err := in.Value()
	for others, i := in.Sequence(), 0; i < draws && err == nil; i++ {
		var other protocol.Value
		if other, err = others.Next().Value(); err == nil && !bytes.Equal(own.Data, other.Data) {
			return true, nil
		}
	}
	return false, err
}
