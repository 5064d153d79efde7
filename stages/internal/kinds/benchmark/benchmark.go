// Package benchmark is the stage that times the candidates. Each case is one
// race of all of them, stored whole, so that only samples of one sitting meet.
package benchmark

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/result"
)

type settings struct {
	GC string `toml:"gc" oneof:"on,off"`
}

// Kind returns the benchmark stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Timings]{
		Kind: exec.Kind{
			Name: "benchmark", Mode: exec.Units, Gives: []string{result.Times},
			Config:   []string{"sizes", "distributions", "axes", "seed", "warmup", "repetitions", "rounds", "vary", "timeout", "memory_budget"},
			Advisory: []string{"budget", "alpha", "min_effect_size", "min_difference"},
			Remote:   exec.Remotely(measure),
		},
		Check: func(d *exec.Draft) *settings {
			s := &settings{GC: "on"}
			exec.Settings(d, s)
			if source := d.Need(result.Checks, result.Candidates); source != nil {
				d.Want(result.Candidates)
				propose.RefuseBareServers(d)
			}
			return s
		},
		Key:     build.MeteredKey[settings],
		Run:     run,
		Relabel: relabel,
		Present: func(job *exec.Job, _ *settings, t *result.Timings) ([]exhibit.Exhibit, error) {
			return timings.Present(t, kind.Objectives(job.Step)...), nil
		},
		Rows: func(t *result.Timings) result.Rows { return t.Rows() },
	})
}

// A sitting gathers the measurements of all cases.
type sitting struct {
	job      *exec.Job
	template raceSpec
	fixed    map[string]*result.FixedCase
	roster   *roster.Roster
	once     figures
	benches  map[result.Case]map[string]gobench.Bench
	out      *result.Timings
}

// run races each case briefly where only the figure over all cases decides, and
// again in full only if that leaves the decision in doubt.
func run(job *exec.Job, s *settings) (*result.Timings, error) {
	var deciders []*exec.Step
	if c := job.Step.Config; c.Budget == nil && c.Repetitions == nil {
		deciders = decide.Overall(job.Step)
	}
	p, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	v, err := exec.Read[result.Verification](job, result.Checks)
	if err != nil {
		return nil, err
	}
	ruledOut, again := decide.RuledOut(deciders, p, v), map[result.Case]bool{}
	for {
		t, err := sit(job, s, ruledOut, deciders != nil, again)
		if err != nil || !slices.ContainsFunc(t.Effort, func(e result.Effort) bool { return e.Brief }) {
			return t, err
		}
		doubted := map[result.Case]bool{}
		for _, step := range deciders {
			for _, c := range decide.InDoubt(step, p, v, t) {
				doubted[c] = true
			}
		}
		if !slices.ContainsFunc(t.Effort, func(e result.Effort) bool { return e.Brief && doubted[e.Case] }) {
			return t, nil
		}
		maps.Copy(again, doubted)
	}
}

func sit(job *exec.Job, s *settings, ruledOut []string, brief bool, again map[result.Case]bool) (*result.Timings, error) {
	list, err := roster.Read(job)
	if err != nil {
		return nil, err
	}
	st := &sitting{job: job, fixed: input.FixedByName(list.Proposal), roster: list}
	st.out = &result.Timings{Design: result.Sequential, Names: st.roster.Names, Series: []result.Series{}}
	if job.Step.Config.Repetitions != nil {
		st.out.Design = result.Paired
	}
	cases := input.Cases(list.Proposal, job.Step.Config, true)
	if list.Proposal.OfBenches() {
		if cases, err = st.findBenches(); err != nil {
			return nil, err
		}
	}
	if len(cases) == 0 {
		return nil, job.Fault("", "every case is verify_only, so nothing can be timed; add a generator or another case")
	}
	n := len(st.out.Names)
	st.template = newRaceSpec(job, s, max(1, len(cases)*n*(n-1)/2))
	st.template.RuledOut = ruledOut
	if st.template.Answers, err = verify.RulesFor(job, list.Proposal); err != nil {
		return nil, err
	}
	job.Meter.Expect(len(cases) + min(1, len(declared.Metrics(list.Proposal, true))))
	pending := st.readOnce() // a dry run goes on, to find every case that is missing
	if pending != nil && !errors.Is(pending, exec.ErrPending) {
		return nil, pending
	}
	if err := cmp.Or(st.measure(cases, brief, again), pending); err != nil {
		return nil, err
	}
	withholdWrong(st.out)
	st.out.Metrics = append(described(list.Proposal), nameReported(st.out.Series)...)
	timings.Figure(st.out)
	st.out.Remarks = Caveats(list.Proposal, st.out)
	return st.out, nil
}

