// Package merge puts new text into a record that people may have edited. It replaces
// only what Assay wrote and nobody has changed since.
package merge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/doc"
)

// A merge brings a filed record up to date. It replaces only text that still has
// the checksum with which it was written.
type merge struct {
	*page.Page
	old, fresh marker.Ledger
	notify     func(doc.Fault)
}

// marks returns the markers as they now lie. They were found sound before the
// merge, which adds only whole parts.
func (m *merge) marks() *marker.Set {
	found, _ := marker.Read(m.Page)
	return found
}

// Update brings a filed record up to the draft, given the ledger that it has, and
// enters the new checksums in the fresh one. On an error the page is unchanged.
func (d *Draft) Update(p *page.Page, old, fresh marker.Ledger, notify func(doc.Fault)) error {
	return (&merge{p, old, fresh, notify}).apply(d)
}

func (m *merge) apply(d *Draft) error {
	fresh, err := d.Record(m.fresh)
	if err != nil {
		return err
	}
	var faults doc.Faults
	for _, old := range m.marks().Parts {
		if i := slices.IndexFunc(d.Sections, func(s Section) bool { return s.Name == old.Name }); i >= 0 {
			faults = append(faults, Conflict(m.Page, old, m.old[marker.PartPrefix+old.Name], d.Texts(d.Sections[i].Span))...)
		}
	}
	if len(faults) > 0 {
		return faults.Err()
	}
	for i := range d.Sections {
		m.updatePart(d, i)
	}
	m.dropParts(d.Keeps)
	m.updateFields(fresh)
	at := m.marks().LedgerAt
	m.Replace(page.Span{From: at, To: at + 1}, m.fresh.Line(marker.Record))
	return nil
}

// Edited reports whether a part holds words other than those last written, or to be written.
func Edited(p *page.Page, at marker.Part, sum string, texts []string) bool {
	return !slices.Contains([]string{sum, marker.Checksum(), marker.Checksum(texts...)}, marker.Checksum(p.Texts(at.Span)...))
}

// Conflict returns a fault if both a person and the evidence have changed a part.
func Conflict(p *page.Page, at marker.Part, sum string, texts []string) doc.Faults {
	if !Edited(p, at, sum, texts) || sum == marker.Checksum(texts...) {
		return nil
	}
	return doc.Faults{p.Fault(at.Begin, "the text from here to line %d was edited by hand, and the study now gives another; nothing was written. "+
		"Move your words outside the markers and delete the text between them, or remove the markers to keep it all as your own", at.To+1)}
}

// Refill gives a part that has no conflict its new text.
func Refill(p *page.Page, at marker.Part, sum string, texts []string, notify func(doc.Fault)) {
	if Edited(p, at, sum, texts) {
		notify(p.Fault(at.Begin, "kept the edits between these markers; move them outside before the evidence changes"))
	} else if marker.Checksum(p.Texts(at.Span)...) != marker.Checksum(texts...) {
		p.Replace(at.Span, texts...)
	}
}

func (m *merge) updatePart(d *Draft, i int) {
	s, marks := d.Sections[i], m.marks()
	sum, wasWritten := m.old[marker.PartPrefix+s.Name]
	if at, ok := marks.Part(s.Name); ok {
		Refill(m.Page, at, sum, d.Texts(s.Span), m.notify)
		return
	}
	if wasWritten {
		if sum != m.fresh[marker.PartPrefix+s.Name] {
			m.notify(doc.Fault{File: m.Path, Message: fmt.Sprintf("the part %q has changed in the study, but has no markers here, so it was left as it is", s.Name)})
		}
		return
	}
	if own, ok := m.Section(s.Name); ok {
		m.Insert(own.From, d.marked(s)...)
		return
	}
	before := marks.LedgerAt
	for _, later := range slices.Backward(d.Sections[i+1:]) {
		if own, ok := m.Section(later.Name); ok {
			before = own.From - 1
		}
	}
	if s.Heading == nil {
		before = min(before, m.Next(0, page.IsSection))
	}
	m.Insert(before, slices.Concat(s.Heading, d.marked(s))...)
}

// dropParts removes what the template no longer gives, and a heading left empty
// by that. A part that was edited loses only its markers.
func (m *merge) dropParts(keep bool) {
	for _, at := range slices.Backward(m.marks().Parts) {
		if at.Name == "" || m.fresh[marker.PartPrefix+at.Name] != "" {
			continue
		}
		if keep && at.Name != "supersedes" || Edited(m.Page, at, m.old[marker.PartPrefix+at.Name], nil) {
			m.Replace(page.Span{From: at.Begin, To: at.To + 1}, m.Texts(m.Trim(at.Span))...)
			continue
		}
		gone := page.Span{From: at.Begin, To: m.Next(at.To+1, func(l page.Line) bool { return !l.Blank() })}
		last := gone.To == len(m.Lines) || gone.To == m.marks().LedgerAt || page.IsHeading(m.Lines[gone.To])
		if above := m.Trim(page.Span{From: 0, To: at.Begin}).To - 1; last && above >= 0 && page.IsSection(m.Lines[above]) && page.Slug(m.Lines[above].Heading()) == at.Name {
			gone.From = above
		}
		m.Replace(gone)
	}
}

// isProposal reports whether a status is the default, to which a record never
// goes back: one set with --set would else last only until the next run.
func isProposal(status []string) bool {
	return slices.ContainsFunc(strings.Split(strings.Join(status, " "), "|"), func(cell string) bool {
		return strings.HasSuffix(page.Slug(cell), doc.DefaultConfig().ADR.Status)
	})
}

// isUndecided also holds for the word that a template of adr-tools has in a status's place.
func isUndecided(status []string) bool {
	return isProposal(status) || strings.HasSuffix(status[0], "STATUS")
}

func (m *merge) updateFields(fresh *page.Page) {
	marks, _ := marker.Read(fresh) // checked when it was made
	fields := fresh.Fields(marks.Spans()...)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		texts, sum := fresh.Texts(fields[name]), m.old[marker.FieldPrefix+name]
		switch at, ok := m.Fields(m.marks().Spans()...)[name]; {
		case !ok && sum == "" && m.Body > 0 && fields[name].From < fresh.Body:
			m.Replace(page.Span{From: m.Body - 1, To: m.Body - 1}, texts...)
		case !ok && sum == "" && (name == "date" || name == "deciders") && fields[name].From >= fresh.Body && page.Labelled().MatchString(texts[0]):
			m.Insert(m.HeadEnd(), texts...)
		case !ok || sum == marker.Checksum(texts...) || marker.Checksum(m.Texts(at)...) == marker.Checksum(texts...):
		case marker.Checksum(m.Texts(at)...) == sum && (name != "status" || !isProposal(texts) || isUndecided(m.Texts(at))):
			m.Replace(at, texts...)
		default:
			m.notify(m.Fault(at.From, "kept the %s that was set here; the study now gives %q", name, strings.Join(texts, " ")))
		}
	}
}
