// Package summary writes Markdown for a pull request. Whatever it is given stays
// text, mentions nobody, and is cut to what a forge takes as a comment.
package summary

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

// mostBytes is what GitHub takes as a comment. It counts characters, of which there are no more than bytes.
const mostBytes = 65_536

// mostRows bounds each list and table.
const mostRows = 50

// A Page is a summary in the making.
type Page struct {
	title, headline string
	parts           []func(*writer)
}

// An Item is one entry of a list.
type Item struct {
	State, Text string
	Detail      string // a diff or a traceback
}

// New begins a page with its title and its finding.
func New(title, headline string) *Page { return &Page{title: title, headline: headline} }

// List adds items.
func (p *Page) List(items []Item) { p.parts = append(p.parts, func(w *writer) { w.list(items) }) }

// Table adds a table, whose rows are called by the plural noun.
func (p *Page) Table(t *exhibit.Table, rows string) {
	p.parts = append(p.parts, func(w *writer) { w.table(t, rows) })
}

// End adds notes, and returns the page. Until it fits, details are cut shorter, then other texts, and then the lists and tables.
func (p *Page) End(notes []string) []byte {
	const longest, shortest, longestHeadline = 16_000, 250, 4000
	for room := (room{rows: mostRows, text: longest, detail: longest}); ; {
		w := &writer{room: room}
		fmt.Fprintf(w, "### %s\n\n**%s**\n\n", escape(cut(p.title, shortest)), escape(cut(p.headline, longestHeadline)))
		for _, part := range p.parts {
			if room.rows > 0 {
				part(w)
			}
		}
		for _, note := range notes[:min(len(notes), room.rows)] {
			fmt.Fprintf(w, "\n> %s\n", w.plain(note))
		}
		switch {
		case w.Len() <= mostBytes || room.rows == 0:
			return w.Bytes()
		case room.detail > shortest:
			room.detail /= 2
		case room.text > shortest:
			room.text /= 2
		default:
			room.rows /= 2
		}
	}
}

// room is the most rows of a list or table, and the most characters of a text and of a detail.
type room struct{ rows, text, detail int }

// A writer writes a page within some room.
type writer struct {
	bytes.Buffer
	room
}

// escape adds a word joiner, which keeps a forge from taking "@name" for a mention.
func escape(s string) string { return strings.ReplaceAll(render.EscapeMarkdown(s), "@", "@\u2060") }

func cut(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	return string([]rune(s)[:most]) + "…"
}

func (w *writer) plain(s string) string { return escape(cut(s, w.text)) }

func (w *writer) list(items []Item) {
	for _, item := range items[:min(len(items), w.rows)] {
		fmt.Fprintf(w, "- **%s** %s\n", w.plain(item.State), w.plain(item.Text))
		if item.Detail != "" {
			indent := strings.NewReplacer("\r\n", "\n      ", "\r", "\n      ", "\n", "\n      ")
			fmt.Fprintf(w, "\n      %s\n\n", indent.Replace(cut(strings.TrimSpace(item.Detail), w.detail)))
		}
	}
	if len(items) > w.rows {
		fmt.Fprintf(w, "- and %d more\n", len(items)-w.rows)
	}
}

func (w *writer) table(t *exhibit.Table, rows string) {
	head, rule := "|", "|"
	for _, c := range t.Columns {
		head += " " + w.plain(c.Title) + " |"
		if c.Numeric {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	fmt.Fprintf(w, "\n%s\n%s\n", head, rule)
	for _, row := range t.Rows[:min(len(t.Rows), w.rows)] {
		for _, cell := range row {
			fmt.Fprintf(w, "| %s ", w.plain(cell.Text))
		}
		w.WriteString("|\n")
	}
	if len(t.Rows) > w.rows {
		fmt.Fprintf(w, "\nThese are the first %d of %d %s.\n", w.rows, len(t.Rows), rows)
	}
	if t.Note != "" {
		fmt.Fprintf(w, "\n%s\n", w.plain(t.Note))
	}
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
