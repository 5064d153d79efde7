package adr

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
	"github.com/assay/assay/templates"
)

// An attachment is a study's evidence within a record that a person wrote.
type attachment struct {
	*page
	part   part
	ledger ledger
	// supersedes says that the study asks for what an attachment never does.
	supersedes bool
}

func openAttachment(path string, study *doc.Study, template string) (*attachment, error) {
	if ext := strings.ToLower(filepath.Ext(resolved(path))); !slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"}, ext) {
		return nil, fmt.Errorf("--attach: %s is no Markdown file, and the evidence is Markdown; name a record that ends in .md", path)
	}
	p, err := readPage(path)
	switch {
	case isForm(template):
		return nil, fmt.Errorf("--template: %s is the form of a whole record; with --attach, name a file or leave it out", template)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("--attach: there is no %s; name a record that exists, or leave the flag out to file a new one", path)
	case err != nil:
		return nil, err
	case resolved(path) == resolved(study.Path) || render.IsGenerated(p.file().Data):
		return nil, fmt.Errorf("--attach: %s is the study or a report; name a decision record", path)
	}
	m, err := p.markers()
	if err != nil {
		return nil, err
	}
	a := &attachment{page: p, supersedes: len(study.Config.ADR.Supersedes) > 0}
	if err := a.choosePart(m, study); err != nil {
		return nil, err
	}
	a.ledger = a.part.ledger
	if a.ledger == nil {
		a.ledger = unusedLedger(path, m, study)
	}
	return a, nil
}

// choosePart takes the study's own part, or else an empty one, which it adds if need be.
func (a *attachment) choosePart(m *markers, study *doc.Study) error {
	dir := filepath.Dir(a.path)
	unclaimed := func(p part) bool { return p.name == "" && p.ledger == nil }
	for _, fits := range []func(part) bool{
		func(p part) bool { return p.ledger.isFor(dir, study) },
		func(p part) bool { return p.ledger.wasFor(dir, study) },
		func(p part) bool { return unclaimed(p) && !a.edited(p, "", nil) },
	} {
		if i := slices.IndexFunc(m.parts, fits); i >= 0 {
			a.part = m.parts[i]
			return nil
		}
	}
	if i := slices.IndexFunc(m.parts, unclaimed); i >= 0 {
		return a.fault(m.parts[i].begin, "the text between these markers has no checksum, so it may be yours; move it outside them, or delete it")
	}
	a.insert(len(a.lines), marker(beginMarker), marker(endMarker))
	end := len(a.lines) - 1
	if a.lines[end].code {
		return a.fault(a.lastFence(), "this code block is never closed, so the evidence would lie inside it; close it")
	}
	a.part = part{span: span{end, end}, begin: end - 1}
	return nil
}

func (a *attachment) lastFence() int {
	i := len(a.lines) - 1
	for i > 0 && a.lines[i].code {
		i--
	}
	return i
}

// unusedLedger gives each study of a record a folder of its own.
func unusedLedger(path string, m *markers, study *doc.Study) ledger {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	l := newLedger(slug(stem), study)
	base := l[filesKey]
	for n := 2; slices.ContainsFunc(m.parts, func(p part) bool { return p.ledger[filesKey] == l[filesKey] }); n++ {
		l[filesKey] = fmt.Sprintf("%s-%d", base, n)
	}
	return l
}

func (a *attachment) place() (string, ledger) { return a.path, a.ledger }

func (a *attachment) layout() string { return templates.RecordEvidence }

func (a *attachment) fill(layout *layout, data *Data, fresh ledger, notify func(doc.Fault)) ([]*page, error) {
	e := newEntry(filepath.Base(a.path))
	data.Number, data.ID = e.number, e.id()
	text, err := layout.execute(a.path, data)
	if err != nil {
		return nil, err
	}
	texts := text.texts(text.trim(text.all()))
	if err := a.conflict(a.part, a.ledger[sumKey], texts).Err(); err != nil {
		return nil, err
	}
	a.refill(a.part, a.ledger[sumKey], texts, notify)
	fresh[sumKey] = checksum(texts...)
	head := span{a.part.from, a.part.from}
	if a.part.ledger != nil {
		head.from--
	}
	a.replace(head, fresh.marker(evidenceMarker))
	if _, err := a.markers(); err != nil {
		return nil, fmt.Errorf("the template leaves a code block open, or holds a marker: %w", err)
	}
	if a.supersedes {
		notify(doc.Fault{File: a.path, Message: "adr.supersedes is not applied, since --attach changes only the evidence"})
	}
	return []*page{a.page}, nil
}
