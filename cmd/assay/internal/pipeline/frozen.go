package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
)

// Frozen gives a study the evidence of a report, running nothing, whatever has happened to
// the study's files since; see Record.Changes. It fails if the study's own text asks for
// other work. Its overrides are laid over those of the recorded run.
func Frozen(ctx context.Context, path string, recorded *report.Report, overrides []string) (*Record, error) {
	plan, err := Open(path, recorded.Study.With(overrides))
	if err != nil {
		return nil, err
	}
	if plan, err = AsQuoted(plan, recorded); err != nil {
		return nil, err
	}
	records, err := sealedRecords(ctx, plan, recorded)
	if err != nil {
		return nil, err
	}
	if err := edits(ctx, plan, recorded, records); err != nil {
		return nil, err
	}
	for i := range records {
		records[i].Unedited = true
	}
	return replay(ctx, plan, recorded, records)
}

// Fitting gives a study the evidence of a report, if nothing that it rests on has changed. Else it returns nil,
// as it does for a study with a typed secret, of which a report cannot tell.
func Fitting(ctx context.Context, plan *exec.Plan, recorded *report.Report) *Record {
	records, err := sealedRecords(ctx, plan, recorded)
	if err != nil {
		return nil
	}
	rec, err := replay(ctx, plan, recorded, records)
	if err != nil || rec.Changes() != nil {
		return nil
	}
	return rec
}

func sealedRecords(ctx context.Context, plan *exec.Plan, recorded *report.Report) ([]exec.Record, error) {
	if broken := recorded.BrokenSeals(); broken != nil { // drawing it again would seal the edit
		return nil, fmt.Errorf("the report of %s cannot be drawn again: %s; restore it, or run without --frozen", plan.Study.Path, broken[0])
	}
	return recordsFor(ctx, plan, recorded)
}

func replay(ctx context.Context, plan *exec.Plan, recorded *report.Report, records []exec.Record) (*Record, error) {
	results, err := exec.Replay(ctx, plan, records, true)
	if err != nil {
		return nil, err
	}
	rec, err := assemble(plan, results)
	if err != nil {
		return nil, err
	}
	// A recorded traceback has the study's lines, which the keys of its readers
	// never saw, so an unchanged study keeps the recorded keys.
	if isSameText(plan.Study, recorded) {
		for i := range min(len(rec.Report.Stages), len(recorded.Stages)) {
			rec.Report.Stages[i].Key = recorded.Stages[i].Key
		}
	}
	return rec, nil
}

// Changes lists, after a replay, what has changed since the evidence was recorded.
func (rec *Record) Changes() (changes []string) {
	for _, r := range rec.Results {
		for _, why := range r.Why {
			if !slices.Contains(changes, why) {
				changes = append(changes, why)
			}
		}
	}
	return changes
}

// TellChanges says, after a replay, which code was measured and what has changed since, if anything has.
func (rec *Record) TellChanges(notify func(message string)) {
	changes := rec.Changes()
	if changes == nil {
		return
	}
	measured := []string{"on " + rec.Report.Measured().Format(time.DateOnly)}
	if commit := rec.Report.Provenance.Commit; commit != "" {
		measured = append(measured, "at commit "+commit[:min(len(commit), 12)])
	}
	notify(rec.Plan.Study.Path + ": the figures are those measured " + strings.Join(measured, ", ") + ". Since then:")
	for _, change := range changes {
		notify("- " + change)
	}
}
