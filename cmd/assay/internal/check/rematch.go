package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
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
		now, then := raced.seriesAt(c.chosen, timed.Case), raced.seriesAt(earlier, timed.Case)
		f := Finding{Name: say.ClaimFinishes(timed.Case)}
		switch {
		case now == nil || then == nil: // a Go benchmark that one side lacks
			why = say.NothingToRace(commit, timed.Case, nil)
			f.Skipped, f.Reason = true, why
		case now.Failure != nil:
			f.Broken, f.Reason, f.Detail = true, c.words().Fails(timed.Case, now.Failure), now.Failure.Stderr
			seen = true
		case then.Failure != nil:
			why = say.NothingToRace(commit, timed.Case, then.Failure)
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
