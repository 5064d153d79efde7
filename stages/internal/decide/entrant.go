package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/measure/verdict"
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
	method       verdict.Method
	limits       verdict.Method // judges the requirements, and stays as it is while method is made stricter
	memory       *result.Memory // nil with no memory stage
	terms

	cases    []result.Case // in which any candidate was run
	unkept   []result.Case // see behind
	entrants []*entrant    // in the order of the study
	byName   map[string]*entrant
	baseline *entrant          // or nil
	scales   map[string]*scale // by metric
}

// An entrant is one candidate with what is known of it.
type entrant struct {
	result.Standing
	declared *result.Candidate
	verified *result.Verified
	series   map[result.Case]*result.Series
	failures map[result.Case]*result.Failure
	trials   map[string][]trial // by the text of a requirement
	lacking  []result.Case      // with no series at all

	wrongWhenTimed *result.Series // the first with a wrong answer
	leavesWork     bool
	flattered      *result.Series // the first that owes its lead to a repeated input
	edits          string         // a file that it reads and changes
}

// gather finds every candidate, and returns what the settings may name.
func (e *evidence) gather() scope {
	byName := map[string]*entrant{}
	e.byName, e.scales = byName, map[string]*scale{}
	named := func(name string) *entrant {
		if byName[name] == nil {
			byName[name] = &entrant{
				Standing: result.Standing{Name: name, Reasons: []string{}, Requirements: []result.Finding{}},
				series:   map[result.Case]*result.Series{}, failures: map[result.Case]*result.Failure{}, trials: map[string][]trial{},
			}
			e.entrants = append(e.entrants, byName[name])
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
		c := named(s.Candidate)
		c.series[s.Case], c.leavesWork = s, c.leavesWork || s.LeavesWork
		c.edits = cmp.Or(c.edits, s.Edits)
		if s.Remembers {
			c.flattered = cmp.Or(c.flattered, s)
		}
		if s.Wrong() {
			c.wrongWhenTimed = cmp.Or(c.wrongWhenTimed, s)
		}
		e.cases = append(e.cases, s.Case)
	}
	e.cases = phrase.Distinct(e.cases)
	in := scope{names: e.timings.Names, metrics: e.timings.Metrics, cases: e.cases}
	if e.timings.Load != nil {
		in.load = e.timings.Load.Axis
	}
	if p := e.proposal; p != nil {
		in.names = nil
		in.declare(p)
		for i := range p.Candidates {
			if c := byName[p.Candidates[i].Name]; c != nil {
				c.declare(&p.Candidates[i])
			}
		}
	}
	return in
}

// declare gives a candidate's series the figures that follow from what it is.
func (c *entrant) declare(declared *result.Candidate) {
	c.declared = declared
	setup, _ := c.given(metric.Setup)
	quality, _ := c.given(metric.Quality)
	for at, shared := range c.series {
		s := *shared
		s.Setup, s.Quality, c.series[at] = cmp.Or(s.Setup, setup), cmp.Or(s.Quality, quality), &s
	}
}

// given returns a figure that needs no measuring, and why, or nil.
func (c *entrant) given(m metric.Metric) (*float64, result.Reason) {
	switch {
	case c.declared == nil:
	case m.Is(metric.Setup) && c.declared.Setup == nil:
		return new(0.0), reason.NoSetup
	case m.Is(metric.Quality) && !c.declared.Approximate:
		return new(1.0), reason.IsExact
	}
	return nil, result.Reason{}
}

func (c *entrant) facts() result.Facts {
	if c.declared == nil {
		return nil
	}
	return c.declared.Facts
}

func (c *entrant) wrong() bool {
	return c.verified != nil && !c.verified.Passed || c.wrongWhenTimed != nil
}

// figure returns the candidate's figure in a case, or nil.
func (c *entrant) figure(m metric.Metric, at result.Case) *float64 {
	s := c.series[at]
	if s == nil || s.Status != result.OK {
		return nil
	}
	return m.Of(s)
}

func (c *entrant) exclude(grounds ...result.Reason) { c.Grounds = append(c.Grounds, grounds...) }

// judge finds whether a candidate may be chosen, and every reason why not.
func (e *evidence) judge(c *entrant) {
	for _, at := range e.cases {
		if s := c.series[at]; c.figure(metric.Time, at) == nil && (s == nil || !s.Timeless()) {
			c.Missing++
		}
		if c.series[at] == nil {
			c.lacking = append(c.lacking, at)
		}
	}
	if s := c.wrongWhenTimed; s != nil {
		c.exclude(reason.WrongWhenTimed.At(s.Case).Quoting(s.Failure.Message))
	} else if c.wrong() {
		c.exclude(wrongAnswer(c.verified.Wrong))
	} else {
		c.exclude(slices.Concat(e.failure(c), e.lowQuality(c), e.overBudget(c))...)
	}
	if len(c.Grounds) == 0 && c.Missing == len(e.cases) {
		c.exclude(reason.NotTimed)
	}
	for _, m := range e.objective {
		if len(c.Grounds) == 0 && len(e.scale(m).shared(c)) == 0 {
			c.exclude(c.noFigure(m))
		}
	}
	excluded := len(c.Grounds) > 0
	for _, r := range e.requirements {
		f := e.find(c, r)
		c.Requirements = append(c.Requirements, f)
		// A figure that is missing for a reason already given is no further reason.
		// Nor is a quality that is too low twice over.
		if f.Missed() && (f.Worst != nil || r.fact != "" || !excluded) && (!r.Is(metric.Quality) || e.lowQuality(c) == nil) {
			c.exclude(reason.Misses.At(f.Case).Quoting(r.text).For(f.Found))
		}
	}
	c.Eligible = len(c.Grounds) == 0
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
	for _, watched := range e.watched(c) {
		note(watched.Case, watched.Failure)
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
