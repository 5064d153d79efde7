package folder

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
)

// Superseded reads the records that a study's adr.supersedes names.
func (f *Folder) Superseded(study *doc.Study, own string) (pages []*page.Page, err error) {
	var faults doc.Faults
	for _, ref := range study.Config.ADR.Supersedes {
		var problem string
		switch names := f.named(ref); {
		case len(names) == 0:
			problem = fmt.Sprintf("no record %q in %s; write the number or the file name of one", ref, f.Path)
		case len(names) > 1:
			problem = fmt.Sprintf("%q could be %s; write the file name", ref, strings.Join(names, " or "))
		case names[0] == own:
			problem = own + " is this study's own record, which it cannot supersede; file without it first if the winner has changed, or else copy the study and file the copy"
		default:
			p, err := page.Read(filepath.Join(f.Path, names[0]))
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(pages, func(other *page.Page) bool { return other.Path == p.Path }) {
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
func (f *Folder) named(ref string) (names []string) {
	base := filepath.Base(strings.ReplaceAll(ref, `\`, "/"))
	bare := parseName(strings.NewReplacer(" ", "", "#", "").Replace(ref))
	isID := bare.ID() != "" && bare.Name == bare.prefix+bare.ID()
	// Without a prefix of its own, a number is first one of the folder's main series.
	for _, entries := range [][]Entry{f.records, f.entries} {
		for _, e := range entries {
			byName := strings.EqualFold(e.Name, base) || strings.EqualFold(strings.TrimSuffix(e.Name, filepath.Ext(e.Name)), base)
			byNumber := e.ID() != "" && e.Number == bare.Number && e.Day == bare.Day && (bare.series() == "/"+bare.dayLayout || bare.series() == e.series())
			if e.isMarkdown() && (byName || isID && byNumber) {
				names = append(names, e.Name)
			}
		}
		if names != nil {
			break
		}
	}
	return names
}

// Reference returns a Markdown link to the record, as adr-tools writes it.
func Reference(p *page.Page) string {
	name := filepath.Base(p.Path)
	title := render.EscapeMarkdown(name)
	if i := p.Next(0, page.IsTitle); i < len(p.Lines) {
		title = strings.TrimSpace(strings.TrimLeft(p.Lines[i].Text, "# "))
		title = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(title)
	}
	return "[" + title + "](" + paths.Link(name) + ")"
}

// says reports whether a line with these words names the other record, by its
// file or, since that may have been renamed, by its number.
func says(texts []string, words string, other *page.Page) bool {
	e := NewEntry(filepath.Base(other.Path))
	names := regexp.QuoteMeta(paths.Link(e.Name))
	if e.Digits != "" {
		names += fmt.Sprintf(`|(?:adr[- ]?|\]\((?:\./)?|by )0*%d\b`, e.Number) + "|" + regexp.QuoteMeta(e.label()) + `\b`
	}
	pattern := regexp.MustCompile(`(?i)` + words + `.*(?:` + names + `)`)
	return slices.ContainsFunc(texts, pattern.MatchString)
}

const (
	supersedes   = `super[sc]edes`
	supersededBy = `super[sc]eded`
)

// SupersededByOther reports that a record is superseded, and not by the one at path.
func SupersededByOther(p *page.Page, path string) bool {
	return strings.HasPrefix(History(p), "super") && !says(statuses(p), supersededBy, &page.Page{Path: path})
}

// NoteSupersedes adds the link to an older record to the Status section, if there is one.
func NoteSupersedes(p *page.Page, old *page.Page) {
	if s, ok := p.Section("status"); ok && !says(p.Texts(s), supersedes, old) {
		addStatus(p, "Supersedes "+Reference(old))
	}
}

// addStatus adds a paragraph to the Status section, which must exist.
func addStatus(p *page.Page, text string) {
	s, _ := p.Section("status")
	for i := s.From; i < s.To; i++ {
		if _, isMarker := page.MarkerText(p.Lines[i]); isMarker {
			s.To = i
		}
	}
	p.Insert(p.Trim(s).To, text)
}

// isStanding reports whether a status is only a word that superseding ends.
func isStanding(status string) bool {
	return slices.Contains([]string{"", "accepted", "proposed", "approved", "draft"}, strings.ToLower(strings.Trim(status, " \t\"'*_.`")))
}

// Supersede marks the record as replaced by another, wherever it keeps its
// status. A status that says more than a word such as "accepted" stays readable.
func Supersede(p *page.Page, by *page.Page, form string) {
	e := NewEntry(filepath.Base(by.Path))
	status := "superseded by " + cmp.Or(e.label(), e.Name)
	at, hasField := p.Fields()["status"]
	s, hasSection := p.Section("status")
	if hasSection && !says(p.Texts(s), supersededBy, by) {
		addStatus(p, "Superseded by "+Reference(by))
		if first := p.Trim(s).From; first < p.Trim(s).To && isStanding(p.Lines[first].Text) {
			p.Replace(page.Span{From: first, To: p.Next(first+1, func(l page.Line) bool { return !l.Blank() })})
		}
	}
	switch {
	case hasField && says(p.Texts(at), supersededBy, by):
	case hasField && at.From < p.Body:
		supersedeKey(p, at, status)
	case hasSection:
	case hasField && !page.Labelled().MatchString(p.Lines[at.From].Text):
		supersedeCell(p, by)
	case hasField:
		text := strings.TrimRight(p.Lines[at.From].Text, ` \`)
		lineBreak := p.Lines[at.From].Text[len(text):]
		label := page.Labelled().FindString(text)
		if !isStanding(text[len(label):]) {
			label = strings.TrimRight(text, " ") + ";"
		}
		p.Replace(at, strings.TrimRight(label, " ")+" superseded by "+Reference(by)+lineBreak)
	case p.Body > 0:
		p.Replace(page.Span{From: 1, To: 1}, "status: "+page.YAML(status))
	case cmp.Or(formOf(p), form) == MADR:
		p.Replace(page.Span{}, "---", "status: "+page.YAML(status), "---", "")
	default:
		p.Insert(p.Next(0, page.IsSection), "## Status", "", "Superseded by "+Reference(by))
	}
}

// supersedeCell sets the status in the table at the record's head, and the
// cell "Superseded by" if there is one.
func supersedeCell(p *page.Page, by *page.Page) {
	_, values := p.Table()
	link := page.InCell(Reference(by))
	set := func(at page.Cell, isFree func(string) bool, alone, added string) {
		texts := page.Cells(p.Lines[at.Line])
		if isFree(texts[at.Column]) {
			texts[at.Column] = alone
		} else {
			texts[at.Column] += added
		}
		p.Replace(page.Span{From: at.Line, To: at.Line + 1}, page.Row(texts))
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
func supersedeKey(p *page.Page, at page.Span, status string) {
	key, was, _ := strings.Cut(strings.Join(p.Texts(at), " "), ":")
	was = strings.TrimSpace(was)
	switch {
	case strings.HasPrefix(strings.ToLower(strings.Trim(was, `"'`)), "superseded by") && !strings.Contains(was, "#"):
		p.Replace(at, key+": "+page.YAML(strings.Trim(was, `"'`)+" and"+strings.TrimPrefix(status, "superseded")))
	case isStanding(was):
		p.Replace(at, key+": "+page.YAML(status))
	default:
		p.Replace(at, key+": "+page.YAML(status)+" # was: "+was)
	}
}
