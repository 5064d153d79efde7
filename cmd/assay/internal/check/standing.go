package check

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// correct finds whether the chosen candidate is still there and still right.
func (c *checker) correct(e *evidence) Finding {
	f := Finding{Name: "passes verification"}
	v := e.verified(c.chosen)
	switch {
	case e.candidate(c.chosen) == nil:
		return c.gone()
	case v == nil:
		f.Skipped, f.Reason = true, "The study has no verify stage."
	case !v.Passed:
		f.Reason, f.Detail = counterexample(c.chosen, v.Wrong)
		f.Broken = true
	default:
		f.Reason, f.Detail = c.flaw(e, v)
		f.Broken = f.Reason != ""
	}
	return f
}

func (c *checker) gone() Finding {
	return Finding{Name: "is in the study", Broken: true, Reason: c.chosen + " is no longer among the candidates."}
}

func counterexample(name string, w *result.Counterexample) (reason, detail string) {
	if w == nil {
		return name + " fails verification.", ""
	}
	verb, trace := "is wrong", ""
	if w.Failure != nil {
		verb, trace = "fails", w.Failure.Stderr
	}
	return fmt.Sprintf("%s now %s at %s (check: %s, seed %d): %s", name, verb, w.Label(), w.Check, w.Seed, w.Message),
		strings.TrimSpace("input: " + w.Input + "\n" + w.Diff + trace)
}

// flaw words what rules out a candidate that gave no wrong answer, if anything.
func (c *checker) flaw(e *evidence, v *result.Verified) (reason, detail string) {
	for _, at := range v.Cases {
		switch least := e.verification.MinQuality; {
		case at.Failure != nil:
			return fmt.Sprintf("%s now fails at %s: %s", c.chosen, at.Label(), at.Failure.Message), at.Failure.Stderr
		case at.Quality != nil && *at.Quality < least:
			return fmt.Sprintf("%s now has a quality of %s at %s, where min_quality is %s.",
				c.chosen, unit.Percent(*at.Quality), at.Label(), unit.Percent(least)), ""
		}
	}
	if e.verification.Oracle == c.chosen {
		return c.dissent(e)
	}
	return "", ""
}

// dissent words how a rival has come to disagree with the chosen candidate, which
// is the oracle. An oracle is right by definition, so its faults show as those of
// the others. It is cleared only if it is unchanged and something else explains
// the difference, since it may read data that no digest covers.
func (c *checker) dissent(e *evidence) (reason, detail string) {
	seconded := slices.ContainsFunc(e.verification.Candidates, func(v result.Verified) bool {
		return v.Passed && v.Name != c.chosen && c.unchanged(e, v.Name)
	})
	sameInputs := reflect.DeepEqual(c.record.proposal.Generator, e.proposal.Generator) &&
		reflect.DeepEqual(c.record.proposal.Argument, e.proposal.Argument) &&
		slices.EqualFunc(c.record.proposal.Fixed, e.proposal.Fixed, func(a, b result.FixedCase) bool { return a.Input == b.Input })
	for _, rival := range c.newlyWrong(e) {
		if rival.Wrong == nil || rival.Wrong.Check != "oracle" {
			continue
		}
		_, detail = counterexample(rival.Name, rival.Wrong)
		switch at := rival.Wrong.Label(); {
		case !c.unchanged(e, c.chosen):
			return fmt.Sprintf("%s is the oracle, has changed, and no longer agrees with %s at %s.", c.chosen, rival.Name, at), detail
		case c.unchanged(e, rival.Name) && sameInputs && !seconded && rival.Wrong.Failure == nil:
			return fmt.Sprintf("%s is the oracle, and no longer agrees with %s at %s. The code of neither has changed, so look at what they read: either may be wrong.",
				c.chosen, rival.Name, at), detail
		}
	}
	return "", ""
}

// unchanged reports that a candidate is made and run as in the record.
func (c *checker) unchanged(e *evidence, name string) bool {
	was, is := c.record.candidate(name), e.candidate(name)
	return was != nil && is != nil && cache.KeyOf(working(*was)) == cache.KeyOf(working(*is))
}

// working leaves out what only describes a candidate.
func working(c result.Candidate) result.Candidate {
	c.Description, c.Time, c.Space, c.Facts = "", "", "", nil
	return c
}

// newlyWrong lists the rivals that passed verification in the record and now do not.
func (c *checker) newlyWrong(e *evidence) []result.Verified {
	return slices.DeleteFunc(slices.Clone(e.verification.Candidates), func(v result.Verified) bool {
		was := c.record.verified(v.Name)
		return v.Passed || v.Name == c.chosen || was == nil || !was.Passed
	})
}

// standing finds whether the chosen candidate may still be chosen and is
// unbeaten. What was timed, and so can be timed again, must be confirmed.
func (c *checker) standing(timed bool) []Finding {
	latest := c.sittings[len(c.sittings)-1]
	own := latest.standing(c.chosen)
	if own == nil {
		return []Finding{c.gone()}
	}
	runs := c.vote(timed, "runs within its limits", c.excluded)
	if s := first(latest.timings.Series, c.faulty); s != nil { // no noise explains that
		runs.Broken, runs.Reason, runs.Detail = true, c.excluded(latest), s.Failure.Diff+s.Failure.Stderr
	}
	findings := []Finding{runs}
	for i, r := range own.Requirements {
		findings = append(findings, c.vote(timed, "meets "+r.Text, func(e *evidence) string {
			if r := e.standing(c.chosen).Requirements[i]; !r.Met {
				return fmt.Sprintf("%s now misses %q: %s.", c.chosen, r.Text, r.Detail)
			}
			return ""
		}))
	}
	for _, rival := range latest.decision.Standings {
		if rival.Name != c.chosen {
			findings = append(findings, c.vote(timed, "is not beaten by "+rival.Name, func(e *evidence) string { return c.beaten(e, rival.Name) }))
			findings = append(findings, c.price(timed, rival.Name)...)
		}
	}
	return findings
}

// vote puts a test, which words what is broken, to each sitting.
func (c *checker) vote(timed bool, name string, test func(*evidence) string) Finding {
	var t tally
	f := Finding{Name: name}
	for _, e := range c.sittings {
		reason := test(e)
		t.add(reason != "")
		f.Reason = cmp.Or(reason, f.Reason)
	}
	if f.Broken, f.open = t.confirmed() || !timed && t.seen > 0, timed && t.open(); !f.Broken {
		f.Reason = ""
	}
	return f
}

func (c *checker) faulty(s result.Series) bool {
	return s.Candidate == c.chosen && s.Failure != nil && (s.Failure.Cause == result.Crashed || s.Wrong())
}

// excluded words why the chosen candidate is ruled out, requirements aside.
func (c *checker) excluded(e *evidence) string {
	var reasons []string
	for _, r := range e.standing(c.chosen).Grounds {
		if r.Kind != reason.Misses.Kind {
			reasons = append(reasons, say.Words(r))
		}
	}
	if reasons == nil {
		return ""
	}
	return fmt.Sprintf("%s is now ruled out: it %s.", c.chosen, strings.Join(reasons, "; it "))
}
