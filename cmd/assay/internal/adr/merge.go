package adr

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc"
)

var (
	yamlKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+)\s*:`) })
	// labelled matches "Date: ", "* Status: " and "**Status:** ".
	labelled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:[-*+] +)?[*_]*(date|status|deciders|decision[- ]makers|supersedes)[*_]*:[*_]*[ \t]*`)
	})
)

// fields finds the values at the head of a record, where no marker may stand:
// the keys of its front matter, its title, its date and its status. It passes
// over those that begin within the given spans.
func (p *page) fields(outside ...span) map[string]span {
	fields := map[string]span{}
	add := func(name string, s span) {
		name = strings.ReplaceAll(strings.ToLower(name), " ", "-") // it is a word of the ledger
		within := func(o span) bool { return o.from <= s.from && s.from < o.to }
		if _, has := fields[name]; !has && s.from < s.to && !slices.ContainsFunc(outside, within) {
			fields[name] = s
		}
	}
	for i := 1; i < p.body-1; i++ {
		if match := yamlKey().FindStringSubmatch(p.lines[i].text); match != nil {
			end := p.next(i+1, func(l line) bool { return strings.IndexAny(l.text, " \t-") != 0 })
			add(match[1], span{i, min(end, p.body-1)})
		}
	}
	if i := p.next(0, isTitle); i < len(p.lines) {
		add("heading", span{i, i + 1})
	}
	if s, ok := p.section("status"); ok {
		s = p.trim(s)
		add("status", span{s.from, min(s.from+1, s.to)})
	}
	for i, end := p.body, p.next(0, isSection); i < end; i++ {
		if match := labelled().FindStringSubmatch(p.lines[i].text); match != nil && !p.lines[i].code {
			add(match[1], span{i, i + 1})
		}
	}
	_, values := p.table()
	for name, c := range values {
		if name == "status" || c.line != values["status"].line {
			add(name, span{c.line, c.line + 1})
		}
	}
	return fields
}

// A draft is a record as its template gives it.
type draft struct {
	*page
	sections []section
	keeps    bool // text outside its sections is the team's, even if it once had markers
}

// A section of a draft becomes a part of the record.
type section struct {
	span
	name    string
	heading []string // nil for the text before the first
}

// afterHead returns the first line after the title and the labelled lines below it.
// Filed records have any other label in their opening part, so this list must not grow.
func (p *page) afterHead() int {
	from := p.body
	if title := p.next(0, isTitle); title < p.next(0, isSection) {
		from = title + 1
	}
	return p.next(from, func(l line) bool {
		match := labelled().FindStringSubmatch(l.text)
		return !l.blank() && (match == nil || !slices.Contains([]string{"date", "status", "deciders"}, strings.ToLower(match[1])))
	})
}

// headEnd returns the first line that is a section's heading or a marker.
func (p *page) headEnd() int {
	return p.next(p.body, func(l line) bool { _, isMarker := markerText(l); return isMarker || isSection(l) })
}

// newDraft cuts a record, from a line on, at its second-level headings, and at those below
// Decision Outcome. Status gets no markers, which adr-tools would show as its text.
func newDraft(p *page, from int) *draft {
	d := &draft{page: p}
	current, top, taken := section{span: span{from: from}, name: "opening"}, "", map[string]int{}
	finish := func(to int) {
		current.span = p.trim(span{current.from, to})
		if current.from < current.to && current.name != "status" {
			taken[current.name]++
			if taken[current.name] > 1 {
				current.name += fmt.Sprintf(".%d", taken[current.name])
			}
			d.sections = append(d.sections, current)
		}
	}
	for i := from; i < len(p.lines); i++ {
		if l := p.lines[i]; strings.HasPrefix(l.text, "#") && (l.level == 2 || l.level == 3 && top == "decision-outcome") {
			finish(i)
			current = section{span{from: i + 1}, slug(l.heading()), []string{l.text, ""}}
			if l.level == 2 {
				top = current.name
			}
		}
	}
	finish(len(p.lines))
	return d
}

// padded sets text off from the markers around it.
func padded(texts []string) []string { return slices.Concat([]string{""}, texts, []string{""}) }

func (d *draft) marked(s section) []string {
	return slices.Concat([]string{marker(beginMarker, s.name)}, padded(d.texts(s.span)), []string{marker(endMarker)})
}

// record returns the draft with its markers, and enters its checksums in the ledger.
func (d *draft) record(l ledger) (*page, error) {
	p := newPage(d.path, string(d.file().Data))
	for _, s := range slices.Backward(d.sections) {
		p.replace(s.span, d.marked(s)...)
		l[partPrefix+s.name] = checksum(d.texts(s.span)...)
	}
	m, err := p.markers()
	if err != nil {
		return nil, fmt.Errorf("the template leaves a code block open, or holds a marker: %w", err)
	}
	for name, s := range p.fields(m.spans()...) {
		l[fieldPrefix+name] = checksum(p.texts(s)...)
	}
	p.insert(len(p.lines), l.marker(recordMarker))
	return p, nil
}

// A merge brings a filed record up to date. It replaces only text that still has
// the checksum with which it was written.
type merge struct {
	*page
	old, fresh ledger
	notify     func(doc.Fault)
}

// marks returns the markers as they now lie. They were found sound before the
// merge, which adds only whole parts.
func (m *merge) marks() *markers {
	found, _ := m.markers()
	return found
}

// update brings a filed record up to the draft, given the ledger that it has, and
// enters the new checksums in the fresh one. On an error the page is unchanged.
func (d *draft) update(p *page, old, fresh ledger, notify func(doc.Fault)) error {
	return (&merge{p, old, fresh, notify}).apply(d)
}

