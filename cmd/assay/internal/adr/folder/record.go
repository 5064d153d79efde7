package folder

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
)

// A filed record is one that Assay wrote, with its ledger as last written.
type Record struct {
	Page   *page.Page
	Ledger marker.Ledger
}

// RecordOf finds a study's latest record by its marker, or returns nil.
func (f *Folder) RecordOf(study *doc.Study) (*Record, error) {
	var own, orphans []*Record
	named := marker.StudyKey + "=" + paths.Link(paths.Relative(f.Path, study.Path))
	for _, e := range f.entries {
		p, err := f.read(e)
		if err != nil || !e.isMarkdown() {
			continue // Assay did not write it
		}
		m, err := marker.Read(p)
		at := p.Next(0, func(l page.Line) bool {
			return strings.Contains(l.Text, "assay:"+marker.Record) && slices.Contains(strings.Fields(l.Text), named) && (!l.Code || len(m.Parts) > 0)
		})
		replaces := func(ref string) bool { return slices.Contains(f.named(ref), e.Name) }
		found := &Record{p, m.Ledger}
		switch {
		case err != nil && at < len(p.Lines):
			return nil, err
		case err != nil:
		case m.Ledger.IsFor(f.Path, study):
			own = append(own, found)
		case m.Ledger.WasFor(f.Path, study) && !slices.ContainsFunc(study.Config.ADR.Supersedes, replaces):
			orphans = append(orphans, found)
		case m.Ledger == nil && at < len(p.Lines):
			return nil, p.Fault(at, "this marker is damaged or lies in a code block; give it a line of its own, and close any block above it")
		}
	}
	own = latest(own)
	if len(own) > 0 { // the study may have had another name in between
		orphans = slices.DeleteFunc(orphans, func(o *Record) bool { return o.Ledger.Turn() <= own[0].Ledger.Turn() })
	}
	own = latest(append(own, orphans...))
	switch len(own) {
	case 0:
		return nil, nil
	case 1:
		return own[0], nil
	}
	m, _ := marker.Read(own[0].Page) // they were sound above
	return nil, own[0].Page.Fault(m.LedgerAt, "%s has this study's marker too; remove the line from the one that is a copy", own[1].Page.Path)
}

// latest leaves out the records that a later one revisits.
func latest(records []*Record) []*Record {
	last := 0
	for _, r := range records {
		last = max(last, r.Ledger.Turn())
	}
	return slices.DeleteFunc(records, func(r *Record) bool { return r.Ledger.Turn() < last })
}

// IsTaken reports whether a record of the folder keeps its evidence there.
func (f *Folder) IsTaken(evidence string) bool {
	return !paths.IsMissing(filepath.Join(f.Path, evidence)) && slices.ContainsFunc(f.entries, func(e Entry) bool {
		p, err := f.read(e)
		return err == nil && strings.Contains(string(p.File().Data), paths.Link(evidence))
	})
}
