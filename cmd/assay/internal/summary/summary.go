// Package summary writes Markdown for a pull request. Whatever it is given stays
// text, mentions nobody, and is cut to what a forge takes as a comment.
package summary

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

// mostRows bounds each list and table.
const mostRows = 50

// A Page is a summary in the making.
type Page struct{ b strings.Builder }

// An Item is one entry of a list.
type Item struct {
	State, Text string
	Detail      string // a diff or a traceback
}

// escape adds a word joiner, which keeps a forge from taking "@name" for a mention.
func escape(s string) string { return strings.ReplaceAll(render.EscapeMarkdown(s), "@", "@\u2060") }

// New begins a page with its title and its finding.
func New(title, headline string) *Page {
	p := new(Page)
	fmt.Fprintf(&p.b, "### %s\n\n**%s**\n\n", escape(title), escape(headline))
	return p
}

// List adds items.
func (p *Page) List(items []Item) {
	for _, item := range items[:min(len(items), mostRows)] {
		fmt.Fprintf(&p.b, "- **%s** %s\n", escape(item.State), escape(item.Text))
		if item.Detail != "" {
			indent := strings.NewReplacer("\r\n", "\n      ", "\r", "\n      ", "\n", "\n      ")
			fmt.Fprintf(&p.b, "\n      %s\n\n", indent.Replace(strings.TrimSpace(item.Detail)))
		}
	}
	if len(items) > mostRows {
		fmt.Fprintf(&p.b, "- and %d more\n", len(items)-mostRows)
	}
}

// Table adds a table, whose rows are called by the plural noun.
func (p *Page) Table(t *exhibit.Table, rows string) {
	head, rule := "|", "|"
	for _, c := range t.Columns {
		head, rule = head+" "+escape(c.Title)+" |", rule+map[bool]string{true: "--:|", false: "---|"}[c.Numeric]
	}
	fmt.Fprintf(&p.b, "\n%s\n%s\n", head, rule)
	for _, row := range t.Rows[:min(len(t.Rows), mostRows)] {
		for _, cell := range row {
			fmt.Fprintf(&p.b, "| %s ", escape(cell.Text))
		}
		p.b.WriteString("|\n")
	}
	if len(t.Rows) > mostRows {
		fmt.Fprintf(&p.b, "\nThese are the first %d of %d %s.\n", mostRows, len(t.Rows), rows)
	}
	if t.Note != "" {
		fmt.Fprintf(&p.b, "\n%s\n", escape(t.Note))
	}
}

// End adds notes, and returns the page.
func (p *Page) End(notes []string) []byte {
	for _, note := range notes {
		fmt.Fprintf(&p.b, "\n> %s\n", escape(note))
	}
	return []byte(p.b.String())
}

var pageShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A### .*\n\n\*\*.*\*\*\n` +
		`(?:\n|- \*\*.*\n| {6}.*\n|- and \d+ more\n)*` + // the list
		`(?:\n*(?:\|.*\n)+(?:\nThese are the first .*\n)?(?:\n.*\n)?)*` + // the tables, each with its note
		`(?:\n|> .*\n)*\z`)
})

// IsPage reports whether a text has the shape of a page, from its first line to its last.
func IsPage(text string) bool {
	return pageShape().MatchString(strings.ReplaceAll(text, "\r\n", "\n"))
}
