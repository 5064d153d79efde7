// Package load is the stage that puts the candidates under load. Each case is one
// race of all of them, and so is each search for capacity.
package load

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
	"github.com/assay/assay/stages/stats"
)

// Kind returns the load stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Timings]{
		Kind: exec.Kind{
			Name: "load", Mode: exec.Units, Gives: []string{result.Times},
			Config:   []string{"sizes", "distributions", "axes", "seed", "repetitions", "rounds", "vary", "timeout", "memory_budget"},
			Advisory: []string{"budget", "alpha", "min_effect_size", "min_difference"},
			Remote:   exec.Remotely(visit),
		},
		Check: check,
		Key:   key,
		Run:   run,
		Present: func(job *exec.Job, _ *settings, t *result.Timings) ([]exhibit.Exhibit, error) {
			return timings.Present(t, kind.Objectives(job.Step)...), nil
		},
		Rows: func(t *result.Timings) result.Rows { return t.Rows() },
	})
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	if job.Step.Has("rounds") { // which fixes them, even at the default
		key.Add(exec.Written, "the number of rounds", "fixed")
	}
	read, err := request.Read(job.Study.Dir, s.Request)
	if err != nil {
		return job.Fault("request", err.Error())
	}
	for i, r := range s.Request {
		if r.BodyFile != "" {
			key.Add(exec.OnDisk, r.BodyFile, read[i].Digest)
		}
	}
	return build.MeasuredKey(job, s, key)
}

// A stage is what stays the same while rounds are added.
type stage struct {
	job          *exec.Job
	settings     *settings
	roster       *roster.Roster
	verification *result.Verification
	template     caseSpec
	bases        []result.Case // the cases without the axis of load
	levels       []float64     // ascending
	slo          *result.SLO
}

func run(job *exec.Job, s *settings) (_ *result.Timings, err error) {
	st := &stage{job: job, settings: s, template: newCaseSpec(job, s), levels: slices.Sorted(slices.Values(s.written()))}
	if st.roster, err = roster.Read(job); err != nil {
		return nil, err
	}
	if st.verification, err = exec.Read[result.Verification](job, result.Checks); err != nil {
		return nil, err
	}
	if err := st.findOracle(); err != nil {
		return nil, err
	}
	st.bases = input.LoadCases(st.roster.Proposal, job.Step.Config)
	if len(st.bases) == 0 {
		return nil, job.Fault("", "every case is verify_only, so nothing can be put under load; add a generator or another case")
	}
	if st.slo, err = s.slo(); err != nil {
		return nil, err
	}
	job.Meter.Expect(len(st.bases) * (len(st.levels) + min(1, len(s.SLO))))
	t, pending := st.measure() // a dry run goes on, to find every case that is missing
	if pending != nil && !errors.Is(pending, exec.ErrPending) {
		return nil, pending
	}
	if err := roster.NoneStarted(job, roster.Attempts(t.Series)); err != nil && pending == nil {
		return nil, err
	}
	if st.slo != nil {
		err = st.search(t)
	}
	if err := cmp.Or(err, pending); err != nil {
		return nil, err
	}
	order := func(a, b result.Case) int {
		return slices.Index(st.bases, a.Without(s.axis())) - slices.Index(st.bases, b.Without(s.axis()))
	}
	slices.SortStableFunc(t.Series, func(a, b result.Series) int { return order(a.Case, b.Case) })
	slices.SortStableFunc(t.Effort, func(a, b result.Effort) int { return order(a.Case, b.Case) })
	timings.Figure(t)
	timings.MarkFlattered(t)
	t.Remarks = Caveats(t)
	return t, nil
}

// findOracle has bodies held to the latest verify stage's oracle that is only a server, and has not failed.
func (st *stage) findOracle() error {
	rules, err := verify.RulesFor(st.job, st.roster.Proposal)
	for _, s := range slices.Backward(rules) {
		isOracle := func(c result.Candidate) bool { return c.Name == s.Oracle && onlyServer(c) }
		if slices.ContainsFunc(st.roster.Proposal.Candidates, isOracle) {
			st.template.Oracle, st.template.Rules = s.Oracle, s.Rules
		}
	}
	return err
}

