package benchmark

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A onceSpec is the unit that reads the metrics of the candidates themselves.
type onceSpec struct {
	Proposal *result.Proposal
	Names    []string
	Tools    cache.Key
}

// readOnce reads the metrics that are per candidate, if there are any.
func (st *stage) readOnce() (err error) {
	spec := onceSpec{input.Only(st.roster.Proposal, nil), st.roster.Names, st.template.Tools}
	spec.Proposal.Metrics = declared.Metrics(st.roster.Proposal, true)
	if spec.Proposal.Metrics == nil {
		return nil
	}
	st.once, err = exec.Unit(st.job, "metrics per candidate", spec.key(), func() (figures, error) {
		return rig.With(st.job, spec.Proposal, nil, func(r *rig.Rig) (all figures, err error) {
			all = figures{}
			for _, name := range spec.Names {
				if all[name], err = declared.ReadOnce(r, name); err != nil {
					return nil, err
				}
			}
			return all, nil
		})
	})
	return err
}

// figures are by candidate, and then by metric.
type figures map[string]map[string]float64

// settle gives a series its candidate's own figures. It takes away a declared
// metric that some round lacks, since the other rounds are no fair sample.
func (st *stage) settle(s *result.Series) {
	rounds := len(phrase.Distinct(s.Rounds))
	for _, m := range st.roster.Proposal.Metrics {
		if x, ok := st.once[s.Candidate][m.Name]; ok && s.Failure == nil {
			if s.Readings == nil {
				s.Readings = map[string]result.Readings{}
			}
			s.Readings[m.Name] = result.Readings{Values: []float64{x}, Exact: true}
		} else if len(s.Readings[m.Name].Values) < rounds {
			delete(s.Readings, m.Name)
		}
	}
}

func described(p *result.Proposal, reported []result.Metric) []result.Metric {
	metrics := slices.Clone(reported)
	for _, m := range p.Metrics {
		if i := slices.IndexFunc(metrics, func(r result.Metric) bool { return r.Name == m.Name }); i >= 0 {
			metrics[i].Better, metrics[i].Assumed = m.Better, false
		} else {
			metrics = append(metrics, m.Metric)
		}
	}
	return metrics
}

// relabel gives recorded timings the units and directions that their metrics have now.
func relabel(job *exec.Job, t *result.Timings) (bool, error) {
	if len(t.Metrics) == 0 {
		return false, nil
	}
	p, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return false, err
	}
	var reported []result.Metric
	if p.OfBenches() {
		reported = t.Metrics
	}
	now := described(p, reported)
	if slices.Equal(t.Metrics, now) {
		return false, nil
	}
	t.Metrics = now
	timings.Figure(t)
	return true, nil
}

// unread says which declared metrics a series lacks, and which reported ones were ignored.
func unread(p *result.Proposal, t *result.Timings) (caveats []result.Reason) {
	fixed := input.FixedByName(p)
	for _, m := range p.Metrics {
		var names []string
		var cases []result.Case
		for _, s := range t.Series {
			if f := fixed[s.Name]; f != nil && f.ExpectError && m.Code != nil && !m.PerCandidate {
				continue // there is no answer to compute it from
			}
			if _, read := s.Readings[m.Name]; !read && s.Status == result.OK {
				names, cases = append(names, s.Candidate), append(cases, s.Case)
			}
		}
		why := reason.NotFinite
		if m.Code == nil {
			why = reason.NotReported
		}
		if names != nil {
			caveats = append(caveats, why.Of(phrase.Distinct(names)...).At(phrase.Distinct(cases)...).Quoting(m.Name))
		}
	}
	var names, ignored []string
	for _, s := range t.Series {
		if len(s.Undeclared) > 0 {
			names, ignored = append(names, s.Candidate), append(ignored, s.Undeclared...)
		}
	}
	slices.Sort(ignored)
	if names != nil {
		caveats = append(caveats, reason.Undeclared.Of(phrase.Distinct(names)...).Quoting(slices.Compact(ignored)...))
	}
	return caveats
}
