package adr

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/check"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
)

// evidence returns the study's current results: the newest of those in the cache, if it has
// them all, and in the reports that still fit. Only without any does it measure.
// A study with a fingerprint is always run, since nothing else can check that.
// With refine, what is measured or cached gets the rounds that a later check needs.
func (o Options) evidence(ctx context.Context, plan *exec.Plan, filed content.Bundle, refine bool) (*pipeline.Record, error) {
	reports := reportsOf(filed)
	if o.Frozen {
		return o.frozen(ctx, plan.Study.Path, reports)
	}
	dry := o.Exec
	dry.Dry, dry.Meter = true, nil
	rec, err := pipeline.Run(ctx, plan, dry)
	var from string
	switch {
	case err != nil:
		rec, from = newestFitting(ctx, plan, reports)
	case slices.ContainsFunc(rec.Results, isPending):
		rec, from = newestFitting(ctx, plan, slices.DeleteFunc(slices.Clone(reports), rec.Disowns))
	default:
		rec, from = rec.Newest(ctx, reports...)
	}
	if rec != nil && exec.Fingerprints(rec.Results) != nil {
		if rec, err = pipeline.Run(ctx, plan, o.Exec); err != nil {
			return nil, err
		}
		if rec, from = rec.Newest(ctx, reports...); from == "" {
			return o.refined(ctx, rec, refine)
		}
	}
	if from != "" {
		o.Exec.Meter.Print("using the evidence recorded in " + from)
		return rec, nil
	}
	if rec == nil || slices.ContainsFunc(rec.Results, isUncached) {
		if rec, err = pipeline.Run(ctx, plan, o.Exec); err != nil {
			return nil, err
		}
	} else {
		for _, step := range plan.Steps {
			o.Exec.Meter.Print(step.ID + ": cached")
		}
	}
	return o.refined(ctx, rec, refine)
}

// refined returns a record with the rounds that a later check needs, if they are wanted.
func (o Options) refined(ctx context.Context, rec *pipeline.Record, wanted bool) (*pipeline.Record, error) {
	if !wanted {
		return rec, nil
	}
	if prepared, err := check.SampleForRecord(rec.Plan, rec.Results); err != nil || !prepared {
		return rec, err
	}
	more := o.Exec
	more.Force, more.Redo = false, nil // the rounds just taken are kept
	if _, err := pipeline.Run(ctx, rec.Plan, more); err != nil {
		return nil, err
	}
	// Results say which tests were left open. Those that are filed must be the study's own, as assay run gives them.
	asWritten, err := pipeline.Open(rec.Plan.Study.Path, o.Overrides)
	if err != nil {
		return nil, err
	}
	more.Meter = nil
	return pipeline.Run(ctx, asWritten, more)
}

// Filed returns the path of the report that is filed with a study's record, if the study has
// none beside it or an older one. Otherwise, or if the record cannot be found, it returns "".
func Filed(path string, overrides []string) string {
	plan, err := pipeline.Open(path, overrides)
	if err != nil {
		return ""
	}
	f, err := openFiling("", plan.Study, "")
	if err != nil || f.page == nil {
		return ""
	}
	filed := content.Bundle{Dir: filepath.Dir(f.path), Folder: f.ledger[marker.FilesKey], Study: plan.Study}.Evidence()
	beside := pipeline.ReportPath(path, "", pipeline.JSON)
	if filed == "" || paths.IsMissing(beside) {
		return filed
	}
	own, ownErr := report.Load(beside)
	recorded, err := report.Load(filed)
	if ownErr != nil || err != nil || !recorded.Measured().After(own.Measured()) {
		return ""
	}
	return filed
}

func isPending(r *exec.Result) bool { return r.Output == nil }

func isUncached(r *exec.Result) bool { return !r.Cached }

// reportsOf lists the study's reports that exist: that beside it, and those filed with its record.
func reportsOf(filed content.Bundle) []string {
	all := []string{pipeline.ReportPath(filed.Study.Path, "", pipeline.JSON), filed.Evidence()}
	for _, later := range filed.Later() {
		all = append(all, later.Evidence())
	}
	return slices.DeleteFunc(all, func(path string) bool { return path == "" || paths.IsMissing(path) })
}

// newestFitting returns the study with the newest report that fits it, and that report's path, or nil.
func newestFitting(ctx context.Context, plan *exec.Plan, reports []string) (*pipeline.Record, string) {
	for i, path := range reports {
		recorded, err := report.Load(path)
		if err != nil {
			continue
		}
		if rec := pipeline.Fitting(ctx, plan, recorded); rec != nil {
			rec, newer := rec.Newest(ctx, reports[i+1:]...)
			return rec, cmp.Or(newer, path)
		}
	}
	return nil, ""
}

// frozen returns the study with the first report, or with a newer one, unless only the
// first is of today's code. It fails if the study's text allows none.
func (o Options) frozen(ctx context.Context, study string, reports []string) (*pipeline.Record, error) {
	if len(reports) == 0 {
		return nil, fmt.Errorf("there is no %s; make it with `assay run`", pipeline.ReportPath(study, "", pipeline.JSON))
	}
	var best *pipeline.Record
	var refusal error
	for _, path := range reports {
		recorded, err := report.Load(path)
		if err != nil && best == nil {
			return nil, err
		}
		if err != nil || best != nil && !recorded.Measured().After(best.Report.Measured()) {
			continue
		}
		rec, err := pipeline.Frozen(ctx, study, recorded, o.Overrides)
		switch {
		case err != nil && recorded.BrokenSeals() != nil:
			return nil, err
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case best == nil || best.Changes() != nil || rec.Changes() == nil:
			best = rec
		}
	}
	if best == nil {
		return nil, refusal
	}
	best.TellChanges(o.Notify)
	return best, nil
}
