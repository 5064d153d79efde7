package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
)

// A Draft is a record as its template gives it.
type Draft struct {
	*page.Page
	Sections []Section
	Keeps    bool // text outside its sections is the team's, even if it once had markers
}

// A Section of a draft becomes a part of the record.
type Section struct {
	page.Span
	Name    string
	Heading []string // nil for the text before the first
}

// AfterHead returns the first line after the title and the labelled lines below it.
// Filed records have any other label in their opening part, so this list must not grow.
func AfterHead(p *page.Page) int {
	from := p.Body
	if title := p.Next(0, page.IsTitle); title < p.Next(0, page.IsSection) {
		from = title + 1
	}
	return p.Next(from, func(l page.Line) bool {
		match := page.Labelled().FindStringSubmatch(l.Text)
		return !l.Blank() && (match == nil || !slices.Contains([]string{"date", "status", "deciders"}, strings.ToLower(match[1])))
	})
}

// NewDraft cuts a record, from a line on, at its second-level headings, and at those below
// Decision Outcome. Status gets no markers, which adr-tools would show as its text.
func NewDraft(p *page.Page, from int) *Draft {
	d := &Draft{Page: p}
	current, top, taken := Section{Span: page.Span{From: from}, Name: "opening"}, "", map[string]int{}
	finish := func(to int) {
		current.Span = p.Trim(page.Span{From: current.From, To: to})
		if current.From < current.To && current.Name != "status" {
			taken[current.Name]++
			if taken[current.Name] > 1 {
				current.Name += fmt.Sprintf(".%d", taken[current.Name])
			}
			d.Sections = append(d.Sections, current)
		}
	}
	for i := from; i < len(p.Lines); i++ {
		if l := p.Lines[i]; strings.HasPrefix(l.Text, "#") && (l.Level == 2 || l.Level == 3 && top == "decision-outcome") {
			finish(i)
			current = Section{page.Span{From: i + 1}, page.Slug(l.Heading()), []string{l.Text}}
			if l.Level == 2 {
				top = current.Name
			}
		}
	}
	finish(len(p.Lines))
	return d
}

func (d *Draft) marked(s Section) []string {
	return slices.Concat([]string{marker.Line(marker.Begin, s.Name)}, d.Texts(s.Span), []string{marker.Line(marker.End)})
}

// Record returns the draft with its markers, and enters its checksums in the ledger.
func (d *Draft) Record(l marker.Ledger) (*page.Page, error) {
	p := page.New(d.Path, string(d.File().Data))
	for _, s := range slices.Backward(d.Sections) {
		p.Splice(s.Span, d.marked(s)...)
		l[marker.PartPrefix+s.Name] = marker.Checksum(d.Texts(s.Span)...)
	}
	p.Classify()
	m, err := marker.Read(p)
	if err != nil {
		return nil, fmt.Errorf("the template leaves a code block open, or holds a marker: %w", err)
	}
	for name, s := range p.Fields(m.Spans()...) {
		l[marker.FieldPrefix+name] = marker.Checksum(p.Texts(s)...)
	}
	p.Insert(len(p.Lines), l.Line(marker.Record))
	return p, nil
}
