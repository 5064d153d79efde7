package render

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/render/internal/prose"
)

// A place is where an anchor is: an exhibit, or a cell of its table.
type place struct {
	*item
	cell        *exhibit.Cell // nil for the whole exhibit
	row, column int
}

// A linker turns anchors into ids. Only a row that is linked to gets one.
type linker struct {
	*Report
	places map[[2]string]place // by stage and anchor
}

// sought returns the stages in which one seeks an anchor, in order.
func (r *Report) sought(stage string) []string {
	return append([]string{stage}, r.page.RestsOn[stage]...)
}

// link resolves all links. After it, each Anchor and Link in the report's own
// copy of a table is an id, or empty.
func (r *Report) link() {
	l := linker{r, map[[2]string]place{}}
	for _, it := range r.items {
		l.add(it.Anchor, place{item: it})
		if it.Table != nil {
			it.Table = detach(*it.Table, func(row, column int, c *exhibit.Cell) { l.add(c.Anchor, place{it, c, row, column}) })
		}
	}
	if v := r.page.Verdict; v != nil && v.Options != nil {
		r.options = detach(*v.Options, func(int, int, *exhibit.Cell) {})
		l.cells(cmp.Or(r.page.Quoted, r.decider()), r.options)
	}
	r.links = exhibit.Links{}
	for _, it := range r.items {
		if it.Table != nil {
			l.cells(it.stage, it.Table)
		}
		for text, links := range it.Links {
			l.text(it.stage, text, links)
		}
	}
}

// decider returns the id of the stage whose verdict the report leads with, or "".
func (r *Report) decider() string {
	for _, it := range r.items {
		if it.Verdict != nil && it.Verdict == r.page.Verdict {
			return it.stage
		}
	}
	return ""
}

// detach returns a copy of t as it is shown, without anchors. Each cell is
// visited while it has its own.
func detach(t exhibit.Table, visit func(row, column int, c *exhibit.Cell)) *exhibit.Table {
	t = shown(t)
	t.Rows = slices.Clone(t.Rows)
	for n, row := range t.Rows {
		t.Rows[n] = slices.Clone(row)
		for i := range row {
			visit(n, i, &t.Rows[n][i])
			t.Rows[n][i].Anchor = ""
		}
	}
	return &t
}

func (l linker) add(anchor string, p place) {
	if key := [2]string{p.stage, anchor}; anchor != "" && l.places[key].item == nil {
		l.places[key] = p
	}
}

// id returns the id of an anchor as a stage sees it, or "".
func (l linker) id(stage, anchor string) string {
	if anchor == "" {
		return ""
	}
	for _, s := range l.sought(stage) {
		p, found := l.places[[2]string{s, anchor}]
		if !found {
			continue
		}
		if p.id == "" {
			p.id = fmt.Sprintf("exhibit-%d", slices.Index(l.items, p.item)+1)
			l.folio.Reserve(p.id)
		}
		if p.cell == nil {
			return p.id
		}
		// A figure is its own target, so that a narrow screen scrolls to its column too.
		target, id := &p.Table.Rows[p.row][0], fmt.Sprintf("%s-row-%d", p.id, p.row+1)
		if p.column > 0 && p.column < len(p.Table.Columns) && p.Table.Columns[p.column].Numeric {
			target, id = p.cell, fmt.Sprintf("%s-%d", id, p.column+1)
		}
		target.Anchor = id
		l.folio.Reserve(id)
		return id
	}
	return ""
}

func (l linker) cells(stage string, t *exhibit.Table) {
	for _, row := range t.Rows {
		for i := range row {
			row[i].Link, row[i].BelowLink = l.id(stage, row[i].Link), l.id(stage, row[i].BelowLink)
		}
	}
}

func (l linker) text(stage, text string, links []exhibit.Link) {
	var resolved []exhibit.Link
	for _, link := range links {
		resolved = append(resolved, exhibit.Link{Text: plain.Line(link.Text), To: l.id(stage, link.To), Named: link.Named})
	}
	if text = plain.Line(text); l.links[text] == nil || stage == l.decider() {
		l.links[text] = resolved
	}
}

// spans cuts a text into its linked words and those between, which lead nowhere.
func spans(links exhibit.Links, text string) (parts []exhibit.Link) {
	text = plain.Line(text)
	for _, link := range links[text] {
		if before, after, found := strings.Cut(text, link.Text); found && link.Text != "" {
			parts, text = append(parts, exhibit.Link{Text: before}, link), after
		}
	}
	return append(parts, exhibit.Link{Text: text})
}

func htmlLink(text, id string) string {
	if text = html.EscapeString(plain.Line(text)); id == "" || text == "" {
		return text
	}
	return `<a href="#` + id + `">` + text + "</a>"
}

func markdownLink(text, id string) string {
	if text = prose.EscapeInline(text); id == "" || text == "" {
		return text
	}
	return "[" + text + "](#" + id + ")"
}

// linkedHTML returns a text with its links.
func linkedHTML(links exhibit.Links, text string) template.HTML {
	var b strings.Builder
	for _, part := range spans(links, text) {
		if part.Named {
			b.WriteString("<i>" + htmlLink(part.Text, part.To) + "</i>")
		} else {
			b.WriteString(htmlLink(part.Text, part.To))
		}
	}
	return template.HTML(b.String())
}

// linkedMarkdown is EscapeMarkdown for a text with its links.
func linkedMarkdown(links exhibit.Links, text string) string {
	var b strings.Builder
	for _, part := range spans(links, text) {
		switch {
		case part.Named:
			b.WriteString("*" + markdownLink(part.Text, part.To) + "*")
		case b.Len() == 0 && part.To == "":
			b.WriteString(EscapeMarkdown(part.Text))
		default:
			b.WriteString(markdownLink(part.Text, part.To))
		}
	}
	return b.String()
}

// lead moves to the front the chart that shows why, if the decision has one.
func (r *Report) lead() {
	for _, stage := range r.sought(r.decider()) {
		for _, it := range r.stages[stage] {
			if it.Why && it.Chart != nil {
				r.why = cmp.Or(r.why, it)
			}
		}
	}
	if i := slices.Index(r.items, r.why); i >= 0 {
		r.why.Folded = false
		r.items = slices.Insert(slices.Delete(r.items, i, i+1), 0, r.why)
	}
}
