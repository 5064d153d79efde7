package benchmark

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A raceSpec is one unit of timing: a whole case with all its candidates, so that
// samples from different sittings are never tested against each other.
type raceSpec struct {
	Proposal *result.Proposal
	Case     result.Case
	Names    []string // of the candidates to time
	GCOff    bool
	Plan     race.Plan
	Config   map[string]string
	Tools    cache.Key
	Answers  verify.Rules   `json:",omitempty"`
	Verified verify.Digests `json:",omitempty"`
	RuledOut []string       `json:",omitempty"` // by every select, whatever their times

	Benches map[string]harness.Bench `json:",omitempty"` // by candidate
}

func newRaceSpec(job *exec.Job, s *settings, family int) raceSpec {
	c := job.Step.Config
	spec := raceSpec{
		GCOff: s.GC == "off", Tools: job.PartsSum(exec.Local), Config: c.Values([]string{"seed", "vary", "timeout", "memory_budget"}),
		Plan: race.Plan{Warmup: c.Warmup, Repetitions: c.Repetitions, Budget: (*time.Duration)(c.Budget), Family: family},
	}
	if c.Repetitions != nil {
		spec.Plan.Rounds = min(c.Rounds, *c.Repetitions)
	}
	// Sample for every stage that will test the samples.
	var rules []verdict.Rules
	for _, reader := range job.Step.Readers() {
		if reader.Kind == "compare" {
			rules = append(rules, verdict.RulesOf(reader.Config))
		}
	}
	if rules == nil {
		rules = append(rules, verdict.RulesOf(c))
	}
	spec.Plan.Rules, spec.Plan.Further, spec.Plan.Objectives = rules[0], rules[1:], kind.Objectives(job.Step)
	return spec
}

// A measurement has a series for each name of its raceSpec.
type measurement struct {
	Series []result.Series
	Effort result.Effort
	// RuledBy identifies the rules for answers, if other rules might have judged them otherwise.
	RuledBy cache.Key `json:",omitempty"`
}

// stands reports whether a stored measurement is long enough, and holds under the present rules for answers.
func (spec raceSpec) stands(m measurement) bool {
	wanted := func(name string) bool { return !slices.Contains(spec.RuledOut, name) }
	return (spec.Plan.Brief > 0 || !m.Effort.Brief) && !slices.ContainsFunc(m.Effort.Stopped, wanted) && (m.RuledBy == "" || m.RuledBy == spec.Answers.Key())
}

func measure(job *exec.Job, spec raceSpec) (measurement, error) {
	if len(spec.Names) == 0 {
		return measurement{Effort: result.Effort{Case: spec.Case}}, nil
	}
	return harness.With(job, spec.Proposal, spec.Answers.Uses(), func(k *harness.Kit) (measurement, error) {
		spec.Plan.Seed = harness.Seed(job.Step.Config.Seed, spec.Case, 0)
		if spec.Proposal.OfBenches() {
			return spec.timeBenches(k)
		}
		if err := k.CheckRepeatable(result.Case{Size: min(spec.Case.Size, 24), Distribution: spec.Case.Distribution, Axes: spec.Case.Axes}); err != nil && spec.Case.Name == "" {
			return measurement{}, err
		}
		return spec.timeAll(k)
	})
}

// timeAll makes the memory pass, which also ends a runaway early, looks for bursts,
// and then races those that came through.
func (spec raceSpec) timeAll(k *harness.Kit) (m measurement, err error) {
	track := k.Track(spec.Case, spec.GCOff)
	m.Series = make([]result.Series, len(spec.Names))
	var racing []*result.Series
	profiles := map[string]harness.Profile{}
	referee, err := spec.Answers.Referee(k, spec.Names, track.Input(0), spec.Verified)
	if err != nil {
		return m, err
	}
	inspection, start := &harness.Inspection{Agreed: referee.Agreed, Judge: referee.Judge}, time.Now()
	field := race.Field{Ready: track.Ready, Unpaused: k.Unpaused, Now: func() time.Duration { return time.Since(start) - inspection.Spent }}
	for _, declared := range spec.Proposal.Metrics {
		field.Metrics = append(field.Metrics, declared.Metric)
	}
	for i, name := range spec.Names {
		p, err := k.Profile(name, track.Input(0))
		if err == nil {
			err = track.TryMetrics(name)
		}
		s := &m.Series[i]
		*s = result.Series{Candidate: name, Case: spec.Case, PeakRSS: p.PeakRSS(), PeakHeap: p.PeakHeap, OutputBytes: p.OutputBytes}
		if err == nil {
			s.LeavesWork, err = k.LeavesWork(name, track.Input(0), p)
		}
		var e race.Entrant
		if err == nil {
			e, profiles[name] = track.Entrant(name, p), p
			if s.Checked = spec.Answers != nil; s.Checked {
				e = inspection.Add(e)
			}
			err = e.Survey(field.Now)
		}
		if f, ok := errors.AsType[*result.Failure](err); ok {
			s.Failure = f
		} else if err != nil {
			return m, err
		} else {
			racing, field.Entrants = append(racing, s), append(field.Entrants, e)
		}
	}
	outcome, err := spec.race(field, racing, &m)
	for i, series := range outcome.Series {
		s := racing[i]
		s.Undeclared, s.Uncovered = track.Undeclared(s.Candidate), series.Uncovered
		if setup := stats.Median(series.Setups); setup > 0 {
			s.Setup = &setup
		}
		if s.Edits = k.Edits(s.Candidate); err == nil && s.Edits == "" {
			s.Remembers, err = track.Remembers(s.Candidate, profiles[s.Candidate], s.Samples)
		}
	}
	if referee.Ruled || spec.Answers == nil {
		m.RuledBy = spec.Answers.Key()
	}
	return m, err
}

// race races a field, whose entrants have the given series of a measurement, and fills those in.
func (spec raceSpec) race(field race.Field, racing []*result.Series, m *measurement) (race.Outcome, error) {
	for i, s := range racing {
		field.Entrants[i].RuledOut = slices.Contains(spec.RuledOut, s.Candidate)
	}
	outcome, err := race.Run(spec.Plan, field)
	m.Effort = outcome.Effort(spec.Case)
	for i, series := range outcome.Series {
		s := racing[i]
		s.Samples, s.Rounds, s.Batch, s.Failure = series.Samples, series.Rounds, series.Batch, series.Failure
		s.Readings = series.Readings
		if series.Stopped {
			m.Effort.Stopped = append(m.Effort.Stopped, s.Candidate)
		}
	}
	return outcome, err
}