func (m *merge) apply(d *draft) error {
	fresh, err := d.record(m.fresh)
	if err != nil {
		return err
	}
	var faults doc.Faults
	for _, old := range m.marks().parts {
		if i := slices.IndexFunc(d.sections, func(s section) bool { return s.name == old.name }); i >= 0 {
			faults = append(faults, m.conflict(old, m.old[partPrefix+old.name], d.texts(d.sections[i].span))...)
		}
	}
	if len(faults) > 0 {
		return faults.Err()
	}
	for i := range d.sections {
		m.updatePart(d, i)
	}
	m.dropParts(d.keeps)
	m.updateFields(fresh)
	at := m.marks().ledgerAt
	m.replace(span{at, at + 1}, m.fresh.marker(recordMarker))
	return nil
}

// edited reports whether a part holds words other than those last written, or to be written.
func (p *page) edited(at part, sum string, texts []string) bool {
	return !slices.Contains([]string{sum, checksum(), checksum(texts...)}, checksum(p.texts(at.span)...))
}

// conflict returns a fault if both a person and the evidence have changed a part.
func (p *page) conflict(at part, sum string, texts []string) doc.Faults {
	if !p.edited(at, sum, texts) || sum == checksum(texts...) {
		return nil
	}
	return doc.Faults{p.fault(at.begin, "the text from here to line %d was edited by hand, and the study now gives another; nothing was written. "+
		"Move your words outside the markers and delete the text between them, or remove the markers to keep it all as your own", at.to+1)}
}

// refill gives a part that has no conflict its new text.
func (p *page) refill(at part, sum string, texts []string, notify func(doc.Fault)) {
	if p.edited(at, sum, texts) {
		notify(p.fault(at.begin, "kept the edits between these markers; move them outside before the evidence changes"))
	} else if checksum(p.texts(at.span)...) != checksum(texts...) {
		p.replace(at.span, padded(texts)...)
	}
}

func (m *merge) updatePart(d *draft, i int) {
	s, marks := d.sections[i], m.marks()
	sum, wasWritten := m.old[partPrefix+s.name]
	if at, ok := marks.part(s.name); ok {
		m.refill(at, sum, d.texts(s.span), m.notify)
		return
	}
	if wasWritten {
		if sum != m.fresh[partPrefix+s.name] {
			m.notify(doc.Fault{File: m.path, Message: fmt.Sprintf("the part %q has changed in the study, but has no markers here, so it was left as it is", s.name)})
		}
		return
	}
	if own, ok := m.section(s.name); ok {
		m.insert(own.from, d.marked(s)...)
		return
	}
	before := marks.ledgerAt
	for _, later := range slices.Backward(d.sections[i+1:]) {
		if own, ok := m.section(later.name); ok {
			before = own.from - 1
		}
	}
	if s.heading == nil {
		before = min(before, m.next(0, isSection))
	}
	m.insert(before, slices.Concat(s.heading, d.marked(s))...)
}

// dropParts removes what the template no longer gives, and a heading left empty
// by that. A part that was edited loses only its markers.
func (m *merge) dropParts(keep bool) {
	for _, at := range slices.Backward(m.marks().parts) {
		if at.name == "" || m.fresh[partPrefix+at.name] != "" {
			continue
		}
		if keep && at.name != "supersedes" || m.edited(at, m.old[partPrefix+at.name], nil) {
			m.replace(span{at.begin, at.to + 1}, m.texts(m.trim(at.span))...)
			continue
		}
		gone := span{at.begin, m.next(at.to+1, func(l line) bool { return !l.blank() })}
		last := gone.to == len(m.lines) || gone.to == m.marks().ledgerAt || isHeading(m.lines[gone.to])
		if above := m.trim(span{0, at.begin}).to - 1; last && above >= 0 && isSection(m.lines[above]) && slug(m.lines[above].heading()) == at.name {
			gone.from = above
		}
		m.replace(gone)
	}
}

// isProposal reports whether a status is the default, to which a record never
// goes back: one set with --set would else last only until the next run.
func isProposal(status []string) bool {
	return slices.ContainsFunc(strings.Split(strings.Join(status, " "), "|"), func(cell string) bool {
		return strings.HasSuffix(slug(cell), doc.DefaultConfig().ADR.Status)
	})
}

// isUndecided also holds for the word that a template of adr-tools has in a status's place.
func isUndecided(status []string) bool {
	return isProposal(status) || strings.HasSuffix(status[0], "STATUS")
}

func (m *merge) updateFields(fresh *page) {
	marks, _ := fresh.markers() // checked when it was made
	fields := fresh.fields(marks.spans()...)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		texts, sum := fresh.texts(fields[name]), m.old[fieldPrefix+name]
		switch at, ok := m.fields(m.marks().spans()...)[name]; {
		case !ok && sum == "" && m.body > 0 && fields[name].from < fresh.body:
			m.replace(span{m.body - 1, m.body - 1}, texts...)
		case !ok && sum == "" && (name == "date" || name == "deciders") && fields[name].from >= fresh.body && labelled().MatchString(texts[0]):
			m.insert(m.headEnd(), texts...)
		case !ok || sum == checksum(texts...) || checksum(m.texts(at)...) == checksum(texts...):
		case checksum(m.texts(at)...) == sum && (name != "status" || !isProposal(texts) || isUndecided(m.texts(at))):
			m.replace(at, texts...)
		default:
			m.notify(m.fault(at.from, "kept the %s that was set here; the study now gives %q", name, strings.Join(texts, " ")))
		}
	}
}
