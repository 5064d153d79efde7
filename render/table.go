package render

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strconv"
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
	return markdownTable(*detach(t, func(_, _ int, c *exhibit.Cell) { c.Link, c.BelowLink = "", "" }), nil)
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

// table writes t's head and body. Cells are most of what a report holds, so it does
// so by hand, which takes a tenth of a template's time, and tersely: the body has
// the classes of its columns, and a cell's end tag, which HTML lets go, is left out.
func (w *htmlWriter) table(t exhibit.Table) template.HTML {
	var b strings.Builder
	b.Grow(20 * len(t.Columns) * (len(t.Rows) + 2))
	open := func(tag string, classes ...string) {
		b.WriteString(tag)
		switch class := strings.Join(strings.Fields(strings.Join(classes, " ")), " "); {
		case strings.Contains(class, " "):
			b.WriteString(` class="` + class + `"`)
		case class != "":
			b.WriteString(" class=" + class)
		}
		b.WriteByte('>')
	}
	classes := columnClasses(t)
	var columns []string
	b.WriteString("<thead><tr>")
	for i, c := range t.Columns {
		open("<th scope=col", classes[i])
		b.WriteString(htmlLink(c.Title, ""))
		if classes[i] != "" {
			columns = append(columns, classes[i]+strconv.Itoa(i+1))
		}
		if i > 0 && classes[i-1] == "r" && classes[i] != "r" {
			columns = append(columns, "g"+strconv.Itoa(i+1))
		}
	}
	w.columns = append(w.columns, columns...)
	open("</tr></thead>\n<tbody", columns...)
	for n, row := range t.Rows {
		b.WriteString("<tr")
		if id := cell(row, 0).Anchor; id != "" {
			b.WriteString(` id="` + id + `"`)
		}
		if first := cell(row, 0); n > 0 && first.Text != "" && alike(first, cell(t.Rows[n-1], 0)) {
			b.WriteString(" class=a") // rows that begin alike are set as one group
		}
		b.WriteByte('>')
		for i := range t.Columns {
			c, marker := cell(row, i), ""
			if c.Named {
				marker = strings.TrimPrefix(w.palette.Class(c.Text), "m ")
			}
			tag := "<td"
			if i > 0 && c.Anchor != "" {
				tag += ` id="` + c.Anchor + `"`
			}
			open(tag, html.EscapeString(string(c.Tone)), marker)
			b.WriteString(htmlLink(c.Text, c.Link))
			if c.Below != "" {
				b.WriteString(" <small>" + htmlLink(c.Below, c.BelowLink) + "</small>")
			}
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody>")
	return template.HTML(b.String())
}

// columnStyles has the style of each class of column; "g" is text that follows numbers.
var columnStyles = map[string]string{
	"r":  "text-align:right;--wrap:nowrap",
	"w":  "--wrap:normal;--break:anywhere;--least:9em",
	"ww": "--wrap:normal;--break:anywhere;--least:var(--long)",
	"g":  "padding-left:var(--gap)",
}

// columnCSS defines the classes that the tables have used: "r3" sets the third column as "r".
func (w *htmlWriter) columnCSS() string {
	var b strings.Builder
	for _, class := range slices.Compact(slices.Sorted(slices.Values(w.columns))) {
		kind := strings.TrimRight(class, "0123456789")
		fmt.Fprintf(&b, ".%s td:nth-child(%s){%s}", class, class[len(kind):], columnStyles[kind])
	}
	return b.String()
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
