// Package adr files a study's decision among a team's architecture decision
// records, or attaches its evidence to one. It never overwrites a person's text.
//
// It asks package folder where the record goes and how its neighbours look, fills a
// template with what package content says, and has package merge put the result
// into the record that is there.
package adr

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/folder"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/whole"
)

// Options say where and how to file a study.
type Options struct {
	Dir      string // of the records; "" finds it
	Attach   string // the record to attach the evidence to, in place of filing one
	Template string // MADR, Nygard or a file; "" follows the record or its folder
	Frozen   bool   // use recorded evidence, or fail
	Rewrite  bool   // update a record even if it is history

	Layouts   map[pipeline.Format]string // of the full report
	Overrides []string
	Exec      exec.Options
	Notify    func(message string) // is told of what was kept, and of a changed winner
}

// An Outcome is what filing did.
type Outcome struct {
	Decision   string // one sentence; "" if the study decides nothing
	Record     string
	Evidence   string // the folder of the report and the charts
	Created    bool
	Changed    bool
	Left       string   // the status for which the record was left as it is
	Later      string   // the folder of the evidence that was added to an accepted record
	Superseded []string // the records newly marked so
}

// A target is a record about to be written.
type target interface {
	// place returns the record's path, and its ledger as last written or, for a
	// new one, with only the evidence's folder.
	place() (path string, l marker.Ledger)
	// layout returns the built-in template for it.
	layout() string
	// history returns the status that makes the record history, or "".
	history() string
	// successor returns the record that revisits this one.
	successor(study *doc.Study, template string) (target, error)
	// fill returns the record, and after it the others that change with it.
	fill(layout *layout, data *content.Data, fresh marker.Ledger, notify func(doc.Fault)) ([]*page.Page, error)
}

// File files the study at path. On an error it has changed no record.
func File(ctx context.Context, path string, opts Options) (*Outcome, error) {
	plan, err := pipeline.Open(path, opts.Overrides)
	if err != nil {
		return nil, err
	}
	t, _, err := opts.open(plan.Study)
	if err != nil {
		return nil, err
	}
	record, l := t.place()
	filed := content.Bundle{Dir: filepath.Dir(record), Folder: l[marker.FilesKey], Study: plan.Study}
	rec, err := opts.evidence(ctx, plan, filed, t.history() == "" || opts.Rewrite) // the figures of history stay as they are
	if err != nil {
		return nil, err
	}
	return opts.file(ctx, rec, filepath.Dir(record))
}

// file writes in the folder dir, while no other filing does.
func (o Options) file(ctx context.Context, rec *pipeline.Record, dir string) (*Outcome, error) {
	if paths.IsMissing(dir) { // locking makes it, which a filing that fails should not
		if _, err := o.prepare(ctx, rec); err != nil {
			return nil, err
		}
	}
	unlock, err := lockFolder(ctx, dir, func() { o.Exec.Meter.Print("waiting for another assay adr in " + dir) })
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Measuring and waiting take long enough for someone to edit the record, or take its number.
	c, err := o.prepare(ctx, rec)
	if err != nil {
		return nil, err
	}
	if now := filepath.Dir(c.Record); paths.Resolved(now) != paths.Resolved(dir) {
		unlock()
		return o.file(ctx, rec, now)
	}
	if err := o.keepEarlier(c); err != nil {
		return nil, err
	}
	if err := whole.Write(c.files...); err != nil {
		return nil, err
	}
	if c.drawn != nil {
		pipeline.RemoveOthers(filepath.Join(c.Evidence, content.FigureFolder), c.files)
		pipeline.RemoveOthers(c.Evidence, c.files)
	}
	for _, note := range c.notes {
		o.Notify(note.Error())
	}
	return &c.Outcome, nil
}

// keepEarlier copies aside the filed evidence that a change replaces with other samples.
func (o Options) keepEarlier(c *change) error {
	if c.drawn == nil || !c.replaces {
		return nil
	}
	mention := o.Exec.Meter.Print // a changed winner has a notice of its own
	out := pipeline.Output{Formats: []pipeline.Format{pipeline.JSON, pipeline.HTML}, Notify: mention, Mention: mention}
	return c.drawn.KeepEarlier(c.bundle.Filed(), out)
}

// open reads and checks all that needs no evidence.
func (o Options) open(study *doc.Study) (t target, l *layout, err error) {
	if o.Attach != "" {
		t, err = openAttachment(o.Attach, study, o.Template)
	} else {
		t, err = openFiling(o.Dir, study, o.Template)
	}
	if err != nil {
		return nil, nil, err
	}
	l, err = o.layoutOf(t)
	return t, l, err
}

