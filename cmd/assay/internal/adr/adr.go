// Package adr files a study's decision among a team's architecture decision
// records, or attaches its evidence to one. It never overwrites a person's text.
package adr

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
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
	Superseded []string // the records newly marked so
}

// A target is a record about to be written.
type target interface {
	// place returns the record's path, and its ledger as last written or, for a
	// new one, with only the evidence's folder.
	place() (path string, l ledger)
	// layout returns the built-in template for it.
	layout() string
	// fill returns the record, and after it the others that change with it.
	fill(layout *layout, data *Data, fresh ledger, notify func(doc.Fault)) ([]*page, error)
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
	rec, err := opts.evidence(ctx, plan, bundle{filepath.Dir(record), l[filesKey], plan.Study})
	if err != nil {
		return nil, err
	}
	// Measuring takes long enough for someone to edit the record, or take its number.
	t, layout, err := opts.open(rec.Plan.Study)
	if err != nil {
		return nil, err
	}
	return opts.write(rec, t, layout)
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
	file := o.Template
	if record, old := t.place(); file == "" && old[templateKey] != "" {
		file = follow(filepath.Dir(record), old[templateKey])
	} else if isForm(file) {
		file = ""
	}
	l, err = newLayout(t.layout(), file)
	return t, l, err
}

func isForm(template string) bool { return template == MADR || template == Nygard }

func (o Options) write(rec *pipeline.Record, t target, layout *layout) (*Outcome, error) {
	record, old := t.place()
	study, dir := rec.Plan.Study, filepath.Dir(record)
	b := bundle{dir, old[filesKey], study}
	data, files, err := b.gather(rec, o.Layouts)
	if err != nil {
		return nil, err
	}
	fresh := ledger{studyKey: relative(dir, study.Path), filesKey: b.folder, titleKey: checksum(study.Title), winnerKey: checksum(data.Winner)}
	if data.Date == "" {
		data.Date = cmp.Or(old[dateKey], time.Now().Format(time.DateOnly))
		fresh[dateKey] = data.Date
	}
	if layout.file != "" {
		fresh[templateKey] = relative(dir, layout.file)
	}
	var notes []doc.Fault
	pages, err := t.fill(layout, data, fresh, func(f doc.Fault) { notes = append(notes, f) })
	if err != nil {
		return nil, err
	}
	if was := old[winnerKey]; was != "" && was != fresh[winnerKey] {
		notes = append(notes, doc.Fault{File: record, Message: "the winner has changed, to " + cmp.Or(data.Winner, "none") + "; review the record's status and your own text"})
	}
	out := &Outcome{Decision: rec.Report.Recommendation, Record: record, Evidence: b.path(""), Created: isMissing(record)}
	for i, p := range pages {
		if files = append(files, p.file()); i > 0 && !whole.Holds(p.file()) {
			out.Superseded = append(out.Superseded, p.path)
		}
	}
	for _, f := range files {
		out.Changed = out.Changed || !whole.Holds(f)
	}
	if err := whole.Write(files...); err != nil {
		return nil, err
	}
	b.sweep(files)
	for _, note := range notes {
		o.Notify(note.Error())
	}
	return out, nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// isFor reports whether a ledger in dir names the study.
func (l ledger) isFor(dir string, study *doc.Study) bool {
	return l != nil && resolved(follow(dir, l[studyKey])) == resolved(study.Path)
}

// wasFor reports whether it names a study that is gone and had this one's title.
func (l ledger) wasFor(dir string, study *doc.Study) bool {
	return l[titleKey] == checksum(study.Title) && isMissing(follow(dir, l[studyKey]))
}

// newLedger names the evidence's folder, so that no tool takes it for a record.
func newLedger(record string, study *doc.Study) ledger {
	name := study.Name
	if name == "study" || name == "README" || name == "index" {
		name = filepath.Base(study.Dir)
	}
	return ledger{filesKey: path.Join(evidenceFolder, "adr-"+record+"-"+slug(name))}
}
