package render

import (
	"bytes"
	"errors"
	"html/template"
	texttemplate "text/template"

	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/templates"
)

// An IndexEntry is one study in a folder's index.
type IndexEntry struct {
	Title, Status, Date string
	Winner              string // "" when there is none
	Label               string // how firm the choice is, as in exhibit.Verdict
	Caveats             []string

	// HTMLLink and MarkdownLink are the reports' paths relative to the index,
	// not escaped; "" for a form that was not written.
	HTMLLink, MarkdownLink string

	Error string // why the study did not run, or ""
}

type indexData struct {
	Title   string
	CSS     template.CSS
	Entries []IndexEntry
}

// Index returns a page that lists studies in the order given, in both forms.
func Index(entries []IndexEntry) (html, md []byte, err error) {
	data := indexData{Title: "Decisions", CSS: template.CSS(templates.ReportCSS)}
	for _, e := range entries {
		data.Entries = append(data.Entries, IndexEntry{
			plain.Line(e.Title), plain.Line(e.Status), plain.Line(e.Date), plain.Line(e.Winner), plain.Line(e.Label), lines(e.Caveats),
			link(e.HTMLLink), link(e.MarkdownLink), plain.Block(e.Error),
		})
	}
	// The layouts are built in, so they parse.
	var page, text bytes.Buffer
	err = errors.Join(
		template.Must(parseHTML(templates.IndexHTML, nil)).Execute(&page, data),
		texttemplate.Must(parseMarkdown(nil, templates.IndexMarkdown)).Execute(&text, data),
	)
	return mark(page.Bytes()), mark(text.Bytes()), err
}
