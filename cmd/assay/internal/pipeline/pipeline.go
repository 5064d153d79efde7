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
	"github.com/assay/assay/stages/result"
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
	decides := func(step *exec.Step) bool { return slices.Contains(step.Gives, result.Choice) }
	if study.Decision.Text != "" && slices.ContainsFunc(plan.Steps, decides) {
		faults = append(faults, study.Decision.Fault("adr.decision is for a study without select, which decides by itself; remove one of the two"))
	}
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
	// Alone says that no JSON report will lie beside the page, which then carries all rows.
	Alone bool
}

// Run runs a plan, and makes its report. If opts has no cache, it uses the study's own.
func Run(ctx context.Context, plan *exec.Plan, opts exec.Options) (*Record, error) {
	public, err := published(plan)
	if err != nil {
		return nil, err
	}
	if public != plan && opts.Meter != nil && !opts.Dry {
		for _, warning := range typedSecrets(plan.Study, public.Study) {
			opts.Meter.Print(warning)
		}
	}
	results, err := Results(ctx, plan, opts)
	if err != nil {
		return nil, err
	}
	rec, err := assemble(plan, results)
	if err != nil {
		return nil, err
	}
	pending := slices.ContainsFunc(results, func(r *exec.Result) bool { return r.Output == nil })
	if public != plan && !pending {
		if rec, err = rec.publishedAs(ctx, public); err != nil {
			return nil, err
		}
	}
	rec.Cache = results[0].Job.Cache
	return rec, nil
}

// Results is Run without a report, so the outputs keep what a report leaves out.
func Results(ctx context.Context, plan *exec.Plan, opts exec.Options) (results report.Results, err error) {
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
	return exec.Run(ctx, plan, opts)
}

// assemble makes the record of finished results.
func assemble(plan *exec.Plan, results report.Results) (*Record, error) {
	if err := results.Abridge(); err != nil {
		return nil, err
	}
	assembled, err := report.Assemble(plan.Study, results)
	return &Record{Plan: plan, Results: results, Report: assembled}, err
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

// Draw prepares the record's report for any format.
func (rec *Record) Draw() (*render.Report, []byte, error) {
	page, err := rec.Report.Page(rec.Plan.Study, rec.Results)
	if err != nil {
		return nil, nil, err
	}
	drawn, err := rec.Prepare(page)
	return drawn, page.Evidence, err
}

// Prepare is Draw for a page of the record's that is at hand.
func (rec *Record) Prepare(page render.Page) (*render.Report, error) {
	if rec.Cache != nil {
		page.Memo = rec.memo
	}
	if !rec.Alone && page.Evidence != nil {
		if err := rec.Report.Lighten(&page, rec.Results); err != nil {
			return nil, err
		}
	}
	return render.Prepare(page)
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
