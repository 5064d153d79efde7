package field

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Timed is the answer with which a candidate ended a round. A timed command's
// output is not kept, so its answer is that of one more run.
type Timed struct {
	result.Candidate
	Estimate float64 // nanoseconds of a call, roughly
	In       *input.Input
	Answer   *driver.Answer
	// The digests of the first and the last answer to In in the round's process, where they are known.
	First, Last *protocol.Digest
	Failure     *result.Failure // puts it out of the race
}

// An Inspection has the timed answers of each round judged together, after the
// round's last sample and while the processes that gave them are still there.
type Inspection struct {
	Track *driver.Track
	// Agreed may pass answers by their digests, before any is fetched.
	Agreed func(answers []*Timed) (bool, error)
	// Judge gives a Failure to each answer that is wrong.
	Judge func(round int, answers []*Timed) error

	entrants []*inspected
}

// Add returns a candidate's driver with its answers inspected: a round whose
// answer is wrong fails when it is read. The time of that is excused.
func (i *Inspection) Add(d driver.Driver, c result.Candidate, estimate float64) driver.Driver {
	e := &inspected{Full: driver.Full{Driver: d}, Timed: Timed{Candidate: c, Estimate: estimate}, by: i}
	i.entrants = append(i.entrants, e)
	return e
}

type inspected struct {
	driver.Full
	Timed
	by    *Inspection
	spent time.Duration
	due   *inspectedRound // its open round, until the answers of that have been judged
}

type inspectedRound struct {
	driver.FullRound
	of     *inspected
	number int
	called bool
}

func (e *inspected) Excused() time.Duration { return e.Full.Excused() + e.spent }

func (e *inspected) excuse(began time.Time) { e.spent += time.Since(began) }

func (e *inspected) Open(number int, phase float64) (driver.Round, error) {
	if e.Failure != nil && e.Failure.Cause != result.WrongAnswer {
		e.Failure = nil // a pause touched the try that it comes from
	}
	inner, err := e.Driver.Open(number, phase)
	if err != nil {
		return nil, err
	}
	e.In, e.First = e.by.Track.Input(number), nil
	e.due = &inspectedRound{FullRound: driver.FullRound{Round: inner}, of: e, number: number}
	return e.due, nil
}

func (r *inspectedRound) Time(calls int, manner driver.Manner) (driver.Batch, error) {
	e := r.of
	b, err := r.Round.Time(calls, manner)
	if !r.called && err == nil && b.Calls == 1 && e.Teardown == nil && !e.by.Track.Varied() {
		defer e.excuse(time.Now())
		e.First, err = r.Digest()
	}
	r.called = true
	if err != nil {
		e.due = nil
	}
	return b, err
}

func (r *inspectedRound) Read() (map[string]float64, error) {
	e := r.of
	if e.due != nil {
		began := time.Now()
		err := e.by.inspect(r.number)
		e.excuse(began)
		if err != nil {
			return nil, err
		}
	}
	if e.Failure != nil {
		return nil, e.Failure
	}
	return r.Round.Read()
}

func (r *inspectedRound) Close() {
	r.of.due, r.of.Answer = nil, nil
	r.Round.Close()
}

func (i *Inspection) inspect(round int) error {
	var due []*inspectedRound
	for _, e := range i.entrants {
		if e.due != nil {
			due, e.due = append(due, e.due), nil
		}
	}
	answers, err := gather(due, func(r *inspectedRound) (err error) {
		r.of.Last, err = r.Digest()
		return err
	})
	if err != nil {
		return err
	}
	if agreed, err := i.Agreed(answers); agreed || err != nil {
		return err
	}
	answers, err = gather(due, func(r *inspectedRound) (err error) {
		r.of.Answer, err = r.Answer()
		return err
	})
	if err != nil {
		return err
	}
	return i.Judge(round, answers)
}

// gather returns the answers of those who come through a step.
func gather(due []*inspectedRound, step func(*inspectedRound) error) (answers []*Timed, err error) {
	for _, r := range due {
		if r.of.Failure != nil {
			continue
		}
		err := step(r)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			r.of.Failure = f
		} else if err != nil {
			return nil, err
		} else {
			answers = append(answers, &r.of.Timed)
		}
	}
	return answers, nil
}
