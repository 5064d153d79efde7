package adr

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
	"github.com/assay/assay/templates"
)

// A filing is a study's own record in an ADR folder.
type filing struct {
	path       string
	page       *page // nil until it has been filed
	ledger     ledger
	form       string
	head       head // "" for that of its form
	superseded []*page
	folder     *folder
	revisits   *page // the study's last record, if this one is new and that is history
}

func openFiling(dir string, study *doc.Study, template string) (*filing, error) {
	home, err := findFolder(dir, study)
	if err != nil {
		return nil, err
	}
	own, err := home.recordOf(study)
	if err != nil {
		return nil, err
	}
	if own == nil {
		f := home.newFiling(study, template)
		return f, f.settle(study, template)
	}
	text, _ := base64.RawStdEncoding.DecodeString(own.ledger[headKey])
	f := &filing{path: own.page.path, page: own.page, ledger: own.ledger, head: head(text), folder: home}
	return f, f.settle(study, template)
}

// settle finds the record's form, and what it supersedes.
func (f *filing) settle(study *doc.Study, template string) (err error) {
	f.form = f.ledger[formKey]
	switch {
	case isForm(template) && isForm(f.form) && f.form != template:
		return fmt.Errorf("--template: %s was filed as %s, and keeps its form", f.path, f.form)
	case isForm(template):
		f.form = template
	case !isForm(f.form):
		_, f.form = f.folder.usedHead()
	}
	f.superseded, err = f.folder.superseded(study, filepath.Base(f.path))
	if f.ledger.turn() > 0 { // the study may still name what its earlier record replaced
		f.superseded = slices.DeleteFunc(f.superseded, func(old *page) bool {
			return old.supersededByOther(f.path)
		})
	}
	return err
}

// newFiling names a record, and takes from the folder what the template given leaves open.
func (f *folder) newFiling(study *doc.Study, template string) *filing {
	next := f.next(study.Title, time.Now())
	n := &filing{path: filepath.Join(f.path, next.name), ledger: newLedger(next.id(), study), folder: f}
	for i, base := 2, n.ledger[filesKey]; f.isTaken(n.ledger[filesKey]) || next.day != "" && !isMissing(filepath.Join(f.path, n.ledger[filesKey])); i++ {
		n.ledger[filesKey] = fmt.Sprintf("%s-%d", base, i) // a day can have several records, and a renamed one frees its number
	}
	if !isForm(template) {
		n.head, _ = f.usedHead()
	}
	if p, err := readPage(filepath.Join(f.path, wordsTemplate)); template == "" && err == nil && hasWords(string(p.file().Data)) {
		n.ledger[templateKey] = wordsTemplate
	}
	return n
}

// A filed record is one that Assay wrote, with its ledger as last written.
type filedRecord struct {
	page   *page
	ledger ledger
}

// recordOf finds a study's latest record by its marker, or returns nil.
func (f *folder) recordOf(study *doc.Study) (*filedRecord, error) {
	var own, orphans []*filedRecord
	named := studyKey + "=" + link(relative(f.path, study.Path))
	for _, e := range f.entries {
		p, err := f.read(e)
		if err != nil || !e.isMarkdown() {
			continue // Assay did not write it
		}
		m, err := p.markers()
		at := p.next(0, func(l line) bool {
			return strings.Contains(l.text, "assay:"+recordMarker) && slices.Contains(strings.Fields(l.text), named) && (!l.code || len(m.parts) > 0)
		})
		replaces := func(ref string) bool { return slices.Contains(f.named(ref), e.name) }
		found := &filedRecord{p, m.ledger}
		switch {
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
	own = latest(own)
	if len(own) > 0 { // the study may have had another name in between
		orphans = slices.DeleteFunc(orphans, func(o *filedRecord) bool { return o.ledger.turn() <= own[0].ledger.turn() })
	}
	own = latest(append(own, orphans...))
	switch len(own) {
	case 0:
		return nil, nil
	case 1:
		return own[0], nil
	}
	m, _ := own[0].page.markers() // they were sound above
	return nil, own[0].page.fault(m.ledgerAt, "%s has this study's marker too; remove the line from the one that is a copy", own[1].page.path)
}

func (f *filing) place() (string, ledger) { return f.path, f.ledger }

func (f *filing) layout() string {
	if f.form == Nygard {
		return templates.RecordNygard
	}
	return templates.RecordMADR
}

// draft returns the record as it would be filed today, and notes a borrowed head in the ledger.
func (f *filing) draft(layout *layout, data *Data, fresh ledger) (*draft, error) {
	if layout.words != "" {
		d, err := layout.fillWords(f.path, data)
		if err != nil {
			return nil, err
		}
		end := len(d.lines)
		f.linkBack(d.page)
		if len(d.lines) > end {
			d.sections = append(d.sections, section{span: d.trim(span{end, len(d.lines)}), name: "supersedes"})
		}
		return d, nil
	}
	text, err := layout.execute(f.path, data)
	if err != nil {
		return nil, err
	}
	from := text.afterHead()
	if layout.builtIn {
		if f.head != "" && f.head.lay(text, headOf(data)) {
			fresh[headKey] = base64.RawStdEncoding.EncodeToString([]byte(f.head))
		}
		text.addLabel("Date", data.Date)
		text.addLabel("Deciders", strings.Join(data.Deciders, ", "))
		from = text.next(0, isSection)
	}
	f.linkBack(text)
	return newDraft(text, from), nil
}

func headOf(d *Data) headValues {
	return headValues{Number: d.Number, ID: d.ID, Title: d.Title, Status: d.Status, Date: d.Date, Deciders: d.Deciders, Supersedes: d.Supersedes}
}

// linkBack ends a text that has no Status section with links to what it
// supersedes, unless it has them.
func (f *filing) linkBack(text *page) {
	if _, hasStatus := text.section("status"); hasStatus {
		return
	}
	for _, old := range f.superseded {
		if !strings.Contains(string(text.file().Data), old.reference()) {
			text.insert(len(text.lines), "Supersedes "+old.reference()+".")
		}
	}
}

func (f *filing) fill(layout *layout, data *Data, fresh ledger, notify func(doc.Fault)) ([]*page, error) {
	e := newEntry(filepath.Base(f.path))
	if e.digits == "" { // renamed; the evidence's folder has the number that it was given
		e = newEntry(filepath.Base(f.ledger[filesKey]))
	}
	data.Number, data.ID, fresh[formKey] = e.number, e.id(), f.form
	for _, old := range f.superseded {
		data.Supersedes = append(data.Supersedes, old.reference())
	}
	d, err := f.draft(layout, data, fresh)
	if err != nil {
		return nil, err
	}
	if names := strings.Join(data.Deciders, ", "); layout.words != "" && !strings.Contains(string(d.file().Data), render.EscapeMarkdown(names)) && f.page == nil {
		notify(doc.Fault{File: f.path, Message: "the template's own line for the deciders was copied as it is; write " + names + " there"})
	}
	p := f.page
	if p == nil {
		p, err = d.record(fresh)
	} else {
		err = d.update(p, f.ledger, fresh, notify)
	}
	if err != nil {
		return nil, err
	}
	if f.revisits != nil {
		p.noteRevisits(f.revisits)
	}
	for _, old := range f.superseded {
		p.noteSupersedes(old)
		old.supersede(p, f.form)
	}
	return append([]*page{p}, f.superseded...), nil
}
