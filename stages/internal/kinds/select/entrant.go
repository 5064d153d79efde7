package selection

import (
	"cmp"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// evidence is all that a decision on timings rests on.
type evidence struct {
	comparison   *result.Comparison
	timings      *result.Timings
	verification *result.Verification // nil with no verify stage
	proposal     *result.Proposal     // nil for an import
	budget       unit.Bytes
	requirements []requirement

	cases []result.Case // in which any candidate was run
}

// An entrant is one candidate with what is known of it.
type entrant struct {
	result.Standing
	declared *result.Candidate
	verified *result.Verified
	series   map[result.Case]*result.Series
	failures map[result.Case]*result.Failure
	lacking  []result.Case // with no series at all
}

// entrants returns every candidate, judged but not yet scored.
func (e *evidence) entrants() []*entrant {
	var all []*entrant
	byName := map[string]*entrant{}
	named := func(name string) *entrant {
		if byName[name] == nil {
			byName[name] = &entrant{
				Standing: result.Standing{Name: name, Reasons: []string{}, Requirements: []result.Finding{}},
				series:   map[result.Case]*result.Series{}, failures: map[result.Case]*result.Failure{},
			}
			all = append(all, byName[name])
		}
		return byName[name]
	}
	if v := e.verification; v != nil {
		for i := range v.Candidates {
			named(v.Candidates[i].Name).verified = &v.Candidates[i]
		}
	}
	for _, name := range e.timings.Names {
		named(name)
	}
	for i := range e.timings.Series {
		s := &e.timings.Series[i]
		named(s.Candidate).series[s.Case] = s
		e.cases = append(e.cases, s.Case)
	}
	e.cases = phrase.Distinct(e.cases)
	if p := e.proposal; p != nil {
		for i := range p.Candidates {
			if c := byName[p.Candidates[i].Name]; c != nil {
				c.declared = &p.Candidates[i]
			}
		}
	}
	for _, c := range all {
		e.judge(c)
	}
	return all
}

func (c *entrant) wrong() bool { return c.verified != nil && !c.verified.Passed }

// median returns the candidate's time in a case, or nil.
func (c *entrant) median(at result.Case) *float64 {
	if s := c.series[at]; s != nil && timings.Timed(s) {
		return s.Median
	}
	return nil
}

func exclude(s *result.Standing, grounds ...result.Reason) {
	for _, r := range grounds {
		s.Reasons, s.Grounds = append(s.Reasons, reason.Words(r)), append(s.Grounds, r)
	}
}

// judge finds whether a candidate may be chosen, and every reason why not.
func (e *evidence) judge(c *entrant) {
	for _, at := range e.cases {
		if c.median(at) == nil {
			c.Missing++
		}
		if c.series[at] == nil {
			c.lacking = append(c.lacking, at)
		}
	}
	if c.wrong() {
		exclude(&c.Standing, wrongAnswer(c.verified.Wrong))
	} else {
		exclude(&c.Standing, slices.Concat(e.failure(c), e.lowQuality(c), e.overBudget(c))...)
	}
	if len(c.Reasons) == 0 && c.Missing == len(e.cases) {
		exclude(&c.Standing, reason.NotTimed)
	}
	excluded := len(c.Reasons) > 0
	for _, r := range e.requirements {
		f := e.find(c, r)
		c.Requirements = append(c.Requirements, f)
		// A figure that is missing for a reason already given is no further reason.
		// Nor is a quality that is too low twice over.
		if !f.Met && (f.Worst != nil || !excluded) && (!r.Is(metric.Quality) || e.lowQuality(c) == nil) {
			exclude(&c.Standing, reason.Misses.At(f.Case).Quoting(r.text, f.Detail))
		}
	}
	c.Eligible = len(c.Reasons) == 0
}

func wrongAnswer(w *result.Counterexample) result.Reason {
	switch {
	case w == nil:
		return reason.Wrong
	case w.Failure != nil:
		return reason.Wrong.At(w.Case).Quoting(cmp.Or(w.Failure.Message, w.Message))
	}
	return reason.Wrong.At(w.Case)
}

// failure gives the first way in which a candidate gave no answer, with every case of that.
func (e *evidence) failure(c *entrant) []result.Reason {
	var cases []result.Case
	note := func(at result.Case, f *result.Failure) {
		if f != nil && c.failures[at] == nil {
			c.failures[at], cases = f, append(cases, at)
		}
	}
	if c.verified != nil {
		for _, v := range c.verified.Cases {
			note(v.Case, v.Failure)
		}
	}
	for _, at := range e.cases {
		if s := c.series[at]; s != nil && (s.Status != result.OK || s.Failure != nil) {
			note(at, cmp.Or(s.Failure, &result.Failure{Message: s.Status}))
		}
	}
	if cases == nil {
		return nil
	}
	tried := slices.DeleteFunc(slices.Clone(cases), func(at result.Case) bool { return c.failures[at].Cause == result.Skipped })
	if len(tried) == 0 {
		return []result.Reason{reason.Skipped.At(cases...)}
	}
	first, total := c.failures[tried[0]], len(tried)
	alike := slices.DeleteFunc(tried, func(at result.Case) bool { return c.failures[at].Cause != first.Cause })
	kind := reason.Crashed
	switch first.Cause {
	case result.TimedOut:
		kind = reason.TimedOut
	case result.OverBudget:
		kind = reason.OutOfMemory
	}
	return []result.Reason{kind.At(alike...).Quoting(cmp.Or(first.Message, first.Cause)).Counting(total - len(alike))}
}