// measure races the cases: if brief, only those to be raced again get a full race.
// A candidate that reaches a limit is left out at larger sizes.
func (st *sitting) measure(cases []result.Case, brief bool, again map[result.Case]bool) error {
	verified, err := verify.DigestsFor(st.job)
	if err != nil {
		return err
	}
	eligible := len(slices.DeleteFunc(slices.Clone(st.out.Names), func(name string) bool { return slices.Contains(st.template.RuledOut, name) }))
	piece := func(i int) *exec.Piece[raceSpec] {
		c := cases[i]
		spec := st.template
		spec.Proposal, spec.Case = input.Only(st.roster.Proposal, st.fixed[c.Name]), c
		spec.Proposal.Metrics = declared.Metrics(st.roster.Proposal, false)
		spec.Names = slices.DeleteFunc(slices.Clone(st.out.Names), func(name string) bool { return st.roster.Excuse(name, c) != nil })
		if spec.Verified, spec.Benches = verified[c], st.benches[c]; len(cases) > 1 && brief && !again[c] {
			spec.Plan.Brief = verdict.OverallTests(len(cases)) * max(1, eligible*(eligible-1)/2)
		}
		spec.Answers = spec.Answers.Without(func(oracle string) bool { return st.roster.Excuse(oracle, c) != nil })
		label := c.Label()
		if again[c] {
			label += ", again for the decision"
		}
		return &exec.Piece[raceSpec]{Label: label, Key: spec.key(), In: spec}
	}
	return exec.Walk(st.job, exec.Chain[raceSpec, measurement]{
		Len: len(cases), Piece: piece, Do: measure, Valid: raceSpec.stands,
		Take: func(i int, m measurement) { st.add(cases[i], m) },
	})
}

func (st *sitting) add(c result.Case, m measurement) {
	for _, name := range st.out.Names {
		s := result.Series{Candidate: name, Case: c, Failure: st.roster.Excuse(name, c)}
		if s.Failure == nil {
			s, m.Series = m.Series[0], m.Series[1:]
		}
		s.Status, s.Quality = result.OK, st.roster.Quality(name, c)
		if s.Failure != nil {
			st.roster.Note(name, c, s.Failure)
			s.Status, s.Samples, s.Rounds = st.roster.Status(name, c, s.Failure), []float64{}, []int{}
		}
		st.settle(&s)
		timings.Summarize(&s)
		st.out.Series = append(st.out.Series, s)
	}
	st.out.Effort = append(st.out.Effort, m.Effort)
}

// withholdWrong takes all its times from a candidate that gave a wrong answer in any case.
func withholdWrong(t *result.Timings) {
	wrong := map[string]bool{}
	for _, s := range t.Series {
		wrong[s.Candidate] = wrong[s.Candidate] || s.Wrong()
	}
	for i, s := range t.Series {
		if wrong[s.Candidate] && s.Failure == nil {
			t.Series[i] = result.Series{
				Candidate: s.Candidate, Case: s.Case, Status: result.Failed, Samples: []float64{}, Rounds: []int{},
				Failure: &result.Failure{Cause: result.Skipped, Message: "skipped: a wrong answer in another case"},
			}
		}
	}
}
