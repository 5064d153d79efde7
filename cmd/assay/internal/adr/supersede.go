package adr

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
)

// superseded reads the records that a study's adr.supersedes names.
func (f *folder) superseded(study *doc.Study, own string) (pages []*page, err error) {
	var faults doc.Faults
	for _, ref := range study.Config.ADR.Supersedes {
		var problem string
		switch names := f.named(ref); {
		case len(names) == 0:
			problem = fmt.Sprintf("no record %q in %s; write the number or the file name of one", ref, f.path)
		case len(names) > 1:
			problem = fmt.Sprintf("%q could be %s; write the file name", ref, strings.Join(names, " or "))
		case names[0] == own:
			problem = own + " is this study's own record, which it cannot supersede; file without it first if the winner has changed, or else copy the study and file the copy"
		default:
			p, err := readPage(filepath.Join(f.path, names[0]))
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(pages, func(other *page) bool { return other.path == p.path }) {
				pages = append(pages, p)
			}
			continue
		}
		faults = append(faults, doc.Fault{File: study.Path, Line: supersedesLine(study), Message: "adr.supersedes: " + problem})
	}
	return pages, faults.Err()
}

func supersedesLine(study *doc.Study) int {
	if s := study.ConfigSpan; s != nil {
		if before, _, ok := strings.Cut(study.Text[s.Start:s.End], "supersedes"); ok {
			return s.Line + strings.Count(before, "\n")
		}
	}
	return 0
}

