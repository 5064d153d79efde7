package adr

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// A filing is a study's own record in an ADR folder.
type filing struct {
	path       string
	page       *page.Page // nil until it has been filed
	ledger     marker.Ledger
	form       string
	head       folder.Head // "" for that of its form
	superseded []*page.Page
	folder     *folder.Folder
	revisits   *page.Page // the study's last record, if this one is new and that is history
}

func openFiling(dir string, study *doc.Study, template string) (*filing, error) {
	home, err := folder.Find(dir, study)
	if err != nil {
		return nil, err
	}
	own, err := home.RecordOf(study)
	if err != nil {
		return nil, err
	}
	if own == nil {
		f := newFiling(home, study, template)
		return f, f.settle(study, template)
	}
	text, _ := base64.RawStdEncoding.DecodeString(own.Ledger[marker.HeadKey])
	f := &filing{path: own.Page.Path, page: own.Page, ledger: own.Ledger, head: folder.Head(text), folder: home}
	return f, f.settle(study, template)
}

// settle finds the record's form, and what it supersedes.
func (f *filing) settle(study *doc.Study, template string) (err error) {
	f.form = f.ledger[marker.FormKey]
	switch {
	case isForm(template) && isForm(f.form) && f.form != template:
		return fmt.Errorf("--template: %s was filed as %s, and keeps its form", f.path, f.form)
	case isForm(template):
		f.form = template
	case !isForm(f.form):
		_, f.form = f.folder.UsedHead()
	}
	f.superseded, err = f.folder.Superseded(study, filepath.Base(f.path))
	if f.ledger.Turn() > 0 { // the study may still name what its earlier record replaced
		f.superseded = slices.DeleteFunc(f.superseded, func(old *page.Page) bool {
			return folder.SupersededByOther(old, f.path)
		})
	}
	return err
}

// newFiling names a record, and takes from the folder what the template given leaves open.
func newFiling(f *folder.Folder, study *doc.Study, template string) *filing {
	next := f.Next(study.Title, time.Now())
	n := &filing{path: filepath.Join(f.Path, next.Name), ledger: marker.NewLedger(next.ID(), study), folder: f}
	for i, base := 2, n.ledger[marker.FilesKey]; f.IsTaken(n.ledger[marker.FilesKey]) || next.Day != "" && !paths.IsMissing(filepath.Join(f.Path, n.ledger[marker.FilesKey])); i++ {
		n.ledger[marker.FilesKey] = fmt.Sprintf("%s-%d", base, i) // a day can have several records, and a renamed one frees its number
	}
	if !isForm(template) {
		n.head, _ = f.UsedHead()
	}
	if p, err := page.Read(filepath.Join(f.Path, wordsTemplate)); template == "" && err == nil && hasWords(string(p.File().Data)) {
		n.ledger[marker.TemplateKey] = wordsTemplate
	}
	return n
}

func (f *filing) place() (string, marker.Ledger) { return f.path, f.ledger }

func (f *filing) layout() string {
	if f.form == folder.Nygard {
		return templates.RecordNygard
	}
	return templates.RecordMADR
}

// draft returns the record as it would be filed today, and notes a borrowed head in the ledger.
func (f *filing) draft(layout *layout, data *content.Data, fresh marker.Ledger) (*merge.Draft, error) {
	if layout.words != "" {
		d, err := layout.fillWords(f.path, data)
		if err != nil {
			return nil, err
		}
		end := len(d.Lines)
		f.linkBack(d.Page)
		if len(d.Lines) > end {
			d.Sections = append(d.Sections, merge.Section{Span: d.Trim(page.Span{From: end, To: len(d.Lines)}), Name: "supersedes"})
		}
		return d, nil
	}
	text, err := layout.execute(f.path, data)
	if err != nil {
		return nil, err
	}
	from := merge.AfterHead(text)
	if layout.builtIn {
		if f.head != "" && f.head.Lay(text, headOf(data)) {
			fresh[marker.HeadKey] = base64.RawStdEncoding.EncodeToString([]byte(f.head))
		}
		folder.AddLabel(text, "Date", data.Date)
		folder.AddLabel(text, "Deciders", strings.Join(data.Deciders, ", "))
		from = text.Next(0, page.IsSection)
	}
	f.linkBack(text)
	return merge.NewDraft(text, from), nil
}

func headOf(d *content.Data) folder.Values {
	return folder.Values{Number: d.Number, ID: d.ID, Title: d.Title, Status: d.Status, Date: d.Date, Deciders: d.Deciders, Supersedes: d.Supersedes}
}

// linkBack ends a text that has no Status section with links to what it
// supersedes, unless it has them.
func (f *filing) linkBack(text *page.Page) {
	if _, hasStatus := text.Section("status"); hasStatus {
		return
	}
	for _, old := range f.superseded {
		if !strings.Contains(string(text.File().Data), folder.Reference(old)) {
			text.Insert(len(text.Lines), "Supersedes "+folder.Reference(old)+".")
		}
	}
}

func (f *filing) fill(layout *layout, data *content.Data, fresh marker.Ledger, notify func(doc.Fault)) ([]*page.Page, error) {
	e := folder.NewEntry(filepath.Base(f.path))
	if e.Digits == "" { // renamed; the evidence's folder has the number that it was given
		e = folder.NewEntry(filepath.Base(f.ledger[marker.FilesKey]))
	}
	data.Number, data.ID, fresh[marker.FormKey] = e.Number, e.ID(), f.form
	for _, old := range f.superseded {
		data.Supersedes = append(data.Supersedes, folder.Reference(old))
	}
	d, err := f.draft(layout, data, fresh)
	if err != nil {
		return nil, err
	}
	if names := strings.Join(data.Deciders, ", "); layout.words != "" && !strings.Contains(string(d.File().Data), render.EscapeMarkdown(names)) && f.page == nil {
		notify(doc.Fault{File: f.path, Message: "the template's own line for the deciders was copied as it is; write " + names + " there"})
	}
	p := f.page
	if p == nil {
		p, err = d.Record(fresh)
	} else {
		err = d.Update(p, f.ledger, fresh, notify)
	}
	if err != nil {
		return nil, err
	}
	if f.revisits != nil {
		folder.NoteRevisits(p, f.revisits)
	}
	for _, old := range f.superseded {
		folder.NoteSupersedes(p, old)
		folder.Supersede(old, p, f.form)
	}
	return append([]*page.Page{p}, f.superseded...), nil
}
