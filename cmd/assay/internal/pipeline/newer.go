package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
)

// Newest returns the record, unless one of the reports at some paths fits the study and has
// newer samples from elsewhere. Then it returns the study with that evidence, and the path.
func (rec *Record) Newest(ctx context.Context, paths ...string) (newest *Record, from string) {
	newest = rec
	for _, path := range paths {
		evidence := evidenceAt(path)
		if evidence == nil || newest.Report.HasSameWork(evidence) {
			continue
		}
		recorded, err := report.Parse(evidence)
		if err != nil || !newest.isOlderThan(recorded) {
			continue
		}
		fitting := Fitting(ctx, rec.Plan, recorded)
		if fitting != nil && slices.Equal(exec.Fingerprints(fitting.Results), exec.Fingerprints(rec.Results)) {
			newest, from = fitting, path
		}
	}
	return newest, from
}

// isOlderThan holds the stages in which the two differ against each other. What was just
// measured is never the older, whatever another machine's clock said. Nor is a result
// that this machine's cache chose over another of its own, since it has seen why.
func (rec *Record) isOlderThan(recorded *report.Report) bool {
	var ours, theirs time.Time
	for _, stored := range recorded.Stages {
		i := slices.IndexFunc(rec.Results, func(r *exec.Result) bool { return r.Step.ID == stored.ID })
		if i < 0 || !stored.HasSamples() || rec.Results[i].Stamp.Time.Equal(stored.Stamp.Time) {
			continue
		}
		own := rec.Results[i]
		if !own.Cached {
			return false
		}
		if own.Stamp.Time.After(ours) {
			ours = own.Stamp.Time
		}
		if !stored.Stamp.Time.After(theirs) || stored.Stamp.Time.Before(own.Stamp.Time) {
			continue
		}
		if rec.Cache == nil || stored.Stamp.Machine != own.Stamp.Machine || !rec.Cache.HasWorkOf(stored.Stamp.Time) {
			theirs = stored.Stamp.Time
		}
	}
	return theirs.After(ours)
}

// Disowns reports, after a dry run, that the report at a path holds this cache's own work for the first stage
// that would run. The cache has then seen a change that the report cannot show, such as that of a variable.
func (rec *Record) Disowns(path string) bool {
	i := slices.IndexFunc(rec.Results, func(r *exec.Result) bool { return r.Output == nil })
	if i < 0 || rec.Results[i].Step.Def.Mode == exec.Pure {
		return false
	}
	recorded, err := report.Load(path)
	if err != nil || recorded.Provenance.Assay != report.Version { // another release's keys differ in any case
		return false
	}
	return slices.ContainsFunc(recorded.Stages, func(stored report.Stage) bool {
		return stored.ID == rec.Results[i].Step.ID && stored.Assay == "" && rec.Cache.HasWorkOf(stored.Stamp.Time)
	})
}
