package benchmark

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/measure/round"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/profile"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
)

// A caseSpec is one case with all its candidates, so that only samples of one round are tested against each other.
type caseSpec struct {
	Proposal *result.Proposal
	Case     result.Case
	Names    []string // of the candidates to time
	GCOff    bool
	Listen   bool `json:",omitempty"`
	Reread   bool `json:",omitempty"` // see Focus
	Rules    round.Rules
	Budget   time.Duration
	Config   map[string]string
	Tools    cache.Key
	Answers  verify.Rules   `json:",omitempty"`
	Verified verify.Digests `json:",omitempty"`

	Benches map[string]gobench.Bench `json:",omitempty"` // by candidate
	// Failing has each candidate's benchmarks that fail at their first call, and so must not run before another.
	Failing map[string][]gobench.Bench `json:",omitempty"`
	// Late is how long the benchmark runs before it comes to changed code, which its runs must outlast.
	Late time.Duration `json:",omitempty"`
	// Surveyed has the paces of those in whom a survey has found a cost that comes in bursts.
	Surveyed map[string]calibrate.Pace `json:",omitempty"`
	// Survey, if set, makes the visit a survey of that candidate, with no rounds.
	Survey string `json:",omitempty"`
}

func newCaseSpec(job *exec.Job, s *settings) caseSpec {
	c := job.Step.Config
	spec := caseSpec{
		GCOff: s.GC == "off", Listen: s.Listen, Reread: s.focus.rereads(), Tools: job.PartsSum(exec.Local), Config: c.Values([]string{"seed", "vary", "timeout", "memory_budget"}),
		Rules: round.Rules{Warmup: c.Warmup, Repetitions: c.Repetitions},
	}
	if spec.Reread {
		spec.Config["memory pass"] = "in each round" // so that the key has it
	}
	if c.Repetitions != nil {
		spec.Rules.Rounds = min(c.Rounds, *c.Repetitions)
	}
	return spec
}

// notes are what the first visit to a case finds out for all later ones.
type notes struct {
	Repeats    result.Repeat `json:",omitempty"`
	Candidates map[string]known
	// RuledBy identifies the rules for the visit's answers, if other rules might have judged them otherwise.
	RuledBy cache.Key `json:",omitempty"`
	// Enough is the least budget, in nanoseconds, that would hold a period which the rounds do not cover.
	Enough float64 `json:",omitempty"`
}

// known is what is known of one candidate.
type known struct {
	Pace       calibrate.Pace
	Spoils     bool `json:",omitempty"` // it changes its input
	KeepsState bool `json:",omitempty"`
	// Bench is what calibrating has found of a Go benchmark.
	Bench gobench.Setting `json:",omitzero"`
}

type errand = sitting.Errand[caseSpec, notes]

// stands reports whether a stored visit holds under the present rules for answers and the present budget.
func (spec caseSpec) stands(n notes) bool {
	sameRules := n.RuledBy == "" || n.RuledBy == spec.Answers.Key()
	outgrown := n.Enough > 0 && float64(spec.Budget) >= n.Enough
	return sameRules && !outgrown
}

var visit = sitting.Visiting(func(job *exec.Job, e errand) (series []result.Series, n notes, err error) {
	spec := e.Spec
	if len(spec.Names) == 0 {
		return nil, n, nil
	}
	spec.Rules.Seed = input.Seed(job.Step.Config.Seed, spec.Case, 0)
	start := e.Order.Progress
	series, err = rig.With(job, spec.Proposal, spec.Answers.Uses(), func(r *rig.Rig) ([]result.Series, error) {
		e.Order.Progress = start.Clone() // a suspension makes it all begin again
		v := &visitor{caseSpec: spec, rig: r, field: field.New(r.Builds, spec.Case, e.Order)}
		defer func() { n = v.notes }()
		if err := v.recall(e.Notes); err != nil {
			return nil, err
		}
		switch {
		case spec.Survey != "":
			return v.survey()
		case spec.Proposal.OfBenches():
			return v.timeBenches()
		}
		return v.timePrograms()
	})
	return series, n, err
})

// A visitor makes one visit to a case.
type visitor struct {
	caseSpec
	notes
	rig   *rig.Rig
	field *field.Field
}

// recall takes over the notes of the visit before, or begins them.
func (v *visitor) recall(earlier *notes) (err error) {
	if earlier != nil {
		v.notes = notes{Repeats: earlier.Repeats, Candidates: maps.Clone(earlier.Candidates)}
		return nil
	}
	v.Candidates = map[string]known{}
	if v.Proposal.OfBenches() {
		return nil
	}
	if small := v.Case; small.Name == "" {
		small.Size = min(small.Size, 24)
		if err := v.rig.CheckRepeatable(small); err != nil {
			return err
		}
	}
	v.Repeats, err = v.rig.Repeats(v.Case)
	return err
}

