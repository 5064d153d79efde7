package selection

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/phrase"
	"github.com/assay/assay/stages/internal/timings"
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

func (c *entrant) exclude(reason string) {
	if reason != "" {
		c.Reasons = append(c.Reasons, reason)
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
		c.exclude(wrongAnswer(c.verified.Wrong))
	} else {
		c.exclude(e.failure(c))
		c.exclude(e.lowQuality(c))
		c.exclude(e.overBudget(c))
	}
	if len(c.Reasons) == 0 && c.Missing == len(e.cases) {
		c.exclude("was not timed")
	}
	excluded := len(c.Reasons) > 0
	for _, r := range e.requirements {
		f := e.find(c, r)
		c.Requirements = append(c.Requirements, f)
		// A figure that is missing for a reason already given is no further reason.
		// Nor is a quality that is too low twice over.
		if !f.Met && (f.Worst != nil || !excluded) && (r.name != quality || e.lowQuality(c) == "") {
			c.exclude(fmt.Sprintf("misses %q: %s", r.text, f.Detail))
		}
	}
	c.Eligible = len(c.Reasons) == 0
}

func wrongAnswer(w *result.Counterexample) string {
	if w == nil {
		return "failed verification"
	}
	where := phrase.At(w.Case)
	if w.Name == "" && w.Size == 0 && w.Distribution != "" { // which in imported data means that there is no size
		where = " at n = 0 (" + w.Distribution + ")"
	}
	if w.Failure != nil {
		return fmt.Sprintf("failed verification%s: %s", where, cmp.Or(w.Failure.Message, w.Message))
	}
	return "failed verification with a wrong answer" + where
}

// failure words the first way in which a candidate gave no answer, with every case of that.
func (e *evidence) failure(c *entrant) string {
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
		return ""
	}
	tried := slices.DeleteFunc(slices.Clone(cases), func(at result.Case) bool { return c.failures[at].Cause == result.Skipped })
	if len(tried) == 0 {
		return "was skipped" + phrase.At(cases...)
	}
	first, total := c.failures[tried[0]], len(tried)
	alike := slices.DeleteFunc(tried, func(at result.Case) bool { return c.failures[at].Cause != first.Cause })
	verb := cmp.Or(map[string]string{result.TimedOut: "timed out", result.OverBudget: "passed the memory budget"}[first.Cause], "failed")
	reason := fmt.Sprintf("%s%s: %s", verb, phrase.At(alike...), cmp.Or(first.Message, first.Cause))
	if others := total - len(alike); others > 0 {
		reason += ", and failed in " + phrase.Count(others, "more case")
	}
	return reason
}

// A reading is a figure with its case.
type reading struct {
	result.Case
	value float64
}

func byValue(a, b reading) int { return cmp.Compare(a.value, b.value) }

func casesOf(readings []reading) []result.Case {
	cases := make([]result.Case, len(readings))
	for i, r := range readings {
		cases[i] = r.Case
	}
	return cases
}

// qualities returns the quality figures that a candidate has.
func (e *evidence) qualities(c *entrant) []reading {
	var found []reading
	if c.verified != nil {
		for _, v := range c.verified.Cases {
			if v.Quality != nil {
				found = append(found, reading{v.Case, *v.Quality})
			}
		}
	}
	return append(found, e.readings(c, func(s *result.Series) *float64 { return s.Quality })...)
}

// readings returns a figure of a candidate in each case that has it.
func (e *evidence) readings(c *entrant, read func(*result.Series) *float64) []reading {
	var found []reading
	for _, at := range e.cases {
		if s := c.series[at]; s != nil && s.Status == result.OK {
			if x := read(s); x != nil {
				found = append(found, reading{at, *x})
			}
		}
	}
	return found
}

func peakRSS(s *result.Series) *float64 { return float(s.PeakRSS) }

func (e *evidence) lowQuality(c *entrant) string {
	if e.verification == nil {
		return ""
	}
	least := e.verification.MinQuality
	low := slices.DeleteFunc(e.qualities(c), func(r reading) bool { return r.value >= least })
	if len(low) == 0 {
		return ""
	}
	worst := slices.MinFunc(low, byValue)
	reason := fmt.Sprintf("has a quality as low as %s%s, where min_quality is %s", unit.Percent(worst.value), phrase.At(worst.Case), unit.Percent(least))
	if others := slices.DeleteFunc(low, func(r reading) bool { return r == worst }); len(others) > 0 {
		reason += ", and falls short" + phrase.At(casesOf(others)...) + " too"
	}
	return reason
}

func (e *evidence) overBudget(c *entrant) string {
	over := slices.DeleteFunc(e.readings(c, peakRSS), func(r reading) bool { return r.value <= float64(e.budget) })
	if len(over) == 0 {
		return ""
	}
	return fmt.Sprintf("takes up to %s%s, over the memory budget of %s",
		unit.Memory(slices.MaxFunc(over, byValue).value), phrase.At(casesOf(over)...), e.budget)
}

// find holds a candidate against a requirement in every case.
func (e *evidence) find(c *entrant, r requirement) result.Finding {
	f := result.Finding{Text: r.text}
	constant := func(x float64, why string) result.Finding {
		f.Met, f.Worst, f.Detail = r.holds(x), &x, why
		return f
	}
	var found []reading
	switch {
	case c.wrong():
		f.Detail = "not measured"
		return f
	case r.name == setup && c.declared != nil && c.declared.Setup == nil:
		return constant(0, "it has no set-up")
	case r.name != quality:
		found = e.readings(c, r.read)
	case c.declared != nil && !c.declared.Approximate:
		return constant(1, "100%, as it is exact")
	default:
		found = e.qualities(c)
	}
	if found != nil {
		worst := slices.MinFunc(found, byValue)
		if r.atMost {
			worst = slices.MaxFunc(found, byValue)
		}
		f.Met, f.Worst, f.Case = r.holds(worst.value), &worst.value, worst.Case
		if f.Detail = r.format(worst.value) + phrase.At(worst.Case); !f.Met {
			return f
		}
	}
	if at, missing := e.unmeasured(c, r, found); missing {
		return result.Finding{Text: r.text, Case: at, Detail: "no " + r.name + " figure" + phrase.At(at)}
	}
	return f
}

// unmeasured returns the first case that lacks a required figure. A verified
// candidate's null quality means that there was nothing to find, and is no lack.
func (e *evidence) unmeasured(c *entrant, r requirement, found []reading) (result.Case, bool) {
	if found == nil {
		return result.Case{}, true
	}
	has := make(map[result.Case]bool, len(found))
	for _, reading := range found {
		has[reading.Case] = true
	}
	for _, at := range e.cases {
		if !has[at] && (r.name != quality || c.verified == nil || c.failures[at] != nil) {
			return at, true
		}
	}
	return result.Case{}, false
}
