package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// rematch runs the study's stages, as far as its compare stage, on the chosen
// candidate and its earlier self, and holds what they find.
func (c *checker) rematch(ctx context.Context, commit string, was result.Candidate, proposed *exec.Result) error {
	was.Name, was.Variant.Study = c.chosen, commit
	for c.now.candidate(was.Name) != nil {
		was.Name += " at " + commit
	}
	gate := stages.Gate{Share: c.Tolerance, Subject: stages.Rematches{c.chosen: was.Name}}
	for _, name := range c.held() {
		once := func(d result.DeclaredMetric) bool { return d.Name == name && d.PerCandidate }
		if !slices.ContainsFunc(c.now.proposal.Metrics, once) {
			gate.Metrics = append(gate.Metrics, name)
		}
	}
	r := stages.Rematch{Name: c.chosen, Earlier: was, Proposed: proposed, Gate: gate}
	compare := c.comparing()
	plan, err := r.Plan(upTo(c.plan, compare))
	if err != nil {
		return err
	}
	compare = plan.Step(compare.ID)
	c.Exec.Meter.Print("racing against " + commit)
	results, err := exec.Run(ctx, upTo(plan, compare), c.Exec)
	if err != nil {
		return err
	}
	raced, err := evidenceOf(plan, results, compare)
	if err != nil {
		return err
	}
	if err := c.finished(raced, was.Name, commit); err != nil {
		return err
	}
	found := gate.Hold(compare.Config, raced.timings)
	c.addGate(found, commit)
	// What a race does not give, such as quality, is held against the record.
	c.holdRecord(slices.DeleteFunc(c.held(), func(name string) bool {
		return slices.ContainsFunc(found.Held, func(h result.Held) bool { return h.Metric == name })
	}))
	return nil
}

// finished goes through the cases in which the chosen candidate was timed. A failure in the race is a
// finding, and so is one of the earlier self, which leaves the case unseen. It is an error if no case is left.
func (c *checker) finished(raced *evidence, earlier, commit string) error {
	var findings []Finding
	var why string
	seen := false
	for _, timed := range c.now.series(c.chosen) {
		now, then, at := raced.seriesAt(c.chosen, timed.Case), raced.seriesAt(earlier, timed.Case), timed.Label()
		f := Finding{Name: "finishes the race at " + at}
		switch {
		case now == nil || then == nil: // a Go benchmark that one side lacks
			why = fmt.Sprintf("At %s it does not run %s, so there is nothing to race there.", commit, at)
			f.Skipped, f.Reason = true, why
		case now.Failure != nil:
			f.Broken, f.Reason, f.Detail = true, fmt.Sprintf("%s now fails at %s: %s", c.chosen, at, now.Failure.Message), now.Failure.Stderr
			seen = true
		case then.Failure != nil:
			why = fmt.Sprintf("At %s it failed at %s, so there is nothing to race there: %s", commit, at, then.Failure.Error())
			// A case that the record lacks is no part of the decision.
			recorded := c.record.seriesAt(c.chosen, timed.Case) != nil
			f.InDoubt, f.Skipped, f.Reason = recorded, !recorded, why
		default:
			seen = true
			continue
		}
		findings = append(findings, f)
	}
	if !seen {
		return fmt.Errorf("%s as it was at %s could be timed in no case. %s", c.chosen, commit, why)
	}
	c.out.add(findings...)
	return nil
}
