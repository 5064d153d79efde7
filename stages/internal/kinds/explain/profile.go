package explain

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/measure/round"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/stacks"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// A spec is the unit of work: two candidates in one case. All of it must be in its key.
type spec struct {
	// Proposal has every candidate, so that the programs are those that were timed.
	Proposal *result.Proposal
	Case     result.Case
	Names    [2]string
	Bench    benchmark.BenchCase
	GCOff    bool
	Rounds   int
	Budget   time.Duration // of the calls of both, in all rounds
	Config   map[string]string
	Tools    cache.Key
	Sources  cache.Key
}

func (s spec) key() cache.Key {
	return cache.KeyOf(record.Profiling{
		Proposal: record.ProposalOf(s.Proposal), Case: record.CaseOf(s.Case), Names: s.Names, Benches: benchmark.BenchKeys(s.Bench.Benches), GCOff: s.GCOff,
		Rounds: s.Rounds, Budget: int64(s.Budget), Config: s.Config, Tools: s.Tools, Sources: s.Sources,
	})
}

// recorded is what a unit has found: both sides' profiles, or the failure of one.
type recorded struct {
	Sides   [2]*stacks.Recording
	Failure *result.Failure `json:",omitempty"`
	Failed  string          `json:",omitempty"`
}

// profile runs ordinary rounds, on drivers that take a profile of each.
func profile(job *exec.Job, s spec) (recorded, error) {
	return rig.With(job, s.Proposal, nil, func(r *rig.Rig) (out recorded, err error) {
		order := &schedule.Order{
			Goals:    []schedule.Goal{{A: s.Names[0], B: s.Names[1], Rounds: s.Rounds, Least: s.Rounds}},
			Progress: schedule.Progress{}.Clone(), Budget: s.Budget, MostRounds: s.Rounds,
		}
		f, sides := field.New(r.Builds, s.Case, order), map[string]*sampling{}
		if err := s.enter(r, f); err != nil {
			return out, err
		}
		for i, e := range f.Entrants {
			sides[e.Name] = &sampling{Full: driver.Full{Driver: e.Driver}, readings: make([]stacks.Reading, s.Rounds)}
			f.Entrants[i].Driver, f.Entrants[i].Pace = sides[e.Name], s.lengthened(e.Pace)
		}
		series, err := f.Run(round.Rules{Seed: input.Seed(job.Step.Config.Seed, s.Case, 0), Repetitions: &s.Rounds, Rounds: s.Rounds})
		if err != nil {
			return out, err
		}
		if i := slices.IndexFunc(series, func(own result.Series) bool { return own.Failure != nil }); i >= 0 {
			return recorded{Failure: series[i].Failure, Failed: series[i].Candidate}, nil
		}
		for i, name := range s.Names {
			out.Sides[i] = new(stacks.Recording)
			for _, reading := range sides[name].readings {
				out.Sides[i].Add(reading)
			}
			if r.Builds.Candidate(name).Variant.Study != "" { // its blocks are not those of today's study
				locate(r.Builds.Site(name).Job.Study, out.Sides[i])
			}
		}
		return out, nil
	})
}

// enter calibrates the two.
func (s spec) enter(r *rig.Rig, f *field.Field) error {
	if s.Proposal.OfBenches() {
		return s.Bench.Enter(r, f, s.Names[:])
	}
	repeats, err := r.Repeats(s.Case)
	if err != nil {
		return err
	}
	track := r.Track(s.Case, s.GCOff, repeats)
	track.Parallel = true // the thread that asks for samples needs a core beside theirs
	return f.Enter(s.Names[:], func(series *result.Series) (e round.Entrant, err error) {
		program := r.Programs[series.Candidate]
		// A first call shows whether it changes its input, and which files the profile rests on.
		var first driver.Profile
		if err := program.Profile(track.Input(0), &first); err != nil {
			return e, err
		}
		e.Driver = program.Driver(track, first)
		subject := calibrate.Subject{Driver: e.Driver, Now: field.Clock(e.Driver), Queries: s.Proposal.Argument != nil}
		subject.Allocates = first.AllocBytes != nil && *first.AllocBytes > 0
		err = r.Builds.Unpaused(func() (err error) {
			e.Pace, err = calibrate.Find(subject)
			return err
		})
		return e, err
	})
}

// lengthened returns a pace whose period is a candidate's share of a round. A round has one
// sample, and a sample is one period, which the two make in turns.
func (s spec) lengthened(p calibrate.Pace) calibrate.Pace {
	share, burst := float64(s.Budget)/float64(2*s.Rounds), max(1, p.Period)
	p.Period = burst * max(1, math.Round(share/max(p.Wall, 0.1)/burst))
	p.Parallel = true // which has longer turns, so that each holds many samples
	return p
}

// sampling is a driver whose rounds take a profile of the calls after their warm-up.
type sampling struct {
	driver.Full
	readings []stacks.Reading // by round
}

func (d *sampling) Open(number int, phase float64) (driver.Round, error) {
	r, err := d.Driver.Open(number, phase)
	if err != nil {
		return nil, err
	}
	sampler, ok := r.(driver.Sampler)
	if !ok {
		r.Close()
		return nil, fmt.Errorf("a %T takes no profile", r)
	}
	return &sampledRound{FullRound: driver.FullRound{Round: r}, sampler: sampler, into: &d.readings[number]}, nil
}

type sampledRound struct {
	driver.FullRound
	sampler driver.Sampler
	into    *stacks.Reading
	warmed  bool
	timed   driver.Batch // the sum of those since then
}

func (r *sampledRound) Warmed(calls int) {
	r.FullRound.Warmed(calls)
	r.warmed = true
}

func (r *sampledRound) Time(calls int, manner driver.Manner) (driver.Batch, error) {
	if !r.warmed {
		return r.Round.Time(calls, manner)
	}
	if r.timed.Calls == 0 {
		if err := r.sampler.Sample(); err != nil {
			return driver.Batch{}, err
		}
	}
	b, err := r.Round.Time(calls, driver.Plain)
	r.timed.NS, r.timed.Calls = r.timed.NS+b.NS, r.timed.Calls+b.Calls
	return b, err
}

// Spoiled ends the profile, since it is the first to follow the calls, and may make another.
func (r *sampledRound) Spoiled() (spoiled bool, err error) {
	if *r.into, err = r.sampler.Sampled(r.timed); err != nil {
		return false, err
	}
	return r.FullRound.Spoiled()
}
