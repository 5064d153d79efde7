package adr

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/whole"
)

// amend updates an accepted record whose winner still wins. Its figures never change: its words
// are drawn again around the filed evidence, and other evidence is added below, with its date.
func (o Options) amend(ctx context.Context, rec *pipeline.Record, t target, layout *layout) (*change, error) {
	record, ledger := t.place()
	filed := content.Bundle{Dir: filepath.Dir(record), Folder: ledger[marker.FilesKey], Study: rec.Plan.Study}
	if isFiledIn(rec, filed) {
		return o.compose(rec, t, layout)
	}
	var c *change
	accepted, err := report.Load(filed.Evidence())
	if err == nil {
		if c, err = o.reword(ctx, rec, accepted, t, layout); err != nil {
			return nil, err
		}
	} else {
		if c, err = o.compose(rec, t, layout); err == nil && whole.Holds(c.page.File()) {
			return c, nil // the record has these figures, and gets its evidence back
		}
		c = untouched(t, "its evidence cannot be read")
	}
	c.Decision = rec.Report.Recommendation
	hasThem := func(b content.Bundle) bool { return hasFigures(b, rec) }
	if accepted != nil && rec.Report.HasSameFigures(accepted) || slices.ContainsFunc(filed.Later(), hasThem) {
		return c, nil
	}
	return c, o.addLater(c, rec, filed, layout)
}

// isFiledIn reports that a bundle has the record's figures, from the very same work.
func isFiledIn(rec *pipeline.Record, b content.Bundle) bool {
	file, err := os.ReadFile(b.Evidence())
	if err != nil {
		return false
	}
	if rec.Report.HasSameStages(file) {
		return true
	}
	filed, err := report.Parse(file)
	return err == nil && rec.Report.HasSameFigures(filed) && rec.Report.Measured().Equal(filed.Measured())
}

func hasFigures(b content.Bundle, rec *pipeline.Record) bool {
	filed, err := report.Load(b.Evidence())
	return err == nil && rec.Report.HasSameFigures(filed)
}

// reword gives the record the study's present words around the accepted evidence. If
// the study no longer gives those figures from it, the record's text stays as it is.
func (o Options) reword(ctx context.Context, rec *pipeline.Record, accepted *report.Report, t target, layout *layout) (*change, error) {
	was, err := pipeline.Frozen(ctx, rec.Plan.Study.Path, accepted, o.Overrides)
	if err != nil || !was.Report.HasSameFigures(accepted) || winnerOf(was.Report) != winnerOf(accepted) {
		return untouched(t, "the study's code or settings are no longer those of its figures"), ctx.Err()
	}
	was.Cache = rec.Cache // which knows whether it has been drawn
	return o.compose(was, t, layout)
}

// untouched returns the change that leaves a record as it is.
func untouched(t target, why string) *change {
	record, ledger := t.place()
	note := doc.Fault{File: record, Message: "the accepted text stays as it is, since " + why + "; edit it by hand, or give --rewrite"}
	evidence := filepath.Join(filepath.Dir(record), ledger[marker.FilesKey])
	return &change{Outcome: Outcome{Record: record, Evidence: evidence}, notes: []doc.Fault{note}}
}

// addLater adds evidence at the end of the record. It has no markers, and a folder of its own,
// since it is history from the start.
func (o Options) addLater(c *change, rec *pipeline.Record, filed content.Bundle, layout *layout) error {
	date := rec.Report.Measured().Format(time.DateOnly)
	later := filed.NextLater(date)
	data, files, err := later.Gather(rec, o.Layouts)
	if err != nil {
		return err
	}
	data.Date = date
	var out strings.Builder
	if err := layout.template.ExecuteTemplate(&out, "later", data); err != nil {
		return err
	}
	if c.page == nil {
		if c.page, err = page.Read(c.Record); err != nil {
			return err
		}
	}
	marks, err := marker.Read(c.page)
	if err != nil {
		return err
	}
	end := len(c.page.Lines)
	if marks.Ledger != nil && c.page.Trim(c.page.All()).To == marks.LedgerAt+1 { // it stays the last line
		end = marks.LedgerAt
	}
	text := tidy(c.Record, out.String())
	c.page.Insert(end, text.Texts(text.Trim(text.All()))...)
	c.files = slices.DeleteFunc(c.files, func(f whole.File) bool { return f.Path == c.page.File().Path })
	c.files = slices.Concat(c.files, files, []whole.File{c.page.File()})
	c.Changed, c.Later = true, later.Path("")
	return nil
}
