package load

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/load"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/measure/round"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/drive"
	"github.com/assay/assay/templates/protocol"
)

// A caseSpec is one case with all its candidates.
type caseSpec struct {
	Proposal *result.Proposal
	Case     result.Case
	Base     result.Case // without the axis of load, as the study's code sees it
	Names    []string
	Turn     drive.Plan
	WarmUp   time.Duration
	Requests []request.Request `json:",omitempty"`
	SLO      *result.SLO       `json:",omitempty"` // makes each turn a search for capacity
	Rounds   int               // if the study has fixed them
	Config   map[string]string
	Tools    cache.Key

	Oracle  string       `json:",omitempty"` // the server whose bodies are right
	Rules   answer.Rules `json:",omitzero"`
	Varying []string     `json:",omitempty"` // see load.Checker; in a search, as the turns have shown
}

func newCaseSpec(job *exec.Job, s *settings) caseSpec {
	c := job.Step.Config
	spec := caseSpec{
		Turn:   drive.Plan{Duration: time.Duration(s.Duration), Timeout: time.Duration(c.Timeout), MaxInFlight: s.InFlight},
		WarmUp: s.warmUp(), Requests: s.Request, Tools: job.PartsSum(exec.Local, exec.OnDisk), Config: c.Values([]string{"seed", "vary", "memory_budget"}),
	}
	if c.Repetitions != nil || job.Step.Has("rounds") {
		spec.Rounds = min(c.Rounds, *cmp.Or(c.Repetitions, &c.Rounds))
	}
	return spec
}

// at returns the unit for one base at one level of load.
func (spec caseSpec) at(s *settings, base result.Case, level float64) caseSpec {
	spec.Base, spec.Case = base, s.at(base, level)
	if s.axis() == result.RateAxis {
		spec.Turn.Rate = level
	} else {
		spec.Turn.Clients = int(level)
	}
	return spec
}

// seeking turns the unit of the least load into the search for capacity.
func (spec caseSpec) seeking(slo *result.SLO) caseSpec {
	spec.SLO, spec.Case = slo, spec.Base
	spec.Turn = load.ProbePlan(spec.Turn, *slo)
	return spec
}

// notes are what one visit to a case hands to the next.
type notes struct {
	Cores    int
	Repeats  result.Repeat `json:",omitempty"`
	Spoilers []string      `json:",omitempty"` // those that change their input
	Varying  []string      `json:",omitempty"` // see load.Checker
	Capped   bool          `json:",omitempty"` // see result.Load
	Rate     float64       `json:",omitempty"` // at which the next search for capacity begins
}

type errand = sitting.Errand[caseSpec, notes]

var visit = sitting.Visiting(func(job *exec.Job, e errand) (series []result.Series, n notes, err error) {
	if len(e.Spec.Names) == 0 {
		return nil, n, nil
	}
	if e.Spec.Requests, err = request.Read(job.Study.Dir, e.Spec.Requests); err != nil {
		return nil, n, err
	}
	start := e.Order.Progress
	series, err = rig.With(job, e.Spec.Proposal, nil, func(r *rig.Rig) (series []result.Series, err error) {
		e.Order.Progress = start.Clone() // a suspension makes it all begin again
		series, n, err = takeTurns(r, e)
		return series, err
	})
	return series, n, err
})

// repeats says why the operations of a turn must share one input, or gives "" if each can have its own.
func repeats(r *rig.Rig, base result.Case) (result.Repeat, error) {
	if small := base; small.Name == "" {
		small.Size = min(small.Size, 24)
		if err := r.CheckRepeatable(small); err != nil {
			return "", err
		}
	}
	why, err := r.Repeats(base)
	if why != result.RepeatSetup {
		return why, err
	}
	// The clients share the one state that the set-up has made, and the generator draws what they do with it.
	if varies, err := r.Inputs.Input(base, 0).Varies(); varies || err != nil {
		return "", err
	}
	return result.RepeatConstant, nil
}

// checker returns the judge of the case's bodies, given the notes so far.
func (spec caseSpec) checker(r *rig.Rig, n notes) *load.Checker {
	return &load.Checker{
		Requests: spec.Requests, Oracle: spec.Oracle, Varying: phrase.Distinct(slices.Concat(spec.Varying, n.Varying)),
		Same: func(want, got []byte) bool {
			return spec.Rules.Diff(protocol.Value{Kind: protocol.Raw, Data: want}, protocol.Value{Kind: protocol.Raw, Data: got}) == nil
		},
		Ask: func() (load.Bodies, error) {
			return load.AskServer(r.Builds, spec.Oracle, spec.Base, spec.Requests, spec.Turn.Timeout)
		},
	}
}

// takeTurns runs the rounds of an errand. In a first visit it tries each candidate once before, untimed.
func takeTurns(r *rig.Rig, e errand) (_ []result.Series, n notes, err error) {
	spec, first := e.Spec, e.Notes == nil
	if !first {
		n = *e.Notes
	} else if n.Repeats, err = repeats(r, spec.Base); err != nil {
		return nil, n, err
	}
	seed := input.Seed(r.Builds.Tree.Job.Step.Config.Seed, spec.Case, int(spec.Turn.Rate)+spec.Turn.Clients)
	track, f := r.Track(spec.Base, false, n.Repeats), field.New(r.Builds, spec.Case, e.Order)
	var search *load.Search
	if spec.SLO != nil {
		search = load.NewSearch(*spec.SLO, spec.Turn, seed)
		search.Resume(e.Order.Progress.Rounds, n.Rate)
	}
	plan := load.Plan{Turn: spec.Turn, WarmUp: spec.WarmUp, Requests: spec.Requests}
	checker := spec.checker(r, n)
	err = f.Enter(spec.Names, func(s *result.Series) (round.Entrant, error) {
		if first {
			spoils, err := load.Try(r, track, s.Candidate, plan)
			if err != nil {
				return round.Entrant{}, err
			}
			if spoils {
				n.Spoilers = append(n.Spoilers, s.Candidate)
			}
		}
		target := load.NewTarget(r, track, s.Candidate, plan, driver.Profile{Spoils: slices.Contains(n.Spoilers, s.Candidate)})
		if search != nil {
			return round.Entrant{Driver: search.Driver(s.Candidate, checker.Probed(target))}, nil
		}
		return round.Entrant{Driver: checker.Turns(s.Candidate, target, spec.Turn)}, nil
	})
	if err != nil {
		return nil, n, err
	}
	series, err := f.Run(round.Rules{Seed: seed, UnderLoad: true})
	n.Cores, n.Varying = runtime.GOMAXPROCS(0), checker.Varying
	for i := range series {
		if onlyServer(r.Builds.Candidate(series[i].Candidate)) {
			series[i].Unchecked = checker.Varying
		}
	}
	if search != nil {
		n.Capped, n.Rate = n.Capped || search.Capped(), search.Latest(e.Order.Progress.Rounds)
	}
	return series, n, err
}