// timePrograms runs the rounds of functions and commands, and has their answers checked.
func (v *visitor) timePrograms() ([]result.Series, error) {
	r := v.rig
	track := r.Track(v.Case, v.GCOff, v.Repeats)
	referee, err := v.Answers.Referee(r, v.Names, track.Input(0), v.Verified)
	if err != nil {
		return nil, err
	}
	inspection := &field.Inspection{Track: track, Agreed: referee.Agreed, Judge: referee.Judge}
	err = v.field.Enter(v.Names, func(s *result.Series) (e round.Entrant, err error) {
		if _, ok := v.Candidates[s.Candidate]; ok {
			e.Driver = v.driver(track, s.Candidate)
		} else if e.Driver, err = v.meet(track, s); err != nil {
			return e, err
		}
		e.Pace = v.Candidates[s.Candidate].Pace
		if v.Answers != nil {
			s.Checked, e.Driver = true, inspection.Add(e.Driver, r.Builds.Candidate(s.Candidate), e.Pace.Call)
		}
		return e, nil
	})
	if err != nil {
		return nil, err
	}
	series, err := v.field.Run(v.Rules)
	if err == nil {
		err = v.reread(track, series)
	}
	for i := range series {
		if noter, ok := r.Programs[series[i].Candidate].(driver.Noter); ok {
			noter.Note(&series[i])
		}
		series[i].Quality = referee.Quality(series[i].Candidate)
		if track.Varied() {
			series[i].Firsts = nil
		}
	}
	if referee.Ruled || v.Answers == nil {
		v.RuledBy = v.Answers.Key()
	}
	return series, err
}

// driver returns that of a candidate, with its server and the study's own metrics.
func (v *visitor) driver(track *driver.Track, name string) driver.Driver {
	d := v.rig.Programs[name].Driver(track, driver.Profile{Spoils: v.Candidates[name].Spoils})
	d = server.Serving(d, v.rig.Builds, name, track.Case)
	return declared.Computing(d, v.rig, track, name)
}

// meet makes a candidate's memory pass, which also ends a runaway early, and calibrates it.
// It gives its series what they show.
func (v *visitor) meet(track *driver.Track, s *result.Series) (driver.Driver, error) {
	name := s.Candidate
	p, err := tryOut(v.rig, s, track)
	if err != nil {
		return nil, err
	}
	own := known{Spoils: p.Spoils}
	if keeper, ok := v.rig.Programs[name].(driver.StateKeeper); ok {
		own.KeepsState = keeper.KeepsState()
	}
	v.Candidates[name] = own
	d := v.driver(track, name)
	subject := v.subject(name, d)
	subject.Allocates, subject.Cold = p.AllocBytes != nil && *p.AllocBytes > 0, p.Cold
	if own.Pace, err = v.calibrate(subject); err != nil {
		return nil, err
	}
	if lingerer, ok := v.rig.Programs[name].(driver.Lingerer); ok {
		if s.LeavesWork, err = lingerer.LeavesWork(track, p, own.Pace.Wall); err != nil {
			return nil, err
		}
	}
	if surveyed, ok := v.Surveyed[name]; ok {
		own.Pace.Period, own.Pace.Call, own.Pace.Wall, own.Pace.Busy = surveyed.Period, surveyed.Call, surveyed.Wall, false
	}
	if !v.covers(own.Pace) {
		s.Uncovered, own.Pace.Period = int(math.Round(own.Pace.Period)), 0
	}
	s.Repeats = v.Repeats
	if !track.Varied() {
		s.Firsts = []float64{math.Round(firstCall(own.Pace, p))}
		s.StoresOnce = p.Cold && *p.Allocs == 0
	}
	v.Candidates[name] = own
	return d, nil
}

// covers reports whether rounds can hold a pace's period, and otherwise notes the budget that would do.
// A period of many calls must fit into the budget as often as a verdict takes.
func (v *visitor) covers(pace calibrate.Pace) bool {
	const fewestRounds = 8
	enough := fewestRounds * pace.Period * pace.Wall
	if pace.Period <= 1.1*calibrate.RarestBurst || enough <= float64(v.Budget) {
		return true
	}
	if v.Enough == 0 || enough < v.Enough {
		v.Enough = enough
	}
	return false
}

// firstCall returns the time of a call on an input that is new to the candidate. A command's first
// run was an untimed one, which being observed slows down, so it counts only if it took far longer.
func firstCall(pace calibrate.Pace, p driver.Profile) float64 {
	const factor, observing = 3, 20e6
	switch {
	case !pace.Process:
		return pace.First
	case p.Unrepeated > factor*pace.Call+observing:
		return p.Unrepeated
	}
	return 0
}

func (v *visitor) subject(name string, d driver.Driver) calibrate.Subject {
	language := v.rig.Builds.Candidate(name).Code.Lang
	process := language == result.Command
	return calibrate.Subject{
		Driver: d, Now: field.Clock(d), Process: process, Queries: v.Proposal.Argument != nil,
		Compiles: !process && !languages.Can(language).NoJIT,
	}
}

func (v *visitor) calibrate(subject calibrate.Subject) (pace calibrate.Pace, err error) {
	err = v.rig.Builds.Unpaused(func() (err error) {
		pace, err = calibrate.Find(subject)
		return err
	})
	return pace, err
}

// tryOut makes a candidate's untimed calls, and gives its series what they show.
func tryOut(r *rig.Rig, s *result.Series, track *driver.Track) (driver.Profile, error) {
	in := track.Input(0)
	p, err := profile.Steady(r, s.Candidate, track)
	s.PeakRSS, s.PeakHeap, s.Retained, s.OutputBytes = p.PeakRSS(), p.PeakHeap, p.Retained, p.OutputBytes
	s.Printed = p.Printed
	if err != nil {
		return p, err
	}
	return p, declared.Try(r, s.Candidate, in)
}

// onlyCommands reports that no round needs a link.
func onlyCommands(p *result.Proposal) bool {
	return !slices.ContainsFunc(p.Candidates, func(c result.Candidate) bool { return c.Code.Lang != result.Command })
}
