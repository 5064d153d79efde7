package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/metric"
)

// conclude adds the ratios, and says what the check could not hold.
func (c *checker) conclude(all shifts, timed bool) {
	e := c.sittings[0]
	c.noteChanges(e)
	switch {
	case e.ranking.Ranks != nil:
		c.out.note("The optimizers were ranked again. Only the ranking is held, not their scores or times.")
	case !timed:
		c.out.note("The results were imported again, not measured, so they are only as fresh as their files. Ratios are not held, since the samples were not interleaved.")
	case c.Against != "" || !e.timed(c.chosen):
	case c.record.outdated != "":
		c.out.note("The record's ratios are not held, so a slowdown would not show: " + c.record.outdated + ". Measure again with assay run, or use --against.")
	case len(all) == 0 && !slices.ContainsFunc(c.held(), metric.Metric.OfSamples):
	case len(all) == 0:
		c.out.note("No rival was timed beside the chosen candidate both in the record and now, so a slowdown would not show. Use --against to race it against its earlier self.")
	default:
		c.addShifts(all)
		c.noteCoverage(all)
		c.noteNoise(all, "Record it more finely, with repetitions = 400 and rounds = 40 in the config, or use --against.")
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

func (c *checker) noteCoverage(all shifts) {
	recorded, _ := c.matchups(c.record)
	fresh, _ := c.matchups(c.sittings[0])
	if left := len(recorded) + len(fresh) - 2*len(all); left > 0 {
		c.out.note(fmt.Sprintf("Ratios that only the record or only this run has are not held: there are %d. A new run records the study as it is now.", left))
	}
	if machines := c.recorded.Provenance.Machines; all.worse() && !slices.Contains(machines, exec.Machine()) {
		c.out.note(fmt.Sprintf("The record comes from another kind of machine (%s), and another processor can favour another candidate. --against needs no recorded ratio.",
			strings.Join(machines, "; ")))
	}
}

// noteNoise warns if a check that holds could have missed a slowdown of 10%, or
// of twice the tolerance if that is more.
func (c *checker) noteNoise(all shifts, advice string) {
	aim := max(0.1, 2*c.Tolerance)
	at, visible := all.blindest()
	if all.worse() || visible <= math.Log1p(aim) {
		return
	}
	sure := "there are too few rounds to show any"
	if !math.IsInf(visible, 1) {
		sure = "only one of " + percent(visible) + " is sure to show"
	}
	loss := "slowdown"
	if all[0].metric != metric.Time.Name {
		loss = "loss in " + all[0].metric
	}
	c.out.note(fmt.Sprintf("The evidence is too coarse to rule out a %s of %s at %s: %s. %s", loss, unit.Percent(aim), at.Label(), sure, advice))
}
