package adr

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// evidence returns the study's current results: from the cache if it has them
// all, else from a report that still fits, and only else by measuring.
func (o Options) evidence(ctx context.Context, plan *exec.Plan, filed bundle) (*pipeline.Record, error) {
	study := plan.Study
	beside := pipeline.ReportPath(study.Path, "", pipeline.JSON)
	if o.Frozen {
		dir := ""
		if isMissing(beside) {
			dir = filed.path("")
		}
		return pipeline.Frozen(ctx, study.Path, dir, o.Overrides)
	}
	dry := o.Exec
	dry.Dry, dry.Meter = true, nil
	if rec, err := pipeline.Run(ctx, plan, dry); err != nil || slices.ContainsFunc(rec.Results, isPending) {
		for _, path := range []string{beside, filed.path(filed.report(pipeline.JSON))} {
			if rec := o.recorded(ctx, study.Path, path); rec != nil {
				o.Exec.Meter.Print("using the evidence recorded in " + path)
				return rec, nil
			}
		}
	}
	return pipeline.Run(ctx, plan, o.Exec)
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

// figureFolder holds the pictures within a bundle.
const figureFolder = "figures"

// A bundle is the folder with a record's full report and charts.
type bundle struct {
	dir    string // the record's
	folder string // relative to dir, with slashes
	study  *doc.Study
}

func (b bundle) path(name string) string { return filepath.Join(b.dir, b.folder, name) }

func (b bundle) link(name string) string { return link(path.Join(b.folder, name)) }

// report names a report. The Markdown one never begins as a record's name does.
func (b bundle) report(f pipeline.Format) string {
	name := filepath.Base(pipeline.ReportPath(b.study.Path, "", f))
	if f == pipeline.Markdown && name[0] >= '0' && name[0] <= '9' {
		return "study-" + name
	}
	return name
}

// gather returns what a template is given, and the bundle's files.
func (b bundle) gather(rec *pipeline.Record, layouts map[pipeline.Format]string) (*Data, []whole.File, error) {
	page, err := rec.Report.Page(b.study, rec.Results)
	if err != nil {
		return nil, nil, err
	}
	drawn, err := render.Prepare(page)
	if err != nil {
		return nil, nil, err
	}
	drawn.Rebase(b.path(""))
	html, err := drawn.HTML(layouts[pipeline.HTML])
	if err != nil {
		return nil, nil, err
	}
	md, pictures, err := drawn.Markdown(render.MarkdownOptions{FigureDir: figureFolder, Layout: layouts[pipeline.Markdown]})
	if err != nil {
		return nil, nil, err
	}
	files := []whole.File{
		{Path: b.path(b.report(pipeline.HTML)), Data: html},
		{Path: b.path(b.report(pipeline.Markdown)), Data: md},
		{Path: b.path(b.report(pipeline.JSON)), Data: page.Evidence},
	}
	for _, p := range pictures {
		files = append(files, whole.File{Path: b.path(p.Path), Data: p.Data})
	}
	data, err := b.data(rec, page, drawn.Figures())
	return data, files, err
}
