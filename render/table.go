package render

import (
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/prose"
)

// maxRows is the most rows of one table that any format shows.
const maxRows = 2000

// shown returns t cut to maxRows, with a note that says so.
func shown(t exhibit.Table) exhibit.Table {
	if len(t.Rows) > maxRows {
		t.Note = strings.TrimSpace(cutNote(len(t.Rows)) + " " + t.Note)
		t.Rows = t.Rows[:maxRows]
	}
	return t
}

func cutNote(rows int) string {
	return fmt.Sprintf("The first %s of %s rows are shown.", unit.Count(maxRows), unit.Count(rows))
}

// cell returns a row's cell in a column, or an empty one if the row is short.
func cell(row []exhibit.Cell, column int) exhibit.Cell {
	if column < len(row) {
		return row[column]
	}
	return exhibit.Cell{}
}

// MarkdownTable returns t as a GitHub-flavoured table, followed by its note.
// It stands outside a report, so it has no links.
func MarkdownTable(t exhibit.Table) string {
	return markdownTable(*detach(t, func(_ int, c *exhibit.Cell) { c.Link, c.BelowLink = "", "" }), nil)
}

func markdownTable(t exhibit.Table, links exhibit.Links) string {
	var b strings.Builder
	b.Grow(14 * len(t.Columns) * (len(t.Rows) + 2))
	line := func(text func(column int) string) {
		for i := range t.Columns {
			b.WriteString("| ")
			b.WriteString(text(i))
			b.WriteByte(' ')
		}
		b.WriteString("|\n")
	}
	if len(t.Columns) > 0 {
		line(func(i int) string { return prose.EscapeInline(t.Columns[i].Title) })
		line(func(i int) string {
			if t.Columns[i].Numeric {
				return "--:"
			}
			return "---"
		})
		for _, row := range t.Rows {
			line(func(i int) string {
				c := cell(row, i)
				text := markdownAnchor(c.Anchor) + markdownLink(c.Text, c.Link)
				if c.Below != "" {
					text += " <br>" + markdownLink(c.Below, c.BelowLink)
				}
				return text
			})
		}
	}
	if t.Note != "" {
		b.WriteString("\n" + linkedMarkdown(links, t.Note) + "\n")
	}
	return b.String()
}

// Lengths of a cell's text, in bytes.
const (
	shortCell = 24 // up to this it is kept on one line
	longCell  = 48 // beyond this its column is kept wide enough to read
)

// htmlTable writes t's head and body. It does so by hand since a template takes
// ten times as long, and cells are most of what a report holds.
func (r *Report) htmlTable(t exhibit.Table) template.HTML {
	var b strings.Builder
	b.Grow(30 * len(t.Columns) * (len(t.Rows) + 2))
	write := func(tag, class, text, link string) {
		b.WriteString(tag)
		if class = strings.TrimSpace(class); class != "" {
			b.WriteString(` class="`)
			b.WriteString(class)
			b.WriteByte('"')
		}
		b.WriteByte('>')
		b.WriteString(htmlLink(text, link))
	}
	classes := columnClasses(t)
	b.WriteString("<thead><tr>")
	for i, c := range t.Columns {
		write(`<th scope="col"`, classes[i], c.Title, "")
		b.WriteString("</th>")
	}
	b.WriteString("</tr></thead>\n<tbody>")
	for n, row := range t.Rows {
		if id := cell(row, 0).Anchor; id != "" {
			b.WriteString(`<tr id="` + id + `">`)
		} else {
			b.WriteString("<tr>")
		}
		for i := range t.Columns {
			c, class := cell(row, i), classes[i]
			if c.Tone != exhibit.Plain {
				class += " " + html.EscapeString(string(c.Tone))
			}
			if i == 0 && n > 0 && c.Text != "" && alike(c, cell(t.Rows[n-1], 0)) {
				class += " again" // rows that begin alike are set as one group
			}
			if c.Named {
				class += " " + r.palette.Class(c.Text)
			}
			write("<td", class, c.Text, c.Link)
			if c.Below != "" {
				write(" <small", "", c.Below, c.BelowLink)
				b.WriteString("</small>")
			}
			b.WriteString("</td>")
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody>")
	return template.HTML(b.String())
}

func alike(a, b exhibit.Cell) bool {
	a.Anchor = b.Anchor
	return a == b
}

// columnClasses returns "r" for each column of numbers, and "w" or "ww" for one
// whose text may wrap.
func columnClasses(t exhibit.Table) []string {
	classes := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		longest := 0
		for _, row := range t.Rows {
			longest = max(longest, len(cell(row, i).Text), len(cell(row, i).Below))
		}
		switch {
		case c.Numeric:
			classes[i] = "r"
		case longest > longCell:
			classes[i] = "ww"
		case longest > shortCell:
			classes[i] = "w"
		}
	}
	return classes
}
