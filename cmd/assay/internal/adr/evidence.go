package adr

import (
	"context"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/check"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
)

// evidence returns the study's current results: from the cache if it has them
// all, else from a report that still fits, and only else by measuring.
// With refine, what is measured or cached gets the rounds that a later check needs.
func (o Options) evidence(ctx context.Context, plan *exec.Plan, filed content.Bundle, refine bool) (*pipeline.Record, error) {
	study := plan.Study
	beside := pipeline.ReportPath(study.Path, "", pipeline.JSON)
	if o.Frozen {
		dir := ""
		if paths.IsMissing(beside) {
			dir = filed.Path("")
		}
		return pipeline.Frozen(ctx, study.Path, dir, o.Overrides)
	}
	dry := o.Exec
	dry.Dry, dry.Meter = true, nil
	if rec, err := pipeline.Run(ctx, plan, dry); err != nil || slices.ContainsFunc(rec.Results, isPending) {
		for _, path := range []string{beside, filed.Path(filed.Report(pipeline.JSON))} {
			if rec := o.recorded(ctx, study.Path, path); rec != nil {
				o.Exec.Meter.Print("using the evidence recorded in " + path)
				return rec, nil
			}
		}
	}
	rec, err := pipeline.Run(ctx, plan, o.Exec)
	if err != nil || !refine {
		return rec, err
	}
	if prepared, err := check.SampleForRecord(plan, rec.Results); err != nil || !prepared {
		return rec, err
	}
	more := o.Exec
	more.Force, more.Redo = false, nil // the rounds just taken are kept
	return pipeline.Run(ctx, plan, more)
}

func isPending(r *exec.Result) bool { return r.Output == nil }

// recorded returns nil unless there is a report at path that fits the study.
func (o Options) recorded(ctx context.Context, study, path string) *pipeline.Record {
	recorded, err := report.Load(path)
	if err != nil {
		return nil
	}
	plan, err := pipeline.Open(study, o.Overrides)
	if err != nil {
		return nil
	}
	rec, err := pipeline.Replay(ctx, plan, recorded, true)
	if err != nil || slices.ContainsFunc(rec.Results, func(r *exec.Result) bool { return len(r.Why) > 0 }) {
		return nil
	}
	return rec
}
