// Package benchmark is the stage that times the candidates. Each case is one
// race of all of them, to which rounds are added for as long as later stages need them.
package benchmark

import (
	"cmp"
	"errors"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

type settings struct {
	GC string `toml:"gc" oneof:"on,off"`
	// Listen keeps what each command prints: see result.Streams.
	Listen bool `toml:"listen" json:",omitempty"`
	// SkipUntouched leaves out the Go benchmarks in which all candidates run the same code on the same data.
	SkipUntouched bool `toml:"skip_untouched" json:",omitempty"`

	focus   Focus
	timeAll bool // see TimeUntouched
}

// Listens tells the driver of commands of the setting.
func (s *settings) Listens() bool { return s.Listen }

// TimeUntouched has the stage time every benchmark after all. It changes no key.
func TimeUntouched(step *exec.Step) { kind.Settings[settings](step).timeAll = true }

// Kind returns the benchmark stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Timings]{
		Kind: exec.Kind{
			Name: "benchmark", Mode: exec.Units, Gives: []string{result.Times},
			Config:   []string{"sizes", "distributions", "axes", "seed", "warmup", "repetitions", "rounds", "vary", "timeout", "memory_budget"},
			Advisory: []string{"budget", "alpha", "min_effect_size", "min_difference"},
			Remote:   exec.Remotely(visit),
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

// A stage is what stays the same while rounds are added.
type stage struct {
	job      *exec.Job
	roster   *roster.Roster
	cases    []result.Case
	template caseSpec
	policy   schedule.Policy
	demand   schedule.Demand

	fixed    map[string]*result.FixedCase
	verified map[result.Case]verify.Digests
	once     figures
	benches  map[result.Case]entry
	listed   result.Timings // has only its lists of Go benchmarks
	findings map[contender]finding
}

func run(job *exec.Job, s *settings) (*result.Timings, error) {
	st, err := newStage(job, s)
	if err != nil {
		return nil, err
	}
	job.Meter.Expect(len(st.cases) + min(1, len(declared.Metrics(st.roster.Proposal, true))))
	pending := st.readOnce() // a dry run goes on, to find every case that is missing
	if pending != nil && !errors.Is(pending, exec.ErrPending) {
		return nil, pending
	}
	for {
		var g *gathering
		t, err := sitting.Run(job, sitting.Stage[caseSpec, notes]{
			Cases: st.cases, Policy: st.policy, Demand: st.demand, Visit: visit, Stands: caseSpec.stands,
			Begin: func() sitting.Gathering[caseSpec, notes] {
				g = st.begin()
				return g
			},
		})
		if err := cmp.Or(err, pending); err != nil {
			return nil, err
		}
		if err := roster.NoneStarted(job, roster.Attempts(t.Series)); err != nil {
			return nil, err
		}
		changed, err := st.surveyLeaders(g)
		if err != nil {
			return nil, err
		}
		if !changed {
			t.Remarks = Caveats(st.roster.Proposal, t)
			return t, nil
		}
	}
}

func newStage(job *exec.Job, s *settings) (st *stage, err error) {
	st = &stage{job: job, template: newCaseSpec(job, s), findings: map[contender]finding{}}
	if st.roster, err = roster.Read(job); err != nil {
		return nil, err
	}
	p := st.roster.Proposal
	st.fixed, st.cases = input.FixedByName(p), input.Cases(p, job.Step.Config, true)
	if p.OfBenches() {
		if st.cases, err = st.findBenches(s.SkipUntouched && !s.timeAll); err != nil {
			return nil, err
		}
	} else if len(st.cases) == 0 {
		return nil, job.Fault("", "every case is verify_only, so nothing can be timed; add a generator or another case")
	}
	st.cases = s.focus.among(st.cases)
	if st.template.Answers, err = verify.RulesFor(job, p); err != nil {
		return nil, err
	}
	if st.verified, err = verify.DigestsFor(job); err != nil {
		return nil, err
	}
	v, err := exec.Read[result.Verification](job, result.Checks)
	if err != nil {
		return nil, err
	}
	st.policy = policyFor(job, p, st.template.Rules.Rounds)
	st.template.Budget = st.policy.Budget
	st.demand = schedule.DemandOn(schedule.Field{
		Step: job.Step, Proposal: p, Verification: v, Names: st.roster.Names, Cases: len(st.cases),
		Metrics: append([]string{metric.Time.Name}, kind.Objectives(job.Step)...),
	})
	return st, nil
}

func policyFor(job *exec.Job, p *result.Proposal, fixedRounds int) schedule.Policy {
	// Each round of a function needs a link, which takes longer than the round.
	mostRounds := 64
	if onlyCommands(p) {
		mostRounds = 300
	}
	policy := schedule.NewPolicy((*time.Duration)(job.Step.Config.Budget), mostRounds)
	policy.Rounds = fixedRounds
	if p.OfBenches() {
		return policy.ForBenches()
	}
	return policy
}
