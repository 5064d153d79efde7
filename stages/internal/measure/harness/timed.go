package harness

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Timed is the answer with which a candidate ended a round. A timed command's
// output is not kept, so its answer is that of one more run.
type Timed struct {
	result.Candidate
	Estimate float64 // nanoseconds of a call, roughly
	In       *Input
	Answer   *Answer
	// The digests of the first and the last answer to In in the round's process, where they are known.
	First, Last *protocol.Digest
	Failure     *result.Failure // puts it out of the race
}

// An Inspection has the timed answers of each round judged together, after the
// round's last sample and while the processes that gave them are still there.
type Inspection struct {
	// Agreed may pass answers by their digests, before any is fetched.
	Agreed func(answers []*Timed) (bool, error)
	// Judge gives a Failure to each answer that is wrong.
	Judge func(round int, answers []*Timed) error
	// Spent is the time that all this took.
	Spent time.Duration

	entrants []*inspected
}

type inspected struct {
	*meter
	Timed
	by     *Inspection
	round  int
	called bool // in this round
	due    bool // it is in a round whose answers have not been judged
}

// Add returns an entrant of a Track with its answers inspected.
func (i *Inspection) Add(e race.Entrant) race.Entrant {
	r := &inspected{meter: e.Runner.(*meter), by: i}
	r.Timed = Timed{Candidate: r.subject.Candidate, Estimate: e.Estimate}
	e.Runner, i.entrants = r, append(i.entrants, r)
	return e
}

func (r *inspected) Start(round int, phase float64) (float64, error) {
	setup, err := r.meter.Start(round, phase)
	r.round, r.due, r.called, r.First = round, err == nil, false, nil
	if r.Failure != nil && r.Failure.Cause != result.WrongAnswer {
		r.Failure = nil // a pause touched the try that it comes from
	}
	return setup, err
}

func (r *inspected) Sample(calls, lead int) (race.Sample, error) {
	s, err := r.meter.Sample(calls, lead)
	if !r.called && err == nil && s.Calls == 1 && lead == 0 && r.Teardown == nil && !r.track.varies() {
		began := time.Now()
		r.First, err = r.digest()
		r.by.Spent += time.Since(began)
	}
	r.due, r.called = err == nil, true
	return s, err
}

// digest returns that of the latest answer, if the worker can give one.
func (r *inspected) digest() (*protocol.Digest, error) {
	f, ok := r.Runner.(*functionRunner)
	if !ok || r.Code.Lang != result.Go || r.Decode != nil || r.input.ExpectsError() {
		return nil, nil
	}
	return f.worker.digest()
}

func (w *worker) digest() (*protocol.Digest, error) {
	rep, err := w.ask(protocol.Request{Op: "digest"}, w.kit.untimedLimits())
	return rep.Digest, err
}

func (r *inspected) Stop() {
	r.due, r.last, r.Answer = false, nil, nil
	r.meter.Stop()
}

func (r *inspected) Read() (map[string]float64, error) {
	if r.due {
		if err := r.by.inspect(r.round); err != nil {
			return nil, err
		}
	}
	if r.Failure != nil {
		return nil, r.Failure
	}
	return r.meter.Read()
}

func (i *Inspection) inspect(round int) error {
	defer func(began time.Time) { i.Spent += time.Since(began) }(time.Now())
	due := slices.DeleteFunc(slices.Clone(i.entrants), func(r *inspected) bool { return !r.due })
	answers, err := gather(due, func(r *inspected) (err error) {
		r.due, r.In = false, r.input
		r.Last, err = r.digest()
		return err
	})
	if err != nil {
		return err
	}
	if agreed, err := i.Agreed(answers); agreed || err != nil {
		return err
	}
	if answers, err = gather(due, (*inspected).fetch); err != nil {
		return err
	}
	return i.Judge(round, answers)
}

// gather returns the answers of those who come through a step.
func gather(due []*inspected, step func(*inspected) error) (answers []*Timed, err error) {
	for _, r := range due {
		if r.Failure != nil {
			continue
		}
		err := step(r)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			r.Failure = f
		} else if err != nil {
			return nil, err
		} else {
			answers = append(answers, &r.Timed)
		}
	}
	return answers, nil
}

func (r *inspected) fetch() (err error) {
	s := r.subject
	r.Answer, err = s.call(r.In, func(in *Input) (*Answer, error) {
		if f, ok := r.Runner.(*functionRunner); ok {
			s.worker, s.runs = f.worker, f.runs
			return s.lastAnswer()
		}
		s.runs = r.Runner.(*commandRunner).runs + 1
		return s.callCommand(in)
	})
	if err != nil {
		return err
	}
	// A shared worker will hold a rival's answer next, and another variant's lacks the checks.
	if r.Answer.holder != s.worker || s.kit != r.track.kit {
		r.Answer.holder = nil
	}
	r.last = r.Answer
	return nil
}

// Fresh returns a candidate's first answer in a new process, or nil if it gives none.
func (k *Kit) Fresh(name string, in *Input) (*Answer, error) {
	s := k.Subject(name)
	defer s.Close()
	a, err := s.Call(in)
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil, nil
	}
	return a, err
}

// FreshDigest is Fresh for a candidate that has given digests.
func (k *Kit) FreshDigest(name string, in *Input) (d *protocol.Digest, err error) {
	s := k.Subject(name)
	defer s.Close()
	_, err = s.call(in, func(in *Input) (_ *Answer, err error) {
		if err = s.startAndCall(in); err == nil {
			d, err = s.worker.digest()
		}
		return nil, err
	})
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil, nil
	}
	return d, err
}
