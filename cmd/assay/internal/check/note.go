package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// conclude says what has changed, and what the check could not hold.
func (c *checker) conclude() {
	c.noteChanges(c.now)
	switch {
	case c.now.ranking.Ranks != nil:
		c.out.note("The optimizers were ranked again. Only the ranking is held, not their scores or times.")
	case !c.measures():
		c.out.note("The results were imported again, not measured, so they are only as fresh as their files. Ratios are not held, since the samples were not interleaved.")
	}
}

// noteChanges says what differs from the record, which is where to look for a cause.
func (c *checker) noteChanges(e *evidence) {
	for _, rival := range c.newlyWrong(e) {
		reason, _ := counterexample(rival.Name, rival.Wrong)
		c.out.note("A rival has broken: " + reason)
	}
	var changes []string
	for _, now := range e.results {
		was := first(c.record.results, func(r *exec.Result) bool { return r.Step.ID == now.Step.ID })
		if was != nil && now.Step.Def.Mode != exec.Pure {
			changes = append(changes, exec.Worded(c.renames.omit(exec.Changes((*was).Parts, now.Parts, exec.Written, exec.OnDisk)))...)
		}
	}
	slices.Sort(changes)
	changes = slices.Compact(changes)
	if len(changes) > 0 {
		const most = 10
		if more := len(changes) - most; more > 0 {
			changes = append(changes[:most], fmt.Sprintf("and %d more", more))
		}
		c.out.note("Since the record: " + strings.Join(changes, "; ") + ".")
	}
}

// noteCoverage says where the record is no fair measure of this run.
func (c *checker) noteCoverage(gate *result.Gate) {
	ratios := slices.DeleteFunc(slices.Clone(gate.Held), func(h result.Held) bool { return h.Against == "" })
	if len(ratios) == 0 {
		return
	}
	fresh := slices.DeleteFunc(c.now.series(c.chosen), func(s *result.Series) bool { return c.record.seriesAt(c.chosen, s.Case) != nil })
	if len(fresh) > 0 {
		c.out.note(fmt.Sprintf("Cases that the record lacks are not held: there are %d. A new run records the study as it is now.", len(fresh)))
	}
	if machines := c.recorded.Provenance.Machines; gate.Answer == result.LimitBroken && !slices.Contains(machines, exec.Machine()) {
		c.out.note(fmt.Sprintf("The record comes from another kind of machine (%s), and another processor can favour another candidate. --against needs no recorded ratio.",
			strings.Join(machines, "; ")))
	}
}
