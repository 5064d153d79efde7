package benchmark

import (
	"errors"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// An order is one unit of timing: a whole case with all its candidates, so that
// samples from different sittings are never tested against each other.
type order struct {
	Proposal *result.Proposal
	Case     result.Case
	Names    []string // of the candidates to time
	GCOff    bool
	Plan     race.Plan
	Config   map[string]string
	Tools    cache.Key
}

func newOrder(job *exec.Job, s *settings, family int) order {
	c := job.Step.Config
	o := order{
		GCOff: s.GC == "off", Tools: job.PartsSum(exec.Local), Config: c.Values([]string{"seed", "timeout", "memory_budget"}),
		Plan: race.Plan{Warmup: c.Warmup, Repetitions: c.Repetitions, Budget: (*time.Duration)(c.Budget), Family: family},
	}
	if c.Repetitions != nil {
		o.Plan.Rounds = min(c.Rounds, *c.Repetitions)
	}
	// Sample for the stage that will test the samples, if it has rules of its own.
	for _, reader := range job.Step.Readers() {
		if reader.Kind == "compare" {
			c = reader.Config
		}
	}
	o.Plan.Rules = compare.Rules{Alpha: c.Alpha, MinEffect: c.MinEffectSize, MinDifference: c.MinDifference}
	return o
}

// key leaves out what only decides when to stop.
func (o order) key() cache.Key {
	o.Plan.Budget, o.Plan.Rules, o.Plan.Family = nil, compare.Rules{}, 0
	return cache.KeyOf(o)
}

// A measurement has a series for each name of its order.
type measurement struct {
	Series []result.Series
	Effort result.Effort
}

func measure(job *exec.Job, o order) (measurement, error) {
	if len(o.Names) == 0 {
		return measurement{Effort: result.Effort{Case: o.Case}}, nil
	}
	return harness.With(job, o.Proposal, nil, func(k *harness.Kit) (measurement, error) {
		if err := k.CheckRepeatable(result.Case{Size: min(o.Case.Size, 24), Distribution: o.Case.Distribution}); err != nil && o.Case.Name == "" {
			return measurement{}, err
		}
		track := k.Track(o.Case, o.GCOff)
		var runners []runner
		for _, name := range o.Names {
			runners = append(runners, runner{track, name})
		}
		o.Plan.Seed = harness.Seed(job.Step.Config.Seed, o.Case, 0)
		return timeAll(o.Plan, o.Case, runners)
	})
}

// A runner is a candidate on a track.
type runner struct {
	track *harness.Track
	name  string
}

// timeAll makes the memory pass, which also ends a runaway early, and then races
// those that came through it.
func timeAll(plan race.Plan, c result.Case, runners []runner) (m measurement, err error) {
	m.Series = make([]result.Series, len(runners))
	var racing []*result.Series
	start := time.Now()
	field := race.Field{Now: func() time.Duration { return time.Since(start) }}
	for i, r := range runners {
		p, err := r.track.Profile(r.name)
		s := &m.Series[i]
		*s = result.Series{Candidate: r.name, Case: c, PeakRSS: p.PeakRSS(), PeakHeap: p.PeakHeap, OutputBytes: p.OutputBytes}
		if f, ok := errors.AsType[*result.Failure](err); ok {
			s.Failure = f
		} else if err != nil {
			return m, err
		} else {
			racing, field.Entrants = append(racing, s), append(field.Entrants, r.track.Entrant(r.name, p))
		}
	}
	field.Ready = func(from, to int) error {
		var errs []error
		for _, r := range runners {
			errs = append(errs, r.track.Ready(from, to))
		}
		return errors.Join(errs...)
	}
	outcome, err := race.Run(plan, field)
	for i, lane := range outcome.Lanes {
		s := racing[i]
		s.Samples, s.Rounds, s.Batch, s.Failure = lane.Samples, lane.Rounds, lane.Batch, lane.Failure
		if setup := stats.Median(lane.Setups); setup > 0 {
			s.Setup = &setup
		}
	}
	m.Effort = result.Effort{Case: c, Rounds: outcome.Rounds, Spent: float64(outcome.Spent), Settled: outcome.Settled}
	return m, err
}
