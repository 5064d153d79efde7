package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// statistics names, for each product that rules have a part in, the fields that follow
// from the samples alone. They must hold whichever release computed them.
var statistics = map[string][]string{
	result.Comparisons: {"u", "effect", "paired_effect", "ratio", "p_value"},
	result.Ranks:       {"seeds", "mean", "sd", "best", "worst"},
	result.Growth:      nil,
	result.Choice:      nil,
}

// byTodaysRules computes again what another release has. Today's rules may refuse a stage
// that its release accepted. That is no failure: it and the later ones stand as recorded.
func (a *auditor) byTodaysRules(ctx context.Context, plan *exec.Plan, records []exec.Record, recorded []*exec.Result) ([]*exec.Result, error) {
	today, err := exec.Replay(ctx, plan, toRecompute(plan, records), false)
	_, one := errors.AsType[doc.Fault](err)
	_, several := errors.AsType[doc.Faults](err)
	if !one && !several || recorded[len(today)].Release == "" {
		return today, err
	}
	refused := recorded[len(today):]
	a.Otherwise = append(a.Otherwise, err.Error())
	a.Limits = append(a.Limits, fmt.Sprintf("Today's rules refuse stage %q, so it and the later ones were not computed again.", refused[0].Step.ID))
	return append(today, refused...), nil
}

// otherRelease holds what another release recorded of a stage against what today's code gives.
// A statistic must agree. What a rule decided may not, and is listed apart.
func (a *auditor) otherRelease(r *exec.Result, recorded exec.Record, computed []byte) {
	step := r.Step
	c := comparer{source: "the samples give", growing: true, reworded: true}
	if step.Def.Mode == exec.Pure {
		c.ruled = a.ruledIn(r, recorded.Release)
	} else {
		c.ignored = []string{"metrics"} // that release's own figures, which the stage's seal covers
	}
	c.value("stages["+step.ID+"].output", "", recorded.Output, computed)
	a.Differences = append(a.Differences, c.differences...)
	a.Otherwise = append(a.Otherwise, c.otherwise...)
	if c.otherwise != nil {
		a.redecided = append(a.redecided, step)
	}
}

// ruledIn returns the test of whether a rule has a part in a field of a pure stage's output.
func (a *auditor) ruledIn(r *exec.Result, release string) func(field string) bool {
	step := r.Step
	for _, product := range step.Gives {
		if fields, ok := statistics[product]; ok {
			return func(field string) bool { return !slices.Contains(fields, field) }
		}
	}
	// A table, a chart or a query has no rules but those of the stages that it reads, and how it reads dates.
	ruled := slices.ContainsFunc(a.redecided, func(input *exec.Step) bool { return slices.Contains(step.Inputs(), input.ID) })
	if rows := step.Input(result.Table); rows != nil && record.TookDatesForText(release) {
		ruled = ruled || stages.HasDates(r.Job.Result(rows))
	}
	return func(string) bool { return ruled }
}

// decidesOtherwise says so if today's rules give another outcome than the report has.
func (a *auditor) decidesOtherwise(today *result.Decision) {
	outcome := func(winner *string, decisive bool) string {
		switch {
		case winner == nil:
			return "no winner"
		case decisive:
			return fmt.Sprintf("%q, decisively", *winner)
		}
		return fmt.Sprintf("%q, but not decisively", *winner)
	}
	was, is := outcome(a.Report.Winner, a.Report.Decisive), outcome(today.Winner, today.Decisive)
	if was != is && a.Otherwise != nil {
		a.Redecision = fmt.Sprintf("Today's rules would decide otherwise: the report has %s, and they give %s.", was, is)
	}
}

// keyedAsToday reports that the release which recorded a stage made its key as this one does.
func keyedAsToday(step *exec.Step, release string) bool {
	return release == "" || record.Version(step.Kind, release) == step.Def.Version
}

// withKeysAsToday returns the results whose recorded keys can be held against their study.
func (a *auditor) withKeysAsToday(results []*exec.Result) (kept []*exec.Result) {
	for _, r := range results {
		if keyedAsToday(r.Step, r.Release) {
			kept = append(kept, r)
		} else {
			a.Limits = append(a.Limits, fmt.Sprintf("The method of stage %q has changed since, so an edit of its settings would not show.", r.Step.ID))
		}
	}
	return kept
}
