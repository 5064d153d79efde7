package pipeline

import (
	"context"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/record"
)

// edits returns a fault for each way in which the study's own text asks for other costly
// work than the study inside a report did. Both are read among today's files, so what
// has happened to those plays no part.
func edits(ctx context.Context, plan *exec.Plan, recorded *report.Report, records []exec.Record) error {
	if isSameText(plan.Study, recorded) {
		return nil
	}
	old, err := recordedPlan(plan, recorded)
	if err != nil {
		return err
	}
	before := exec.Recall(ctx, old, records)
	var faults doc.Faults
	for _, now := range exec.Recall(ctx, plan, records) {
		step := now.Step
		i := slices.IndexFunc(before, func(r *exec.Result) bool { return r.Step.ID == step.ID && r.Step.Kind == step.Kind })
		if i < 0 || step.Def.Mode == exec.Pure { // a replay refuses a costly stage that is new
			continue
		}
		for _, edit := range stageEdits(before[i], now) {
			faults = append(faults, step.Fault("", "the recorded evidence no longer fits: %s; run without --frozen to measure again", edit))
		}
	}
	return faults.Err()
}

func isSameText(study *doc.Study, recorded *report.Report) bool {
	return study.Text == recorded.Study.Text && slices.Equal(study.Overrides, recorded.Study.Overrides)
}

func stageEdits(was, now *exec.Result) []string {
	before, errBefore := was.PartsNow()
	after, errAfter := now.PartsNow()
	switch {
	case errBefore == nil && errAfter == nil:
		return exec.Worded(exec.Changes(before, after, exec.Written, exec.OnDisk))
	case errBefore == nil:
		return []string{errAfter.Error()}
	}
	// Something that the code used is gone, so the code has no digest. Its text must do.
	isCode := func(p exec.Part) bool {
		return p.Name != exec.SettingsPart && !slices.Contains(now.Step.Def.Config, p.Name)
	}
	found := exec.Worded(exec.Changes(slices.DeleteFunc(before, isCode), slices.DeleteFunc(after, isCode)))
	if proposedWork(was.Step) != proposedWork(now.Step) {
		found = append(found, "a candidate, a case or a metric changed")
	}
	isSame := func(a, b *doc.Source) bool { return a.Lang == b.Lang && a.File == b.File && a.Code == b.Code }
	if !slices.EqualFunc(was.Job.Study.Sources, now.Job.Study.Sources, isSame) {
		found = append(found, "a code block changed")
	}
	return found
}

// proposedWork identifies what a stage proposes, without the labels, on which nothing measured depends.
func proposedWork(step *exec.Step) cache.Key {
	p := stages.Declared(step)
	if p == nil {
		return ""
	}
	all := []cache.Key{cache.KeyOf(record.CodeOf(p.Generator)), cache.KeyOf(record.CodeOf(p.Argument))}
	for _, c := range p.Candidates {
		all = append(all, cache.KeyOf(record.CandidateOf(c)))
	}
	for _, f := range p.Fixed {
		all = append(all, cache.KeyOf(record.FixedCaseOf(f)))
	}
	for _, m := range p.Metrics {
		m.Unit, m.Better = "", ""
		all = append(all, cache.KeyOf(record.MetricOf(m)))
	}
	return cache.KeyOf(all)
}
