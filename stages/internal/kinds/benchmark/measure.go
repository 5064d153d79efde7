package benchmark

import (
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/internal/profile"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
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

	Benches map[string]gobench.Bench `json:",omitempty"` // by candidate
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
	return rig.With(job, spec.Proposal, spec.Answers.Uses(), func(r *rig.Rig) (measurement, error) {
		spec.Plan.Seed = input.Seed(job.Step.Config.Seed, spec.Case, 0)
		if spec.Proposal.OfBenches() {
			return spec.timeBenches(r.Builds)
		}
		if err := r.CheckRepeatable(result.Case{Size: min(spec.Case.Size, 24), Distribution: spec.Case.Distribution, Axes: spec.Case.Axes}); err != nil && spec.Case.Name == "" {
			return measurement{}, err
		}
		return spec.timeAll(r)
	})
}

// timeAll makes the memory pass, which also ends a runaway early, looks for bursts,
// and then races those that came through.
func (spec raceSpec) timeAll(r *rig.Rig) (m measurement, err error) {
	track, f := r.Track(spec.Case, spec.GCOff), field.New(r.Builds, false)
	referee, err := spec.Answers.Referee(r, spec.Names, track.Input(0), spec.Verified)
	if err != nil {
		return m, err
	}
	inspection := &field.Inspection{Track: track, Agreed: referee.Agreed, Judge: referee.Judge}
	profiles := map[string]driver.Profile{}
	for _, name := range spec.Names {
		err := f.Enter(name, spec.Case, func(s *result.Series) (e race.Entrant, err error) {
			if profiles[name], err = tryOut(r, s, track.Input(0)); err != nil {
				return e, err
			}
			e = entrant(r, track, name, profiles[name])
			if spec.Answers != nil {
				s.Checked, e.Driver = true, inspection.Add(e.Driver, r.Builds.Candidate(name), e.Estimate)
			}
			err = e.Survey(func() time.Duration { return f.Now() - driver.Full{Driver: e.Driver}.Excused() })
			return e, err
		})
		if err != nil {
			return m, err
		}
	}
	if m.Effort, err = f.Race(spec.Plan, spec.Case, spec.RuledOut); err != nil {
		return m, err
	}
	for _, s := range f.Raced() {
		if noter, ok := r.Programs[s.Candidate].(driver.Noter); ok {
			noter.Note(s)
		}
		if s.Edits != "" {
			continue
		}
		if s.Remembers, err = profile.Remembers(r, track, s.Candidate, profiles[s.Candidate], s.Samples); err != nil {
			return m, err
		}
	}
	m.Series = f.Results()
	if referee.Ruled || spec.Answers == nil {
		m.RuledBy = spec.Answers.Key()
	}
	return m, nil
}

// tryOut makes a candidate's untimed calls, and gives its series what they show.
func tryOut(r *rig.Rig, s *result.Series, in *input.Input) (driver.Profile, error) {
	p, err := profile.Of(r, s.Candidate, in)
	s.PeakRSS, s.PeakHeap, s.OutputBytes = p.PeakRSS(), p.PeakHeap, p.OutputBytes
	if err != nil {
		return p, err
	}
	if err := declared.Try(r, s.Candidate, in); err != nil {
		return p, err
	}
	if lingerer, ok := r.Programs[s.Candidate].(driver.Lingerer); ok {
		s.LeavesWork, err = lingerer.LeavesWork(in, p)
	}
	return p, err
}

// entrant returns a candidate ready to race, with its server and the study's own metrics.
func entrant(r *rig.Rig, track *driver.Track, name string, p driver.Profile) race.Entrant {
	d := r.Programs[name].Driver(track, p)
	d = server.Serving(d, r.Builds, name, track.Case)
	d = declared.Computing(d, r, track, name)
	language := r.Builds.Candidate(name).Code.Lang
	return race.Entrant{
		Driver: d, First: p.First, Estimate: p.Estimate, Cold: p.Cold, Untimed: p.Untimed,
		Varied: track.Varied, Command: language == result.Command, Settles: languages.Can(language).Settles,
	}
}
