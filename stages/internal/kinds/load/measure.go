package load

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/load"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
	"github.com/assay/assay/templates/drive"
)

// A raceSpec is one unit: a whole case with all its candidates.
type raceSpec struct {
	Proposal *result.Proposal
	Case     result.Case
	Base     result.Case // without the axis of load, as the study's code sees it
	Names    []string
	Turn     drive.Plan
	WarmUp   time.Duration
	Requests []request.Request `json:",omitempty"`
	SLO      *result.SLO       `json:",omitempty"` // makes each turn a search for capacity
	Plan     race.Plan
	Config   map[string]string
	Tools    cache.Key
}

func newRaceSpec(job *exec.Job, s *settings, family int) raceSpec {
	c := job.Step.Config
	spec := raceSpec{
		Turn:   drive.Plan{Duration: time.Duration(s.Duration), Timeout: time.Duration(c.Timeout), MaxInFlight: s.InFlight},
		WarmUp: s.warmUp(), Requests: s.Request, Tools: job.PartsSum(exec.Local, exec.OnDisk), Config: c.Values([]string{"seed", "memory_budget"}),
		Plan: race.Plan{Budget: (*time.Duration)(c.Budget), Family: family},
	}
	if c.Repetitions != nil || job.Step.Has("rounds") {
		spec.Plan.Rounds = min(c.Rounds, *cmp.Or(c.Repetitions, &c.Rounds))
		spec.Plan.Repetitions = new(spec.Plan.Rounds)
	}
	var rules []verdict.Rules
	for _, reader := range job.Step.Readers() {
		if reader.Kind == "compare" {
			rules = append(rules, verdict.RulesOf(reader.Config))
		}
	}
	if rules == nil {
		rules = append(rules, verdict.RulesOf(c))
	}
	spec.Plan.Rules, spec.Plan.Further = rules[0], rules[1:]
	spec.Plan.Objectives = slices.DeleteFunc(kind.Objectives(job.Step), func(name string) bool {
		m, err := metric.Named(strings.TrimSpace(name), nil)
		return err != nil || m.Is(metric.Capacity) || m.Is(metric.PeakRSS) // no turn samples these
	})
	if len(spec.Plan.Objectives) == 0 {
		spec.Plan.Objectives = []string{metric.Objective(s.axis()).Name}
	}
	return spec
}

// at returns the unit for one base at one level of load.
func (spec raceSpec) at(s *settings, base result.Case, level float64) raceSpec {
	if spec.Base, spec.Case = base, s.at(base, level); s.axis() == result.RateAxis {
		spec.Turn.Rate = level
	} else {
		spec.Turn.Clients = int(level)
	}
	return spec
}

// seeking turns the unit of the least load into the search for capacity.
func (spec raceSpec) seeking(slo *result.SLO) raceSpec {
	spec.SLO, spec.Case, spec.Plan.Objectives = slo, spec.Base, []string{metric.Capacity.Name}
	spec.Turn = load.ProbePlan(spec.Turn, *slo)
	return spec
}

// A measurement has a series for each name of its raceSpec.
type measurement struct {
	Series []result.Series
	Effort result.Effort
	Cores  int
	Capped bool `json:",omitempty"` // see result.Load
}

func measure(job *exec.Job, spec raceSpec) (measurement, error) {
	if len(spec.Names) == 0 {
		return measurement{Effort: result.Effort{Case: spec.Case}}, nil
	}
	requests, err := request.Read(job.Study.Dir, spec.Requests)
	if spec.Requests = requests; err != nil {
		return measurement{}, err
	}
	return rig.With(job, spec.Proposal, nil, func(r *rig.Rig) (measurement, error) {
		spec.Plan.Seed = input.Seed(job.Step.Config.Seed, spec.Case, int(spec.Turn.Rate)+spec.Turn.Clients)
		if small := spec.Base; small.Name == "" {
			small.Size = min(small.Size, 24)
			if err := r.CheckRepeatable(small); err != nil {
				return measurement{}, err
			}
		}
		return spec.raceAll(r)
	})
}

// raceAll tries each candidate once, untimed, and races those that came through.
func (spec raceSpec) raceAll(r *rig.Rig) (m measurement, err error) {
	track, f := r.Track(spec.Base, false), field.New(r.Builds, true)
	var search *load.Search
	if spec.SLO != nil {
		search = load.NewSearch(*spec.SLO, spec.Turn, spec.Plan.Seed)
	}
	for _, name := range spec.Names {
		err := f.Enter(name, spec.Case, func(*result.Series) (race.Entrant, error) {
			target, err := load.NewTarget(r, track, name, load.Plan{Turn: spec.Turn, WarmUp: spec.WarmUp, Requests: spec.Requests})
			if search != nil {
				return race.Entrant{Driver: search.Driver(name, target)}, err
			}
			return race.Entrant{Driver: load.Turns(target, spec.Turn)}, err
		})
		if err != nil {
			return m, err
		}
	}
	m.Effort, err = f.Race(spec.Plan, spec.Case, nil)
	for _, s := range f.Series {
		if peaks := s.Readings[metric.PeakRSS.Name].Values; len(peaks) > 0 {
			s.PeakRSS = new(int64(stats.Median(peaks)))
			delete(s.Readings, metric.PeakRSS.Name)
		}
	}
	m.Series, m.Cores, m.Capped = f.Results(), runtime.GOMAXPROCS(0), search != nil && search.Capped()
	return m, err
}
