package adr

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/folder"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/merge"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
	"github.com/assay/assay/templates"
)

// An attachment is a study's evidence within a record that a person wrote.
type attachment struct {
	*page.Page
	part   marker.Part
	ledger marker.Ledger
	// supersedes says that the study asks for what an attachment never does.
	supersedes bool
}

func openAttachment(path string, study *doc.Study, template string) (*attachment, error) {
	if ext := strings.ToLower(filepath.Ext(paths.Resolved(path))); !slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"}, ext) {
		return nil, fmt.Errorf("--attach: %s is no Markdown file, and the evidence is Markdown; name a record that ends in .md", path)
	}
	p, err := page.Read(path)
	switch {
	case isForm(template):
		return nil, fmt.Errorf("--template: %s is the form of a whole record; with --attach, name a file or leave it out", template)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("--attach: there is no %s; name a record that exists, or leave the flag out to file a new one", path)
	case err != nil:
		return nil, err
	case paths.Resolved(path) == paths.Resolved(study.Path) || render.IsGenerated(p.File().Data):
		return nil, fmt.Errorf("--attach: %s is the study or a report; name a decision record", path)
	}
	m, err := marker.Read(p)
	if err != nil {
		return nil, err
	}
	a := &attachment{Page: p, supersedes: len(study.Config.ADR.Supersedes) > 0}
	if err := a.choosePart(m, study); err != nil {
		return nil, err
	}
	a.ledger = a.part.Ledger
	if a.ledger == nil {
		a.ledger = unusedLedger(path, m, study)
	}
	return a, nil
}

// choosePart takes the study's own part, or else an empty one, which it adds if need be.
func (a *attachment) choosePart(m *marker.Set, study *doc.Study) error {
	dir := filepath.Dir(a.Path)
	unclaimed := func(p marker.Part) bool { return p.Name == "" && p.Ledger == nil }
	for _, fits := range []func(marker.Part) bool{
		func(p marker.Part) bool { return p.Ledger.IsFor(dir, study) },
		func(p marker.Part) bool { return p.Ledger.WasFor(dir, study) },
		func(p marker.Part) bool { return unclaimed(p) && !merge.Edited(a.Page, p, "", nil) },
	} {
		if i := slices.IndexFunc(m.Parts, fits); i >= 0 {
			a.part = m.Parts[i]
			return nil
		}
	}
	if i := slices.IndexFunc(m.Parts, unclaimed); i >= 0 {
		return a.Fault(m.Parts[i].Begin, "the text between these markers has no checksum, so it may be yours; move it outside them, or delete it")
	}
	a.Insert(len(a.Lines), marker.Line(marker.Begin), marker.Line(marker.End))
	end := len(a.Lines) - 1
	if a.Lines[end].Code {
		return a.Fault(a.lastFence(), "this code block is never closed, so the evidence would lie inside it; close it")
	}
	a.part = marker.Part{Span: page.Span{From: end, To: end}, Begin: end - 1}
	return nil
}

func (a *attachment) lastFence() int {
	i := len(a.Lines) - 1
	for i > 0 && a.Lines[i].Code {
		i--
	}
	return i
}

// unusedLedger gives each study of a record a folder of its own.
func unusedLedger(path string, m *marker.Set, study *doc.Study) marker.Ledger {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	l := marker.NewLedger(page.Slug(stem), study)
	base := l[marker.FilesKey]
	for n := 2; slices.ContainsFunc(m.Parts, func(p marker.Part) bool { return p.Ledger[marker.FilesKey] == l[marker.FilesKey] }); n++ {
		l[marker.FilesKey] = fmt.Sprintf("%s-%d", base, n)
	}
	return l
}

func (a *attachment) place() (string, marker.Ledger) { return a.Path, a.ledger }

func (a *attachment) layout() string { return templates.RecordEvidence }

func (a *attachment) history() string { return folder.History(a.Page) }

func (a *attachment) fill(layout *layout, data *content.Data, fresh marker.Ledger, notify func(doc.Fault)) ([]*page.Page, error) {
	e := folder.NewEntry(filepath.Base(a.Path))
	data.Number, data.ID = e.Number, e.ID()
	text, err := layout.execute(a.Path, data)
	if err != nil {
		return nil, err
	}
	texts := text.Texts(text.Trim(text.All()))
	if err := merge.Conflict(a.Page, a.part, a.ledger[marker.SumKey], texts).Err(); err != nil {
		return nil, err
	}
	merge.Refill(a.Page, a.part, a.ledger[marker.SumKey], texts, notify)
	fresh[marker.SumKey] = marker.Checksum(texts...)
	head := page.Span{From: a.part.From, To: a.part.From}
	if a.part.Ledger != nil {
		head.From--
	}
	a.Replace(head, fresh.Line(marker.Evidence))
	if _, err := marker.Read(a.Page); err != nil {
		return nil, fmt.Errorf("the template leaves a code block open, or holds a marker: %w", err)
	}
	if a.supersedes {
		notify(doc.Fault{File: a.Path, Message: "adr.supersedes is not applied, since --attach changes only the evidence"})
	}
	return []*page.Page{a.Page}, nil
}
