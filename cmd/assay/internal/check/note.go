package check

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// conclude says what has changed, and what the check could not hold.
func (c *checker) conclude() {
	c.noteFallen()
	c.noteChanges(c.now)
	switch {
	case c.now.ranking.Ranks != nil:
		c.out.note(say.RankedAgain)
	case !c.measures():
		c.out.note(say.ImportedAgain)
	}
}

// noteFallen names the rivals that were eligible, are still right, and have failed while they were
// measured. That the chosen candidate is not beaten by one of those says little.
func (c *checker) noteFallen() {
	for _, rival := range c.now.decision.Standings {
		checked := c.now.verified(rival.Name)
		if rival.Name == c.chosen || !c.record.eligible(rival.Name) || checked != nil && !checked.Passed {
			continue
		}
		if why := excluded(&rival); why != "" {
			c.out.note(say.RivalBroken(why))
		}
	}
}

// noteChanges says what differs from the record, which is where to look for a cause.
func (c *checker) noteChanges(e *evidence) {
	for _, rival := range c.newlyWrong(e) {
		reason, _ := say.NowWrong(rival.Name, rival.Wrong)
		c.out.note(say.RivalBroken(reason))
	}
	var changes []exec.Change
	for _, now := range e.results {
		was := first(c.record.results, func(r *exec.Result) bool { return r.Step.ID == now.Step.ID })
		if was != nil && now.Step.Def.Mode != exec.Pure {
			changes = append(changes, c.renames.omit(exec.Changes((*was).Parts, now.Parts, exec.Written, exec.OnDisk))...)
		}
	}
	// An edit of a file alters the digest of every candidate that is built from it, even one that runs none of the edit.
	if causes := slices.DeleteFunc(slices.Clone(changes), func(change exec.Change) bool { return c.onlyDigest(e, change) }); len(causes) > 0 {
		changes = causes
	}
	words := exec.Worded(changes)
	slices.Sort(words)
	if words = slices.Compact(words); len(words) > 0 {
		c.out.note(say.SinceRecord(words))
	}
}

// onlyDigest reports that a change is of a candidate that the study declares as it did in the record.
func (c *checker) onlyDigest(e *evidence, change exec.Change) bool {
	return slices.ContainsFunc(c.record.proposal.Candidates, func(was result.Candidate) bool {
		now := e.candidate(was.Name)
		if now == nil || change.Part != exec.CandidatePart(was.Name) {
			return false
		}
		was.Code.Digest = now.Code.Digest
		return workAlike(was, *now)
	})
}

// noteCoverage says where the record is no fair measure of this run.
func (c *checker) noteCoverage(gate *result.Gate) {
	ratios := slices.DeleteFunc(slices.Clone(gate.Held), func(h result.Held) bool { return h.Against == "" })
	if len(ratios) == 0 {
		return
	}
	fresh := slices.DeleteFunc(c.now.series(c.chosen), func(s *result.Series) bool { return c.record.seriesAt(c.chosen, s.Case) != nil })
	if len(fresh) > 0 {
		c.out.note(say.UnrecordedCases(len(fresh)))
	}
	if machines := c.recorded.Provenance.Machines; gate.Answer == result.LimitBroken && !slices.Contains(machines, exec.Machine()) {
		c.out.note(say.RecordedElsewhere(machines))
	}
}