// unchecked lists the requests whose bodies were held to nothing in some case.
func unchecked(t *result.Timings) (requests []string) {
	for _, s := range t.Series {
		requests = append(requests, s.Unchecked...)
	}
	return phrase.Distinct(requests)
}

func (st *stage) spec(base result.Case, level float64, out func(name string) bool) caseSpec {
	spec := st.template.at(st.settings, base, level)
	spec.Proposal = input.Only(st.roster.Proposal, input.FixedByName(st.roster.Proposal)[base.Name])
	spec.Names = slices.DeleteFunc(slices.Clone(st.roster.Names), out)
	return spec
}

// demand returns what the later stages need, where pairs are to be settled on some metrics.
func (st *stage) demand(metrics []string) schedule.Demand {
	return schedule.DemandOn(schedule.Field{
		Step: st.job.Step, Proposal: st.roster.Proposal, Verification: st.verification, Names: st.roster.Names,
		Cases: len(st.bases) * len(st.levels), Metrics: metrics, EachCase: true,
	})
}

// sit runs the rounds of some cases until a demand is met, or the budget is spent.
func (st *stage) sit(cases []result.Case, demand schedule.Demand, begin func() sitting.Gathering[caseSpec, notes]) (*result.Timings, error) {
	config, n := st.job.Step.Config, len(st.roster.Names)
	tests := len(st.bases) * len(st.levels) * n * (n - 1) / 2
	policy := schedule.NewPolicy((*time.Duration)(config.Budget), 64)
	policy.Rounds, policy.Stretch = st.template.Rounds, config.Budget == nil
	if config.Budget == nil {
		// A turn takes as long as the study says, so no default in seconds would fit. These allow a verdict even if a round or two go the other way.
		policy.Turns = stats.FewestRounds(config.Alpha/float64(max(1, tests)), true) * 3 / 2
	}
	return sitting.Run(st.job, sitting.Stage[caseSpec, notes]{Cases: cases, Policy: policy, Demand: demand, Visit: visit, Begin: begin})
}

// objectives returns the metrics that decide, of those that a turn samples.
func (st *stage) objectives() []string {
	names := slices.DeleteFunc(kind.Objectives(st.job.Step), func(name string) bool {
		m, err := metric.Named(strings.TrimSpace(name), nil)
		return err != nil || m.Is(metric.Capacity) || m.Is(metric.PeakRSS)
	})
	if len(names) == 0 {
		return []string{metric.Objective(st.settings.axis()).Name}
	}
	return names
}

// addCapacity gives a series what its candidate's search found, be that a failure.
func addCapacity(s *result.Series, searches []result.Series) {
	switch i := slices.IndexFunc(searches, func(own result.Series) bool { return own.Candidate == s.Candidate }); {
	case i < 0:
	case searches[i].Failure != nil:
		f := *searches[i].Failure
		f.Message = "in the search for its capacity: " + f.Message
		*s = result.Series{Candidate: s.Candidate, Case: s.Case, Status: result.Failed, Samples: []float64{}, Rounds: []int{}, Failure: &f}
	default:
		s.Readings = maps.Clone(s.Readings)
		s.Readings[metric.Capacity.Name] = searches[i].Readings[metric.Capacity.Name]
	}
}

// Caveats returns those of a load stage. They follow from its output alone.
func Caveats(t *result.Timings) (r result.Remarks) {
	if len(t.Load.Capped) > 0 {
		say.Remark(&r, reason.CapacityCapped.At(t.Load.Capped...))
	}
	if requests := unchecked(t); len(requests) > 0 {
		say.Remark(&r, reason.BodiesVary.Quoting(requests...))
	}
	say.Remark(&r, timings.Repeated(t)...)
	say.Remark(&r, timings.Warnings(t)...)
	return r
}
