package adr

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/templates"
)

// A filing is a study's own record in an ADR folder.
type filing struct {
	path       string
	page       *page // nil until it has been filed
	ledger     ledger
	form       string
	superseded []*page
}

func openFiling(dir string, study *doc.Study, template string) (*filing, error) {
	folder, err := findFolder(dir, study.Dir)
	if err != nil {
		return nil, err
	}
	f, err := folder.recordOf(study)
	if err != nil {
		return nil, err
	}
	own := ""
	if f == nil {
		next := folder.next()
		f = &filing{path: filepath.Join(folder.path, next.prefix+next.digits+"-"+slug(study.Title)+".md"), ledger: newLedger(next.digits, study)}
	} else {
		own = filepath.Base(f.path)
	}
	switch f.form = f.ledger[formKey]; {
	case isForm(template) && isForm(f.form) && f.form != template:
		return nil, fmt.Errorf("--template: %s was filed as %s, and keeps its form", f.path, f.form)
	case isForm(template):
		f.form = template
	case !isForm(f.form):
		f.form = folder.usedForm()
	}
	f.superseded, err = folder.superseded(study, own)
	return f, err
}

// recordOf finds a study's record by its marker, or returns nil.
func (f *folder) recordOf(study *doc.Study) (*filing, error) {
	var own, orphans []*filing
	named := studyKey + "=" + link(relative(f.path, study.Path))
	for _, e := range f.entries {
		if !e.isMarkdown() {
			continue
		}
		p, err := readPage(filepath.Join(f.path, e.name))
		if err != nil {
			continue // Assay did not write it
		}
		m, err := p.markers()
		at := p.next(0, func(l line) bool {
			return strings.Contains(l.text, "assay:"+recordMarker) && slices.Contains(strings.Fields(l.text), named) && (!l.code || len(m.parts) > 0)
		})
		replaces := func(ref string) bool { return slices.Contains(f.named(ref), e.name) }
		switch found := (&filing{path: p.path, page: p, ledger: m.ledger}); {
		case err != nil && at < len(p.lines):
			return nil, err
		case err != nil:
		case m.ledger.isFor(f.path, study):
			own = append(own, found)
		case m.ledger.wasFor(f.path, study) && !slices.ContainsFunc(study.Config.ADR.Supersedes, replaces):
			orphans = append(orphans, found)
		case m.ledger == nil && at < len(p.lines):
			return nil, p.fault(at, "this marker is damaged or lies in a code block; give it a line of its own, and close any block above it")
		}
	}
	if len(own) == 0 {
		own = orphans
	}
	switch len(own) {
	case 0:
		return nil, nil
	case 1:
		return own[0], nil
	}
	m, _ := own[0].page.markers() // they were sound above
	return nil, own[0].page.fault(m.ledgerAt, "%s has this study's marker too; remove the line from the one that is a copy", own[1].path)
}

func (f *filing) place() (string, ledger) { return f.path, f.ledger }

func (f *filing) layout() string {
	if f.form == Nygard {
		return templates.RecordNygard
	}
	return templates.RecordMADR
}

func (f *filing) fill(layout *layout, data *Data, fresh ledger, notify func(doc.Fault)) ([]*page, error) {
	e := newEntry(filepath.Base(f.path))
	if e.digits == "" { // renamed; the evidence's folder has the number that it was given
		e = newEntry(filepath.Base(f.ledger[filesKey]))
	}
	data.Number, data.ID, fresh[formKey] = e.number, e.digits, f.form
	for _, old := range f.superseded {
		data.Supersedes = append(data.Supersedes, old.reference())
	}
	text, err := layout.execute(f.path, data)
	if err != nil {
		return nil, err
	}
	if _, hasStatus := text.section("status"); !hasStatus {
		for _, old := range f.superseded {
			if !strings.Contains(string(text.file().Data), old.reference()) {
				text.insert(len(text.lines), "Supersedes "+old.reference()+".")
			}
		}
	}
	p := f.page
	if p == nil {
		p, err = newDraft(text).record(fresh)
	} else {
		err = (&merge{p, f.ledger, fresh, notify}).update(newDraft(text))
	}
	if err != nil {
		return nil, err
	}
	for _, old := range f.superseded {
		p.noteSupersedes(old)
		old.supersede(p, f.form)
	}
	return append([]*page{p}, f.superseded...), nil
}
