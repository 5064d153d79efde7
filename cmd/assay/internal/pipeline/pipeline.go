// Package pipeline takes one study from its file to its reports, which it
// replaces only once all are on the disk.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages"
)

// Open reads a study and checks all of it, running nothing.
func Open(path string, overrides []string) (*exec.Plan, error) {
	study, faults, err := doc.Load(path, overrides)
	if err != nil {
		return nil, err
	}
	if render.IsGenerated([]byte(study.Text)) {
		return nil, doc.Fault{File: path, Message: "this is a report; name the study that it was made from"}
	}
	return check(study, faults)
}

// OpenText is like Open for a study that is not read from its path.
func OpenText(path string, text []byte, overrides []string) (*exec.Plan, error) {
	return check(doc.Parse(path, text, overrides))
}

func check(study *doc.Study, faults doc.Faults) (*exec.Plan, error) {
	plan, more := exec.NewPlan(study, stages.Kinds())
	faults = append(faults, more...)
	if len(faults) == 0 && len(plan.Steps) == 0 {
		return nil, doc.Fault{File: study.Path, Line: 1, Message: "no stage; write a block that opens with ```toml stage=propose, or start from `assay new`"}
	}
	return plan, faults.Err()
}

// A Record is a study with the results of its stages.
type Record struct {
	Plan    *exec.Plan
	Results report.Results
	Report  *report.Report
	Cache   *cache.Cache // nil after a replay
}

// Run runs a plan. If opts has no cache, it uses the study's own.
func Run(ctx context.Context, plan *exec.Plan, opts exec.Options) (rec *Record, err error) {
	var ids []string
	for _, step := range plan.Steps {
		ids = append(ids, step.ID)
	}
	for _, id := range opts.Redo {
		if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("--redo: %s has no stage %q; %s", plan.Study.Path, id, doc.Suggest(id, ids))
		}
	}
	if opts.Cache == nil {
		if opts.Cache, err = cache.Open(plan.Study.Folder); err != nil {
			return nil, err
		}
	}
	rec = &Record{Plan: plan, Cache: opts.Cache}
	if rec.Results, err = exec.Run(ctx, plan, opts); err != nil {
		return nil, err
	}
	rec.Report, err = report.Assemble(plan.Study, rec.Results)
	return rec, err
}

// Replay gives a plan the results that a report records, if its seals hold; see Restore.
func Replay(ctx context.Context, plan *exec.Plan, recorded *report.Report, withFiles bool) (rec *Record, err error) {
	if broken := recorded.BrokenSeals(); broken != nil { // drawing it again would seal the edit
		return nil, fmt.Errorf("the report of %s cannot be drawn again: %s; restore it, or run without --frozen", plan.Study.Path, broken[0])
	}
	rec = &Record{Plan: plan}
	if rec.Results, err = Restore(ctx, plan, recorded, withFiles); err != nil {
		return nil, err
	}
	rec.Report, err = report.Assemble(plan.Study, rec.Results)
	return rec, err
}

// Recorded reads a study's JSON report from a folder, or else from beside the study.
func Recorded(study, dir string) (*report.Report, error) {
	path := ReportPath(study, dir, JSON)
	if _, err := os.Stat(path); err != nil {
		path = ReportPath(study, "", JSON)
	}
	recorded, err := report.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; make it with `assay run`", path)
	}
	return recorded, err
}

// Frozen gives a study the evidence of its JSON report, running nothing. It
// fails if anything that the evidence rests on has changed. Its overrides are
// laid over those of the recorded run.
func Frozen(ctx context.Context, path, dir string, overrides []string) (*Record, error) {
	recorded, err := Recorded(path, dir)
	if err != nil {
		return nil, err
	}
	plan, err := Open(path, recorded.Study.With(overrides))
	if err != nil {
		return nil, err
	}
	rec, err := Replay(ctx, plan, recorded, true)
	if err != nil {
		return nil, err
	}
	// A recorded traceback has the study's lines, which the keys of its readers
	// never saw, so an unchanged study keeps the recorded keys.
	if plan.Study.Text == recorded.Study.Text && slices.Equal(plan.Study.Overrides, recorded.Study.Overrides) {
		for i := range min(len(rec.Report.Stages), len(recorded.Stages)) {
			rec.Report.Stages[i].Key = recorded.Stages[i].Key
		}
	}
	var faults doc.Faults
	for _, r := range rec.Results {
		for _, why := range r.Why {
			faults = append(faults, r.Step.Fault("", "the recorded evidence no longer fits: %s; run without --frozen to measure again", why))
		}
	}
	return rec, faults.Err()
}

// Draw prepares the record's report for any format.
func (rec *Record) Draw() (*render.Report, []byte, error) {
	page, err := rec.Report.Page(rec.Plan.Study, rec.Results)
	if err != nil {
		return nil, nil, err
	}
	if rec.Cache != nil {
		page.Memo = rec.memo
	}
	drawn, err := render.Prepare(page)
	return drawn, page.Evidence, err
}

func (rec *Record) memo(key string, compute func() ([]byte, error)) ([]byte, error) {
	if e, ok := rec.Cache.Get(cache.Key(key)); ok {
		return e.Data, nil
	}
	data, err := compute()
	if err == nil {
		_ = rec.Cache.Put(cache.Key(key), cache.Entry{Data: data}) // it can be computed again
	}
	return data, err
}
