package harness

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/result"
)

// A Timed is the answer with which a candidate ended a round. A timed command's
// output is not kept, so its answer is that of one more run.
type Timed struct {
	result.Candidate
	Estimate float64 // nanoseconds of a call, roughly
	In       *Input
	Answer   *Answer
	Failure  *result.Failure // puts it out of the race
}

// An Inspection has the timed answers of each round judged together, after the
// round's last sample and while the processes that gave them are still there.
type Inspection struct {
	// Judge gives a Failure to each answer that is wrong.
	Judge func(round int, answers []*Timed) error
	// Spent is the time that all this took.
	Spent time.Duration

	entrants []*inspected
}

type inspected struct {
	*meter
	Timed
	by    *Inspection
	round int
	due   bool // it is in a round whose answers have not been judged
}

// Add returns an entrant of a Track with its answers inspected.
func (i *Inspection) Add(e race.Entrant) race.Entrant {
	r := &inspected{meter: e.Runner.(*meter), by: i}
	r.Timed = Timed{Candidate: r.subject.Candidate, Estimate: e.Estimate}
	e.Runner, i.entrants = r, append(i.entrants, r)
	return e
}

func (r *inspected) Start(round int) (float64, error) {
	setup, err := r.meter.Start(round)
	r.round, r.due = round, err == nil
	if r.Failure != nil && r.Failure.Cause != result.WrongAnswer {
		r.Failure = nil // a pause touched the try that it comes from
	}
	return setup, err
}

func (r *inspected) Sample(calls, lead int) (race.Sample, error) {
	s, err := r.meter.Sample(calls, lead)
	r.due = err == nil
	return s, err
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
	var answers []*Timed
	for _, r := range i.entrants {
		if !r.due {
			continue
		}
		r.due = false
		err := r.fetch()
		if f, ok := errors.AsType[*result.Failure](err); ok {
			r.Failure = f
		} else if err != nil {
			return err
		} else {
			answers = append(answers, &r.Timed)
		}
	}
	return i.Judge(round, answers)
}

func (r *inspected) fetch() (err error) {
	s := r.subject
	r.In = r.input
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
