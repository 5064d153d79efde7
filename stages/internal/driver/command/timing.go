package command

import (
	"maps"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/templates/protocol"
)

// Driver returns the command's driver on a track.
func (p *Program) Driver(t *driver.Track, _ driver.Profile) driver.Driver {
	t.Parallel = true
	return &timing{Program: p, track: t, runs: 1}
}

type timing struct {
	*Program
	track *driver.Track
	runs  int // so far, the profile's included
}

type round struct {
	*timing
	input   *input.Input
	inputs  *input.Sequence // if every run has its own
	used    driver.Tally
	reports []map[string]float64 // of each timed run
}

func (t *timing) Open(number int, _ float64) (driver.Round, error) {
	if err := t.breakIn(); err != nil {
		return nil, err
	}
	r := &round{timing: t, input: t.track.Input(number)}
	if t.track.Varied() {
		r.inputs = r.input.Sequence()
	}
	if _, err := r.input.File(); err != nil {
		return nil, err
	}
	return r, nil
}

// breakIn makes an untimed run, unless this run of Assay has made one in the case. Rounds that are
// added to stored ones have a new $ASSAY_WORK, and must not time what a command does only once.
func (t *timing) breakIn() error {
	in := t.track.Input(0)
	if t.hasRun(in.Case) {
		return nil
	}
	t.runs = 0
	outcome, err := t.run(in)
	if err == nil {
		t.noteRun(in, outcome.Elapsed)
	}
	return err
}

// Time makes one run, however many are asked for.
func (r *round) Time(int, driver.Manner) (b driver.Batch, err error) {
	in := r.input
	if r.inputs != nil {
		in = r.inputs.Next()
	}
	outcome, err := r.run(in)
	if err != nil {
		return b, err
	}
	r.used.Add(protocol.Reply{Calls: 1, CPU: new(int64(outcome.CPU))})
	reported, err := r.reported()
	r.reports = append(r.reports, reported)
	return driver.Batch{NS: float64(outcome.Elapsed), Calls: 1}, err
}

// run times the command between its steps.
func (t *timing) run(in *input.Input) (outcome proc.Outcome, err error) {
	t.runs++
	err = t.between(in, func() error {
		spec, err := t.timedSpec(t.track, in)
		if err != nil {
			return err
		}
		timer, err := proc.NewTimer(spec)
		if err != nil {
			return t.site.Failure(err)
		}
		lim := t.site.Limits()
		lim.Output = 0 // it is counted, not kept
		outcome, err = timer.Time(t.site.Job.Context, lim)
		return t.ended(in, outcome, err)
	})
	return outcome, driver.Numbered(err, t.runs)
}

func (r *round) Warmed(calls int) {
	r.used, r.reports = driver.Tally{}, nil
	if r.inputs != nil {
		r.inputs.EndAfter(calls)
	}
}

// Answer takes one more run, since a timed run's output is not kept.
func (r *round) Answer() (*driver.Answer, error) {
	a, err := r.answer(r.input, false)
	if err != nil {
		return nil, driver.Numbered(err, r.runs+1)
	}
	a.Holder = nil // a decoder's worker will hold a rival's answer next
	return a, nil
}

func (r *round) Read() (map[string]float64, error) {
	figures := means(r.reports)
	maps.Copy(figures, r.used.PerCall())
	return figures, nil
}

func (r *round) Close() {}
