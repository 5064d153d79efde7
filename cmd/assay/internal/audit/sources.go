package audit

import (
	"context"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
)

// Sources says how a study and its files differ from those that a report was
// made from. It only reads them.
func Sources(ctx context.Context, study string, r *report.Report) (changes []string) {
	plan, err := pipeline.Open(study, r.Study.Overrides)
	if err == nil {
		plan, err = pipeline.AsQuoted(plan, r)
	}
	if err != nil {
		return []string{"the study can no longer be read: " + err.Error()}
	}
	results, err := pipeline.Restore(ctx, plan, r, true)
	for _, done := range results {
		for _, why := range done.Why {
			if !slices.Contains(changes, why) {
				changes = append(changes, why)
			}
		}
	}
	if err != nil {
		changes = append(changes, err.Error())
	}
	for _, s := range r.Stages {
		if plan.Step(s.ID) == nil {
			changes = append(changes, "the stage "+s.ID+" is gone")
		}
	}
	if changes == nil && plan.Study.Text != r.Study.Text {
		changes = []string{"the study's text changed, but nothing that the measurements rest on"}
	}
	return changes
}
