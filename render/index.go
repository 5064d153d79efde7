package render

import (
	"bytes"
	"html/template"

	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/templates"
)

// An IndexEntry is one study in a folder's index.
type IndexEntry struct {
	Title, Status, Date string
	Winner              string // "" when there is none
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
			plain.Line(e.Title), plain.Line(e.Status), plain.Line(e.Date), plain.Line(e.Winner), lines(e.Caveats),
			link(e.HTMLLink), link(e.MarkdownLink), plain.Block(e.Error),
		})
	}
	var page, text bytes.Buffer
	htmlLayout, err := parseHTML(templates.IndexHTML)
	if err != nil {
		return nil, nil, err
	}
	if err := htmlLayout.Execute(&page, data); err != nil {
		return nil, nil, err
	}
	markdownLayout, err := parseMarkdown(templates.IndexMarkdown)
	if err != nil {
		return nil, nil, err
	}
	if err := markdownLayout.Execute(&text, data); err != nil {
		return nil, nil, err
	}
	return mark(page.Bytes()), mark(text.Bytes()), nil
}
