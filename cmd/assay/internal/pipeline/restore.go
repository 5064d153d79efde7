package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// Restore gives a plan the results that a report records, as exec.Replay does. What
// another release decided stands as it was recorded, unless the author has since edited
// what it rests on. Then it is computed again, by today's rules.
func Restore(ctx context.Context, plan *exec.Plan, recorded *report.Report, withFiles bool) ([]*exec.Result, error) {
	records, err := recordsFor(ctx, plan, recorded)
	if err != nil {
		return nil, err
	}
	return exec.Replay(ctx, plan, records, withFiles)
}

func recordsFor(ctx context.Context, plan *exec.Plan, recorded *report.Report) ([]exec.Record, error) {
	records := recorded.Records()
	if !slices.ContainsFunc(records, func(r exec.Record) bool { return r.Release != "" }) {
		return records, nil
	}
	// A default may have changed since, so the recorded keys cannot tell what the author
	// has edited. The recorded study can, when it is read as today's is.
	old, err := recordedPlan(plan, recorded)
	if err != nil {
		return nil, err
	}
	was, now := settingsOf(ctx, old, records), settingsOf(ctx, plan, records)
	edited := editedStages(plan, was, now)
	for i := range records {
		r := &records[i]
		switch step := plan.Step(r.ID); {
		case r.Release == "" || step == nil:
		case step.Def.Mode != exec.Pure:
			r.Written = was[r.ID].written
		case edited[r.ID]:
			r.Release = ""
		}
	}
	return records, nil
}

// recordedPlan returns the study inside a report, among the files of today's.
func recordedPlan(plan *exec.Plan, recorded *report.Report) (*exec.Plan, error) {
	old, err := OpenText(plan.Study.Path, []byte(recorded.Study.Text), recorded.Study.Overrides)
	if err != nil {
		return nil, fmt.Errorf("the study inside the report: %w", err)
	}
	old.Study.Place(plan.Study.Folder)
	return old, nil
}

// settings is all that a study's text says of one stage.
type settings struct {
	written  []exec.Part
	declared cache.Key // of the candidates and metrics, with what is in no key
	inputs   []string  // the ids of the stages that it reads
}

func (s settings) equal(other settings) bool {
	return slices.Equal(s.written, other.written) && s.declared == other.declared && slices.Equal(s.inputs, other.inputs)
}

func settingsOf(ctx context.Context, plan *exec.Plan, records []exec.Record) map[string]settings {
	all := map[string]settings{}
	for _, r := range exec.Recall(ctx, plan, records) {
		parts, _ := r.PartsNow() // the replay that follows names a file that is missing
		all[r.Step.ID] = settings{written: exec.Within(parts, exec.Written), declared: declaration(r.Step), inputs: r.Step.Inputs()}
	}
	return all
}

// declaration identifies what a stage proposes, but for the descriptions, on which nothing is decided.
func declaration(step *exec.Step) cache.Key {
	declared := stages.Declared(step)
	if declared == nil {
		return ""
	}
	p := *declared
	p.Candidates = slices.Clone(p.Candidates)
	for i := range p.Candidates {
		p.Candidates[i].Description = ""
	}
	return cache.KeyOf(p)
}

// editedStages returns those whose settings differ, with all that read them. If a
// decision is among them it returns all, so that no decision mixes two releases' rules.
func editedStages(plan *exec.Plan, was, now map[string]settings) map[string]bool {
	edited, decidesAgain := map[string]bool{}, false
	for _, step := range plan.Steps {
		is := now[step.ID]
		edited[step.ID] = !is.equal(was[step.ID]) || slices.ContainsFunc(is.inputs, func(id string) bool { return edited[id] })
		decidesAgain = decidesAgain || edited[step.ID] && slices.Contains(step.Gives, result.Choice)
	}
	for id := range edited {
		edited[id] = edited[id] || decidesAgain
	}
	return edited
}
