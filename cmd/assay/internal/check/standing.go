package check

import (
	"reflect"
	"slices"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// correct finds whether the chosen candidate is still there and still right.
func (c *checker) correct(e *evidence) Finding {
	f := Finding{Name: say.ClaimVerified}
	v := e.verified(c.chosen)
	switch {
	case e.candidate(c.chosen) == nil:
		return c.gone()
	case v == nil:
		f.Skipped, f.Reason = true, say.NoVerifyStage
	case !v.Passed:
		f.Reason, f.Detail = say.NowWrong(c.chosen, v.Wrong)
		f.Broken = true
	default:
		f.Reason, f.Detail = c.flaw(e, v)
		f.Broken = f.Reason != ""
		if gap := e.unjudged(c.chosen); gap != "" && !f.Broken {
			// The decision was made knowing a gap that the record has too.
			f.Skipped = c.record.unjudged(c.chosen) != ""
			f.InDoubt, f.Reason = !f.Skipped, gap
		}
	}
	return f
}

// unjudged says why a candidate's answers are not known to be right, though it has passed. It is "" if they are.
func (e *evidence) unjudged(name string) string {
	passed := func(name string) bool { return e.verified(name) != nil && e.verified(name).Passed }
	for _, d := range e.verification.Disputes {
		if slices.Contains(d.Candidates, name) && passed(d.Candidates[0]) && passed(d.Candidates[1]) {
			return say.Words(d)
		}
	}
	if !e.verification.Vouches(name) {
		return say.NotLookedAt(name)
	}
	return ""
}

// newDoubt returns a finding if a winner that was decisive would now be doubtful. A requirement has a finding of its own.
func (c *checker) newDoubt(own *result.Standing) []Finding {
	now := c.now.decision
	if !c.record.decision.Decisive || now.Basis != result.Doubtful || slices.ContainsFunc(own.Requirements, result.Finding.InDoubt) {
		return nil
	}
	return []Finding{{Name: say.ClaimCertain, InDoubt: true, Reason: now.Recommendation}}
}

func (c *checker) gone() Finding {
	return Finding{Name: say.ClaimPresent, Broken: true, Reason: c.words().Gone()}
}

// flaw words what rules out a candidate that gave no wrong answer, if anything.
func (c *checker) flaw(e *evidence, v *result.Verified) (reason, detail string) {
	for _, at := range v.Cases {
		switch least := e.verification.MinQuality; {
		case at.Failure != nil:
			return c.words().Fails(at.Case, at.Failure), at.Failure.Stderr
		case at.Quality != nil && *at.Quality < least:
			return c.words().Poor(at.Case, *at.Quality, least), ""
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
		_, detail = say.NowWrong(rival.Name, rival.Wrong)
		changed := !c.unchanged(e, c.chosen)
		if changed || c.unchanged(e, rival.Name) && sameInputs && !seconded && rival.Wrong.Failure == nil {
			return c.words().Dissent(rival.Name, rival.Wrong.Case, changed), detail
		}
	}
	return "", ""
}

// unchanged reports that a candidate is made and run as in the record.
func (c *checker) unchanged(e *evidence, name string) bool {
	was, is := c.record.candidate(name), e.candidate(name)
	return was != nil && is != nil && workAlike(*was, *is)
}

// workAlike reports that two candidates are made and run in the same way.
func workAlike(a, b result.Candidate) bool { return cache.KeyOf(working(a)) == cache.KeyOf(working(b)) }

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

// standing finds whether the chosen candidate may still be chosen and is unbeaten.
// Raced says that it has been timed against its earlier self.
func (c *checker) standing(raced bool) []Finding {
	own := c.now.standing(c.chosen)
	if own == nil {
		return []Finding{c.gone()}
	}
	runs := brokenBy(say.ClaimRuns, excluded(own))
	if s := first(c.now.timings.Series, c.faulty); s != nil {
		runs.Broken, runs.Detail = true, s.Failure.Diff+s.Failure.Stderr
		return []Finding{runs} // it has no figures to hold against a requirement or a rival
	}
	findings := append([]Finding{runs}, c.newDoubt(own)...)
	for _, r := range own.Requirements {
		f := Finding{Name: say.ClaimMeets(r.Text)}
		switch {
		case r.InDoubt():
			f.InDoubt, f.Reason = true, say.RequirementInDoubt(c.chosen, r, c.now.timings.Design == result.Paired)
		case r.Missed():
			f.Broken, f.Reason = true, c.words().Misses(r)
		}
		findings = append(findings, f)
	}
	for _, rival := range c.now.decision.Standings {
		if rival.Name == c.chosen {
			continue
		}
		findings = append(findings, brokenBy(say.ClaimUnbeaten(rival.Name), c.beaten(c.now, rival.Name)))
		findings = append(findings, c.price(rival.Name, raced)...)
	}
	return findings
}

// brokenBy returns a finding that is broken if there is a reason.
func brokenBy(name say.Claim, reason string) Finding {
	return Finding{Name: name, Broken: reason != "", Reason: reason}
}

func (c *checker) faulty(s result.Series) bool {
	return s.Candidate == c.chosen && s.Failure != nil && (s.Failure.Cause == result.Crashed || s.Wrong())
}

func (c *checker) wrongWhenTimed() bool {
	return slices.ContainsFunc(c.now.timings.Series, func(s result.Series) bool { return c.faulty(s) && s.Wrong() })
}

// excluded words why a candidate is ruled out, requirements aside.
func excluded(s *result.Standing) string {
	grounds := slices.DeleteFunc(slices.Clone(s.Grounds), func(r result.Reason) bool { return r.Kind == reason.Misses.Kind })
	if len(grounds) == 0 {
		return ""
	}
	return say.NowRuledOut(s.Name, grounds)
}
