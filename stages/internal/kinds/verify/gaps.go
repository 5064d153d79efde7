package verify

import (
	"slices"

	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// This file notes the answers that nothing has judged.

// addOnce adds a finding, unless one of its kind is there for the same candidates.
func addOnce(all []result.Reason, more ...result.Reason) []result.Reason {
	for _, r := range more {
		same := func(other result.Reason) bool {
			return other.Kind == r.Kind && slices.Equal(other.Candidates, r.Candidates)
		}
		if !slices.ContainsFunc(all, same) {
			all = append(all, r)
		}
	}
	return all
}

// noteDisputes notes the exact rivals that disagree on a call of a case, which has no right answer
// to hold them against. It also notes one that has no such rival, unless something else looks at its answer.
func (e *exam) noteDisputes(in *input.Input, subjects []*subject, marks []mark) {
	if e.Case == nil || e.Checks.Oracle == "" || in.ExpectsError() {
		return
	}
	unjudged := func(i int) bool { return marks[i].passed() && !marks[i].compared && !subjects[i].Approximate }
	var witnesses []*subject
	for i, a := range subjects {
		if unjudged(i) {
			witnesses = append(witnesses, a)
		}
		for j, b := range subjects[:i] {
			if unjudged(i) && unjudged(j) && e.differ(marks[i].given, marks[j].given) && e.differ(marks[j].given, marks[i].given) {
				e.finding.Disputes = addOnce(e.finding.Disputes, reason.Disputed.Of(b.Name, a.Name).Quoting(e.Checks.Oracle).At(*e.Case))
			}
		}
	}
	if len(witnesses) == 1 && len(e.Checks.Properties) == 0 {
		e.finding.Unverified = addOnce(e.finding.Unverified, reason.Unwitnessed.Of(witnesses[0].Name).Quoting(e.Checks.Oracle).At(*e.Case))
	}
}

// noteSeen notes what a mark shows of whether answers were looked at.
func (e *exam) noteSeen(s *subject, m mark) {
	if m.given == nil {
		return
	}
	stated := m.in.ExpectsError() || len(m.given.Exit.Allowed) > 0
	e.finding.Answered = e.finding.Answered || stated || len(m.answer.Data) > 0 || m.grounded
	if m.unmatched != "" && len(e.Checks.Properties) == 0 {
		e.finding.Unverified = addOnce(e.finding.Unverified, reason.FileUnmatched.Of(s.Name, e.Checks.Oracle).Quoting(m.unmatched))
	}
}

// noteGaps completes the output with what only all units together show.
func (t *tally) noteGaps(cases []result.Case) {
	if len(t.checks.Properties) == 0 {
		if t.given && !t.answered && t.out.Empty == nil {
			t.out.Empty, t.silent = cases, true
		}
		t.noteUnscored()
		t.noteMuteOracle(cases)
	}
	unsteady := func(v result.Verified) bool { return v.Wrong != nil && v.Wrong.Check == checkSteady }
	if slices.ContainsFunc(t.out.Candidates, unsteady) { // then right answers may differ
		t.out.Disputes = nil
	}
}

// noteMuteOracle notes the candidates whose oracle answered nothing at all. Rivals that agree can stand in for
// an oracle that is too slow for some cases, but not for one that never ran: they may share one fault.
func (t *tally) noteMuteOracle(cases []result.Case) {
	isMute := func(v result.Verified) bool { return t.judges(v) && v.Tried > 0 && v.Right == 0 }
	if t.checks.RoundTrip || len(t.unchecked) == 0 || len(t.unchecked) != len(cases) || !slices.ContainsFunc(t.out.Candidates, isMute) {
		return
	}
	for _, v := range t.out.Candidates {
		if v.Name != t.out.Oracle && v.Right > 0 {
			t.out.Unverified = addOnce(t.out.Unverified, reason.MuteOracle.Of(v.Name).Quoting(t.out.Oracle))
		}
	}
}

// noteUnscored notes the approximate candidates that have a quality in no case.
func (t *tally) noteUnscored() {
	for i, v := range t.out.Candidates {
		scored := slices.ContainsFunc(v.Cases, func(c result.VerifiedCase) bool { return c.Quality != nil || c.Failure != nil })
		if t.proposal.Candidates[i].Approximate && len(v.Cases) > 0 && !scored {
			t.out.Unverified = addOnce(t.out.Unverified, reason.NeverScored.Of(v.Name))
		}
	}
}

// unjudged returns a caveat for the first dispute that stands, and for each candidate that passed unverified.
func (t *tally) unjudged() (caveats []result.Reason) {
	passed := func(name string) bool {
		return slices.ContainsFunc(t.out.Candidates, func(v result.Verified) bool { return v.Name == name && v.Passed })
	}
	stands := func(d result.Reason) bool { return passed(d.Candidates[0]) && passed(d.Candidates[1]) }
	if i := slices.IndexFunc(t.out.Disputes, stands); i >= 0 {
		caveats = append(caveats, t.out.Disputes[i])
	}
	for _, gap := range t.out.Unverified {
		if passed(gap.Candidates[0]) {
			caveats = append(caveats, gap)
		}
	}
	return caveats
}