// named lists the records that a number, "ADR-0003" or a file name can mean.
func (f *folder) named(ref string) (names []string) {
	base := filepath.Base(strings.ReplaceAll(ref, `\`, "/"))
	bare := parseName(strings.NewReplacer(" ", "", "#", "").Replace(ref))
	isID := bare.id() != "" && bare.name == bare.prefix+bare.id()
	// Without a prefix of its own, a number is first one of the folder's main series.
	for _, entries := range [][]entry{f.records, f.entries} {
		for _, e := range entries {
			byName := strings.EqualFold(e.name, base) || strings.EqualFold(strings.TrimSuffix(e.name, filepath.Ext(e.name)), base)
			byNumber := e.id() != "" && e.number == bare.number && e.day == bare.day && (bare.series() == "/"+bare.dayLayout || bare.series() == e.series())
			if e.isMarkdown() && (byName || isID && byNumber) {
				names = append(names, e.name)
			}
		}
		if names != nil {
			break
		}
	}
	return names
}

// reference returns a Markdown link to the record, as adr-tools writes it.
func (p *page) reference() string {
	name := filepath.Base(p.path)
	title := render.EscapeMarkdown(name)
	if i := p.next(0, isTitle); i < len(p.lines) {
		title = strings.TrimSpace(strings.TrimLeft(p.lines[i].text, "# "))
		title = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(title)
	}
	return "[" + title + "](" + link(name) + ")"
}

// says reports whether a line with these words names the other record, by its
// file or, since that may have been renamed, by its number.
func says(texts []string, words string, other *page) bool {
	e := newEntry(filepath.Base(other.path))
	names := regexp.QuoteMeta(link(e.name))
	if e.digits != "" {
		names += fmt.Sprintf(`|(?:adr[- ]?|\]\((?:\./)?|by )0*%d\b`, e.number) + "|" + regexp.QuoteMeta(e.label()) + `\b`
	}
	pattern := regexp.MustCompile(`(?i)` + words + `.*(?:` + names + `)`)
	return slices.ContainsFunc(texts, pattern.MatchString)
}

const (
	supersedes   = `super[sc]edes`
	supersededBy = `super[sc]eded`
)

// supersededByOther reports that a record is superseded, and not by the one at path.
func (p *page) supersededByOther(path string) bool {
	return strings.HasPrefix(p.history(), "super") && !says(p.statuses(), supersededBy, &page{path: path})
}

// noteSupersedes adds the link to an older record to the Status section, if there is one.
func (p *page) noteSupersedes(old *page) {
	if s, ok := p.section("status"); ok && !says(p.texts(s), supersedes, old) {
		p.addStatus("Supersedes " + old.reference())
	}
}

// addStatus adds a paragraph to the Status section, which must exist.
func (p *page) addStatus(text string) {
	s, _ := p.section("status")
	for i := s.from; i < s.to; i++ {
		if _, isMarker := markerText(p.lines[i]); isMarker {
			s.to = i
		}
	}
	p.insert(p.trim(s).to, text)
}

// isStanding reports whether a status is only a word that superseding ends.
func isStanding(status string) bool {
	return slices.Contains([]string{"", "accepted", "proposed", "approved", "draft"}, strings.ToLower(strings.Trim(status, " \t\"'*_.`")))
}

// supersede marks the record as replaced by another, wherever it keeps its
// status. A status that says more than a word such as "accepted" stays readable.
func (p *page) supersede(by *page, form string) {
	e := newEntry(filepath.Base(by.path))
	status := "superseded by " + cmp.Or(e.label(), e.name)
	at, hasField := p.fields()["status"]
	s, hasSection := p.section("status")
	if hasSection && !says(p.texts(s), supersededBy, by) {
		p.addStatus("Superseded by " + by.reference())
		if first := p.trim(s).from; first < p.trim(s).to && isStanding(p.lines[first].text) {
			p.replace(span{first, p.next(first+1, func(l line) bool { return !l.blank() })})
		}
	}
	switch {
	case hasField && says(p.texts(at), supersededBy, by):
	case hasField && at.from < p.body:
		p.supersedeKey(at, status)
	case hasSection:
	case hasField && !labelled().MatchString(p.lines[at.from].text):
		p.supersedeCell(by)
	case hasField:
		text := strings.TrimRight(p.lines[at.from].text, ` \`)
		lineBreak := p.lines[at.from].text[len(text):]
		label := labelled().FindString(text)
		if !isStanding(text[len(label):]) {
			label = strings.TrimRight(text, " ") + ";"
		}
		p.replace(at, strings.TrimRight(label, " ")+" superseded by "+by.reference()+lineBreak)
	case p.body > 0:
		p.replace(span{1, 1}, "status: "+yamlText(status))
	case cmp.Or(p.form(), form) == MADR:
		p.replace(span{}, "---", "status: "+yamlText(status), "---", "")
	default:
		p.insert(p.next(0, isSection), "## Status", "", "Superseded by "+by.reference())
	}
}

// supersedeCell sets the status in the table at the record's head, and the
// cell "Superseded by" if there is one.
func (p *page) supersedeCell(by *page) {
	_, values := p.table()
	link := inCell(by.reference())
	set := func(at cell, isFree func(string) bool, alone, added string) {
		texts := cells(p.lines[at.line])
		if isFree(texts[at.column]) {
			texts[at.column] = alone
		} else {
			texts[at.column] += added
		}
		p.replace(span{at.line, at.line + 1}, row(texts))
	}
	set(values["status"], isStanding, "Superseded by "+link, "; superseded by "+link)
	if at, ok := values["superseded-by"]; ok {
		set(at, isNone, link, ", "+link)
	}
}

func isNone(text string) bool {
	return slices.Contains([]string{"", "n/a", "none"}, strings.ToLower(strings.Trim(text, " -–—*_")))
}

// supersedeKey sets the status in the front matter.
func (p *page) supersedeKey(at span, status string) {
	key, was, _ := strings.Cut(strings.Join(p.texts(at), " "), ":")
	was = strings.TrimSpace(was)
	switch {
	case strings.HasPrefix(strings.ToLower(strings.Trim(was, `"'`)), "superseded by") && !strings.Contains(was, "#"):
		p.replace(at, key+": "+yamlText(strings.Trim(was, `"'`)+" and"+strings.TrimPrefix(status, "superseded")))
	case isStanding(was):
		p.replace(at, key+": "+yamlText(status))
	default:
		p.replace(at, key+": "+yamlText(status)+" # was: "+was)
	}
}
