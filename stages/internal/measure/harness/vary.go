package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

func (t *Track) varies() bool { return t.kit.job.Step.Config.VariesByCall() }

// A stream is a part of a sequence. The timed calls have their own, so that they
// get the same inputs however long each candidate's warm-up is.
type stream int

const (
	warming stream = iota
	timed
	probing
)

// A sequence holds the seeds of inputs that differ from one input and from each other.
type sequence struct {
	seeds [probing + 1][]uint32
	drawn [probing + 1]int
	seen  map[[sha256.Size]byte]bool
}

// mostRepeats is how many draws in a row may give inputs that were seen before.
const mostRepeats = 50

// following returns a source of other inputs of the same case. Each source of one
// input and stream gives the same ones.
func (in *Input) following(s stream) func() (*Input, error) {
	given := 0
	return func() (*Input, error) {
		given++
		if in.others != nil && given <= len(in.others.seeds[s]) {
			return in.reseeded(in.others.seeds[s][given-1]), nil
		}
		return in.drawUnseen(s)
	}
}

func (in *Input) reseeded(seed uint32) *Input {
	return &Input{Case: in.Case, Seed: seed, kit: in.kit, round: in.round, generator: in.generator}
}

func (in *Input) drawUnseen(s stream) (*Input, error) {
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
		other := in.reseeded(Seed(int64(in.Seed), in.Case, q.drawn[s]*len(q.drawn)+int(s)))
		if unseen, err := q.admit(other); err != nil || unseen {
			q.seeds[s] = append(q.seeds[s], other.Seed)
			return other, err
		}
	}
	return nil, in.kit.fault(in.generator.Text, fmt.Sprintf(`vary = "call" needs a new input for every call, but the generator repeats itself `+
		`for %s (different inputs: %d); make it depend on its seed, or remove vary`, in.Label(), len(q.seen)))
}

// varyFrom gives each further call another input than in, if the study asks for that.
func (w *worker) varyFrom(in *Input) {
	if w.kit.job.Step.Config.VariesByCall() {
		w.singly, w.next = true, in.following(warming)
	}
}

// canVary returns a fault if no generator makes the input.
func (in *Input) canVary() error {
	const needs = `vary = "call" needs a new input for every call, but `
	switch {
	case in.datum != nil:
		return in.kit.fault("call", fmt.Sprintf(needs+"the case %q is fixed; give it verify_only = true, or remove vary", in.Name))
	case in.generator == nil:
		return in.kit.fault("call", needs+"the study has no generator; add one, or remove vary")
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

const (
	// Remembering makes a call this many times cheaper, and saves at least these
	// nanoseconds. Warm caches and branch predictors do less.
	rememberedRatio, rememberedSaving = 8, 10e3
	// probes is how many new inputs must all show that.
	probes = 5
)

// Remembers reports whether a candidate answers an input that it has seen far more
// cheaply than a new one, in a process that is warm. It makes calls only if the
// profile and the samples leave room for that.
func (t *Track) Remembers(name string, p Profile, samples []float64) (bool, error) {
	c, k, in := t.kit.Candidate(name), t.kit.kitOf[name], t.Input(0)
	if t.varies() || len(samples) == 0 || in.generator == nil || c.Server != nil {
		return false, nil
	}
	dearest := p.First
	if c.Code.Lang == result.Command { // it may have met the first input while it was verified
		dearest = max(dearest, slices.Max(samples))
	}
	if !farCheaper(slices.Min(samples), dearest) {
		return false, nil
	}
	call := (&commandRunner{track: t, kit: k, c: c}).probe
	if c.Code.Lang != result.Command {
		w, err := k.startWith(nil, c.Code.Lang, 0)
		if err != nil {
			return false, err
		}
		defer w.close()
		call = w.prober(c, p, 2*time.Second+time.Duration(20*dearest))
	}
	remembers, err := probe(in, call)
	if _, failed := errors.AsType[*result.Failure](err); failed || isFault(err) {
		return false, nil // the inputs cannot vary, or the state does not suit another
	}
	return remembers, err
}

func farCheaper(again, first float64) bool {
	return first > rememberedRatio*again && first-again > rememberedSaving
}

// probe warms a candidate on one input, and then calls it thrice on each of some others.
func probe(in *Input, call func(*Input) (ns float64, err error)) (bool, error) {
	if _, err := call(in); err != nil {
		return false, err
	}
	next := in.following(probing)
	for range probes {
		other, err := next()
		var ns [3]float64
		for i := 0; i < len(ns) && err == nil; i++ {
			ns[i], err = call(other)
		}
		if err != nil || !farCheaper(min(ns[1], ns[2]), ns[0]) {
			return false, err
		}
	}
	return true, nil
}

func (r *commandRunner) probe(in *Input) (float64, error) {
	r.input = in
	s, err := r.Sample(1, 0)
	return s.NS, err
}

// prober times single calls. The first input's state stays, since the memory may be in it.
func (w *worker) prober(c result.Candidate, p Profile, timeout time.Duration) func(*Input) (float64, error) {
	return func(in *Input) (_ float64, err error) {
		if w.input == nil {
			if err = w.prepare(c, in, p.Spoils, false); err == nil {
				_, err = w.setUp(c, w.roomy())
			}
		} else if w.input != in {
			err = w.turnTo(in, true)
		}
		if err != nil {
			return 0, err
		}
		lim := w.roomy()
		lim.Timeout = timeout
		rep, err := w.ask(protocol.Request{Op: "time", Name: c.Name, Calls: 1}, lim)
		return rep.NS, err
	}
}
