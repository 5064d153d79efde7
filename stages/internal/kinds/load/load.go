// Package load is the stage that puts the candidates under load. Each case is one
// race of all of them, stored whole, and so is each search for capacity.
package load

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Kind returns the load stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Timings]{
		Kind: exec.Kind{
			Name: "load", Mode: exec.Units, Gives: []string{result.Times},
			Config:   []string{"sizes", "distributions", "axes", "seed", "repetitions", "rounds", "timeout", "memory_budget"},
			Advisory: []string{"budget", "alpha", "min_effect_size", "min_difference"},
			Remote:   exec.Remotely(measure),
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

// A sitting gathers the measurements of all cases.
type sitting struct {
	job      *exec.Job
	settings *settings
	roster   *roster.Roster
	template raceSpec
	bases    []result.Case // the cases without the axis of load
	// hung has, for each base, those that ran out of time and are spared more load.
	hung map[result.Case]map[string]*result.Failure
	out  *result.Timings
}

func run(job *exec.Job, s *settings) (*result.Timings, error) {
	list, err := roster.Read(job)
	if err != nil {
		return nil, err
	}
	st := &sitting{job: job, settings: s, roster: list, bases: input.LoadCases(list.Proposal, job.Step.Config), hung: map[result.Case]map[string]*result.Failure{}}
	if len(st.bases) == 0 {
		return nil, job.Fault("", "every case is verify_only, so nothing can be put under load; add a generator or another case")
	}
	slo, err := s.slo()
	if err != nil {
		return nil, err
	}
	levels, n := slices.Sorted(slices.Values(s.written())), len(list.Names)
	st.template = newRaceSpec(job, s, max(1, len(st.bases)*len(levels)*n*(n-1)/2))
	st.out = &result.Timings{Design: result.Sequential, Names: list.Names, Series: []result.Series{}}
	st.out.Load = &result.Load{Axis: s.axis(), Duration: float64(s.Duration), SLO: slo}
	if st.template.Plan.Repetitions != nil {
		st.out.Design = result.Paired
	}
	job.Meter.Expect(len(st.bases) * (len(levels) + min(1, len(s.SLO))))
	pending := st.measure(levels) // a dry run goes on, to find every case that is missing
	if pending != nil && !errors.Is(pending, exec.ErrPending) {
		return nil, pending
	}
	if slo != nil {
		err = st.search(slo, levels[0], pending != nil)
	}
	if err := cmp.Or(err, pending); err != nil {
		return nil, err
	}
	order := func(a, b result.Case) int {
		return slices.Index(st.bases, a.Without(s.axis())) - slices.Index(st.bases, b.Without(s.axis()))
	}
	slices.SortStableFunc(st.out.Series, func(a, b result.Series) int { return order(a.Case, b.Case) })
	slices.SortStableFunc(st.out.Effort, func(a, b result.Effort) int { return order(a.Case, b.Case) })
	timings.Figure(st.out)
	st.out.Remarks = Caveats(st.out)
	return st.out, nil
}

// excuse returns why a candidate is not put under load on a base, or nil.
func (st *sitting) excuse(name string, base result.Case) *result.Failure {
	return cmp.Or(st.roster.Excuse(name, base), st.hung[base][name])
}

func (st *sitting) spec(base result.Case, level float64, out func(name string) bool) raceSpec {
	spec := st.template.at(st.settings, base, level)
	spec.Proposal = input.Only(st.roster.Proposal, input.FixedByName(st.roster.Proposal)[base.Name])
	spec.Names = slices.DeleteFunc(slices.Clone(st.out.Names), out)
	return spec
}

// measure races every base at each level in turn.
func (st *sitting) measure(levels []float64) error {
	n := len(st.bases)
	piece := func(i int) *exec.Piece[raceSpec] {
		base := st.bases[i%n]
		spec := st.spec(base, levels[i/n], func(name string) bool { return st.excuse(name, base) != nil })
		return &exec.Piece[raceSpec]{Label: spec.Case.Label(), Key: spec.key(), In: spec}
	}
	return exec.Walk(st.job, exec.Chain[raceSpec, measurement]{
		Len: len(levels) * n, Piece: piece, Do: measure, Take: func(i int, m measurement) { st.add(st.bases[i%n], m) },
	})
}

func (st *sitting) add(base result.Case, m measurement) {
	for _, name := range st.out.Names {
		s := result.Series{Candidate: name, Case: m.Effort.Case, Failure: st.excuse(name, base)}
		if s.Failure == nil {
			s, m.Series = m.Series[0], m.Series[1:]
		}
		s.Status, s.Quality = result.OK, st.roster.Quality(name, base)
		if s.Failure != nil {
			s.Status, s.Samples, s.Rounds = st.roster.Status(name, base, s.Failure), []float64{}, []int{}
		}
		if st.hung[base][name] != nil {
			s.Status = result.Timeout
		} else if s.Status == result.Timeout && st.roster.Excuse(name, base) == nil {
			if st.hung[base] == nil {
				st.hung[base] = map[string]*result.Failure{}
			}
			st.hung[base][name] = &result.Failure{Cause: result.Skipped, Message: "skipped: it ran out of time at " + s.Label()}
		}
		timings.Summarize(&s)
		st.out.Series = append(st.out.Series, s)
	}
	st.out.Effort, st.out.Load.Cores = append(st.out.Effort, m.Effort), max(st.out.Load.Cores, m.Cores)
}

// search finds the capacity on every base, of those that bore the least load, and
// gives it to their series at every level.
func (st *sitting) search(slo *result.SLO, least float64, pending bool) error {
	batch := exec.Batch[raceSpec, measurement]{Do: measure}
	for _, base := range st.bases {
		first := st.settings.at(base, least)
		spec := st.spec(base, least, func(name string) bool {
			return st.roster.Excuse(name, base) != nil ||
				slices.ContainsFunc(st.out.Series, func(s result.Series) bool { return s.Candidate == name && s.Case == first && s.Failure != nil })
		}).seeking(slo)
		label := "capacity"
		if len(st.bases) > 1 {
			label += ", " + base.Label()
		}
		batch.Pieces = append(batch.Pieces, exec.Piece[raceSpec]{Label: label, Key: spec.key(), In: spec})
	}
	measured, err := exec.Map(st.job, batch)
	if err != nil || pending {
		return err
	}
	for i, m := range measured {
		if m.Capped {
			st.out.Load.Capped = append(st.out.Load.Capped, st.bases[i])
		}
		for j := range st.out.Series {
			if s := &st.out.Series[j]; s.Failure == nil && s.Without(st.settings.axis()) == st.bases[i] {
				addCapacity(s, m.Series)
			}
		}
	}
	return nil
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
	say.Remark(&r, timings.Warnings(t)...)
	return r
}
