package input

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/assay/assay/doc"
)

// A Stream is a part of a sequence. The timed calls have their own, so that they
// get the same inputs however long each candidate's warm-up is.
type Stream int

// The streams of a sequence.
const (
	Warming Stream = iota
	Timed
	Probing
)

// A sequence holds the seeds of inputs that differ from one input and from each other.
type sequence struct {
	seeds [Probing + 1][]uint32
	drawn [Probing + 1]int
	seen  map[[sha256.Size]byte]bool
}

// mostRepeats is how many draws in a row may give inputs that were seen before.
const mostRepeats = 50

// Following returns a source of other inputs of the same case. Each source of one
// input and stream gives the same ones.
func (in *Input) Following(s Stream) func() (*Input, error) {
	given := 0
	return func() (*Input, error) {
		given++
		if in.others != nil && given <= len(in.others.seeds[s]) {
			return in.Reseeded(in.others.seeds[s][given-1]), nil
		}
		return in.drawUnseen(s)
	}
}

// Reseeded returns another draw for the same case and round.
func (in *Input) Reseeded(seed uint32) *Input {
	return &Input{Case: in.Case, Seed: seed, Source: in.Source, Round: in.Round, Generator: in.Generator}
}

func (in *Input) drawUnseen(s Stream) (*Input, error) {
	if err := in.canVary(); err != nil {
		return nil, err
	}
	if in.others == nil {
		in.others = &sequence{seen: map[[sha256.Size]byte]bool{}}
		if _, err := in.others.admit(in); err != nil {
			return nil, err
		}
	}
	q := in.others
	for range mostRepeats {
		q.drawn[s]++
		other := in.Reseeded(Seed(int64(in.Seed), in.Case, q.drawn[s]*len(q.drawn)+int(s)))
		if unseen, err := q.admit(other); err != nil || unseen {
			q.seeds[s] = append(q.seeds[s], other.Seed)
			return other, err
		}
	}
	return nil, in.Source.Fault(in.Generator.Text, fmt.Sprintf(`vary = "call" needs a new input for every call, but the generator repeats itself `+
		`for %s (different inputs: %d); make it depend on its seed, or remove vary`, in.Label(), len(q.seen)))
}

// canVary returns a fault if no generator makes the input.
func (in *Input) canVary() error {
	const needs = `vary = "call" needs a new input for every call, but `
	switch {
	case in.datum != nil:
		return in.Source.Fault("call", fmt.Sprintf(needs+"the case %q is fixed; give it verify_only = true, or remove vary", in.Name))
	case in.Generator == nil:
		return in.Source.Fault("call", needs+"the study has no generator; add one, or remove vary")
	}
	return nil
}

// admit notes an input, and reports whether it is new. One that is no data counts as new.
func (q *sequence) admit(in *Input) (unseen bool, err error) {
	v, err := in.Value()
	if _, failed := errors.AsType[*GeneratorError](err); !failed && isFault(err) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	sum := sha256.Sum256(v.Data)
	unseen, q.seen[sum] = !q.seen[sum], true
	return unseen, nil
}

func isFault(err error) bool {
	_, ok := errors.AsType[doc.Fault](err)
	return ok
}
