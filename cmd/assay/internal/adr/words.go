package adr

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/folder"
	"github.com/assay/assay/cmd/assay/internal/adr/merge"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
)

// wordsTemplate is where adr-tools looks for a team's template, within the folder.
const wordsTemplate = "templates/template.md"

var (
	wholeWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]+(?:_+[\pL\pN]+)*`) })
	goAction   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^}]*(\.[A-Z]|template "|define ")`) })
	wordBlanks = map[string]string{"NUMBER": "{number}", "TITLE": "{title}", "DATE": "{date}", "STATUS": "{Status}"}
)

// hasWords reports whether a template is one for adr-tools, and none for Go.
func hasWords(text string) bool {
	return !goAction().MatchString(text) && slices.ContainsFunc(wholeWord().FindAllString(text, -1), func(w string) bool { return wordBlanks[w] != "" })
}

// A topic is a built-in part, and the headings under which it belongs.
type topic struct {
	part, heading string
	slugs         []string
	within        string // the part that it follows if it has no heading; "" adds one
}

var topics = []topic{
	{"context", "Context", []string{"context", "context-and-problem-statement", "problem", "problem-statement", "background"}, ""},
	{"drivers", "What the choice depends on:", []string{"decision-drivers", "drivers", "criteria"}, "context"},
	{"outcome", "Decision", []string{"decision", "decision-outcome", "outcome"}, ""},
	{"arguments", "", []string{"pros-and-cons-of-the-options", "considered-options", "options-considered", "options", "alternatives", "alternatives-considered", "considered-alternatives"}, "outcome"},
	{"consequences", "Consequences", []string{"consequences"}, ""},
	{"evidence", "Evidence", []string{"evidence", "more-information"}, ""},
	{"confirmation", "To confirm it:", []string{"confirmation", "validation"}, "evidence"},
}

// fillWords fills a template of adr-tools. The study's text takes the place of the
// hints under the headings that it knows; all else stays, with no markers.
func (l *layout) fillWords(path string, data *content.Data) (*merge.Draft, error) {
	p := page.New(path, strings.TrimSpace(l.words)+"\n")
	for i, ln := range p.Lines {
		if !page.IsSection(ln) || page.Slug(ln.Heading()) != "status" {
			p.Lines[i].Text = wholeWord().ReplaceAllStringFunc(ln.Text, func(w string) string {
				if blank, ok := wordBlanks[w]; ok {
					return blank
				}
				return w
			})
		}
	}
	folder.FillBlanks(p, headOf(data))
	folder.AddLabel(p, "Deciders", strings.Join(data.Deciders, ", "))
	names, texts := map[string]string{}, map[string][]string{} // a part's section, and a section's text
	for _, t := range topics {
		var out strings.Builder
		if err := l.template.ExecuteTemplate(&out, t.part, data); err != nil {
			return nil, err
		}
		part := tidy(path, out.String())
		text := part.Texts(part.All())
		i := slices.IndexFunc(t.slugs, func(name string) bool { _, ok := p.Section(name); return ok })
		switch {
		case i >= 0:
			names[t.part], texts[t.slugs[i]] = t.slugs[i], text
		case t.within == "":
			p.Insert(len(p.Lines), "## "+t.heading)
			names[t.part], texts[t.slugs[0]] = t.slugs[0], text
		case t.heading == "":
			texts[names[t.within]] = slices.Concat(texts[names[t.within]], []string{""}, text)
		default:
			texts[names[t.within]] = slices.Concat(texts[names[t.within]], padded([]string{t.heading}), text)
		}
	}
	// Places are found before any text is in, which has headings of its own.
	d := &merge.Draft{Page: p, Keeps: true}
	for name := range texts {
		at, _ := p.Section(name)
		d.Sections = append(d.Sections, merge.Section{Span: at, Name: name})
	}
	slices.SortFunc(d.Sections, func(a, b merge.Section) int { return a.From - b.From })
	shift := 0
	for i, s := range d.Sections {
		at, text := page.Span{From: s.From + shift, To: s.To + shift}, padded(texts[s.Name])
		d.Sections[i].Heading = []string{p.Lines[at.From-1].Text, ""}
		p.Replace(at, text...)
		d.Sections[i].Span = page.Span{From: at.From + 1, To: at.From + len(text) - 1}
		shift += len(text) - (s.To - s.From)
	}
	return d, nil
}

// padded sets text off from what is around it.
func padded(texts []string) []string { return slices.Concat([]string{""}, texts, []string{""}) }