func (o Options) layoutOf(t target) (*layout, error) {
	file := o.Template
	if record, old := t.place(); file == "" && old[marker.TemplateKey] != "" {
		file = paths.Follow(filepath.Dir(record), old[marker.TemplateKey])
	} else if isForm(file) {
		file = ""
	}
	return newLayout(t.layout(), file)
}

func isForm(template string) bool { return template == folder.MADR || template == folder.Nygard }

// A change is a filing that is ready to be written.
type change struct {
	Outcome
	files []whole.File
	notes []doc.Fault

	// The rest is set if the record's own text and evidence are written.
	page     *page.Page
	drawn    *pipeline.Record
	bundle   content.Bundle
	replaces bool // some file of the bundle changes
}

// winnerOf returns what a report decides: its winner, the outcome that it states, or "".
func winnerOf(r *report.Report) string { return *cmp.Or(r.Winner, &r.Decision) }

// prepare chooses between updating the record, amending it, leaving it, and filing its successor.
func (o Options) prepare(ctx context.Context, rec *pipeline.Record) (*change, error) {
	t, layout, err := o.open(rec.Plan.Study)
	if err != nil {
		return nil, err
	}
	record, old := t.place()
	winner, status := winnerOf(rec.Report), t.history()
	overturned := old[marker.WinnerKey] != "" && old[marker.WinnerKey] != marker.Checksum(winner)
	advice := "review the record's status and your own text"
	switch {
	case o.Rewrite || status == "" || old[marker.WinnerKey] == "":
	case overturned:
		if t, err = t.successor(rec.Plan.Study, o.Template); err != nil {
			return nil, err
		}
		if layout, err = o.layoutOf(t); err != nil {
			return nil, err
		}
		next, _ := t.place()
		advice = "this record is " + status + ", so it stays as it is, and " + filepath.Base(next) + " is proposed in its place; --rewrite would have updated this one"
	case status != folder.Accepted:
		return &change{Outcome: Outcome{Decision: rec.Report.Recommendation, Record: record, Left: status}}, nil
	default:
		return o.amend(ctx, rec, t, layout)
	}
	c, err := o.compose(rec, t, layout)
	if err == nil && overturned {
		changed := "the winner has changed, to " + cmp.Or(winner, "none")
		if rec.Report.Decision != "" {
			changed = "the decision has changed, to " + strconv.Quote(winner)
		}
		c.notes = append(c.notes, doc.Fault{File: record, Message: changed + "; " + advice})
	}
	return c, err
}

func (o Options) compose(rec *pipeline.Record, t target, layout *layout) (*change, error) {
	record, old := t.place()
	study, dir := rec.Plan.Study, filepath.Dir(record)
	b := content.Bundle{Dir: dir, Folder: old[marker.FilesKey], Study: study}
	data, files, err := b.Gather(rec, o.Layouts)
	if err != nil {
		return nil, err
	}
	if err := pipeline.SpareFiles(files); err != nil {
		return nil, err
	}
	fresh := marker.Ledger{marker.StudyKey: paths.Relative(dir, study.Path), marker.FilesKey: b.Folder, marker.TitleKey: marker.Checksum(study.Title), marker.WinnerKey: marker.Checksum(winnerOf(rec.Report)), marker.TurnKey: old[marker.TurnKey]}
	o.holdBack(data, study, old, fresh, paths.IsMissing(record))
	if data.Date == "" {
		data.Date = cmp.Or(old[marker.DateKey], time.Now().Format(time.DateOnly))
		fresh[marker.DateKey] = data.Date
	}
	if layout.file != "" {
		fresh[marker.TemplateKey] = paths.Relative(dir, layout.file)
	}
	var notes []doc.Fault
	pages, err := t.fill(layout, data, fresh, func(f doc.Fault) { notes = append(notes, f) })
	if err != nil {
		return nil, err
	}
	out := Outcome{Decision: rec.Report.Recommendation, Record: record, Evidence: b.Path(""), Created: paths.IsMissing(record)}
	replaces := slices.ContainsFunc(files, func(f whole.File) bool { return !whole.Holds(f) })
	out.Changed = replaces
	for i, p := range pages {
		files = append(files, p.File())
		if whole.Holds(p.File()) {
			continue
		}
		out.Changed = true
		if i > 0 {
			out.Superseded = append(out.Superseded, p.Path)
		}
	}
	return &change{Outcome: out, files: files, notes: notes, page: pages[0], drawn: rec, bundle: b, replaces: replaces}, nil
}
