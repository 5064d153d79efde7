package render

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/chart"
	"github.com/assay/assay/render/internal/highlight"
	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/render/internal/prose"
	"github.com/assay/assay/templates"
)

// htmlData is what an HTML layout is given.
type htmlData struct {
	summary
	TitleID  string
	CSS      template.CSS
	Body     template.HTML // the author's text with the exhibits in place
	Options  *optionsView  // nil if the first screen has no table
	Contents []prose.Heading
	Evidence template.HTML // a link that holds the report's JSON
	Samples  template.HTML // a link that holds the samples as CSV, or ""
}

// An optionsView is the table of options against criteria.
type optionsView struct {
	Content template.HTML // its head and body
	Note    string
	Wide    bool // it needs more room than the text has
}

// narrowColumns is how many columns of options fit the width of the text.
const narrowColumns = 9

// parseHTML reads a layout, which may call and redefine the built-in parts.
func parseHTML(layout string, links exhibit.Links) (*template.Template, error) {
	t, err := template.New("layout").Funcs(template.FuncMap{
		"join": strings.Join, "capitalize": Capitalize,
		"linked": func(text string) template.HTML { return linkedHTML(links, text) },
	}).Parse(templates.ReportHTML)
	if err != nil || layout == "" {
		return t, err
	}
	return t.Parse(layout)
}

// HTML returns the report as one page that asks for nothing else. The layout is
// the text of an html/template, or "" for the built-in one. Whatever the layout,
// the page carries the evidence.
func (r *Report) HTML(layout string) ([]byte, error) {
	var packed []byte
	var packing errgroup.Group
	packing.Go(func() (err error) {
		packed, err = r.packEvidence()
		return err
	})
	var samples string
	packing.Go(func() (err error) {
		samples, err = r.samplesLink()
		return err
	})
	w := &htmlWriter{Report: r}
	body, err := w.body(layout)
	if err := errors.Join(err, packing.Wait()); err != nil {
		return nil, err
	}
	evidence := evidenceLink(&w.stash, r.page.Study.Name, packed)
	data := htmlData{
		summary: r.summary(), TitleID: r.titleID, Body: template.HTML(body), Contents: r.contents(), Evidence: template.HTML(evidence), Samples: template.HTML(samples),
	}
	if t := r.options; t != nil {
		data.Options = &optionsView{w.table(*t), plain.Line(t.Note), len(t.Columns) > narrowColumns}
	}
	data.CSS = template.CSS(templates.ReportCSS + r.palette.CSS() + w.columnCSS())
	var out bytes.Buffer
	if err := w.layout.Execute(&out, data); err != nil {
		return nil, err
	}
	if before, after, found := bytes.Cut(out.Bytes(), []byte(evidence)); !found {
		out.WriteString("<p hidden>" + evidence + "</p>\n")
	} else if evidence != "" && bytes.Contains(after, []byte(evidence)) {
		// Both the summary and the provenance offer it, but a page holds it once.
		once := slices.Concat(before, []byte(evidence), bytes.ReplaceAll(after, []byte(evidence), []byte(`<a href="#`+r.titleID+`">JSON</a>`)))
		out = *bytes.NewBuffer(once)
	}
	if layout != "" {
		out.WriteString(ownLayout + "\n")
	}
	return w.expand(mark(out.Bytes())), nil
}

// An htmlWriter holds the state of one call of Report.HTML.
type htmlWriter struct {
	*Report
	stash
	layout  *template.Template
	columns []string // the classes of columns that its tables use
}

// contents lists the sections for the contents: the author's top ones, then ours.
func (r *Report) contents() (sections []prose.Heading) {
	for _, h := range r.prose.Headings {
		if h.Level <= 2 {
			sections = append(sections, h)
		}
	}
	if len(r.page.Consequences) > 0 {
		sections = append(sections, prose.Heading{Level: 2, ID: consequencesID, Text: r.consequencesTitle()})
	}
	return append(sections, prose.Heading{Level: 2, ID: provenanceID, Text: "Provenance"})
}

func (w *htmlWriter) body(layout string) (body string, err error) {
	if w.layout, err = parseHTML(layout, w.links); err != nil {
		return "", err
	}
	blocks := make([]string, len(w.blocks))
	for i, b := range w.blocks {
		if blocks[i], err = w.block(b); err != nil {
			return "", err
		}
	}
	var why string
	if w.why != nil {
		if why, err = w.block(block{items: []*item{w.why}}); err != nil {
			return "", err
		}
	}
	body, err = w.prose.HTML(blocks)
	return why + body, err
}

// Code returns the block's code, coloured.
func (b block) Code() template.HTML { return template.HTML(highlight.HTML(b.lang, b.code)) }

func (w *htmlWriter) block(b block) (string, error) {
	var out strings.Builder
	if b.code != "" {
		if err := w.layout.ExecuteTemplate(&out, "code", b); err != nil {
			return "", err
		}
	}
	for _, it := range b.items {
		view, err := w.view(it)
		if err == nil {
			view.Content = template.HTML(w.token([]byte(view.Content)))
			err = w.layout.ExecuteTemplate(&out, "exhibit", view)
		}
		if err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// exhibitView is what the "exhibit" part is given. Kind says which fields are set.
type exhibitView struct {
	Kind               string // "table", "chart", "verdict" or a text's style
	ID, Label, Caption string
	Folded             bool
	Tone               exhibit.Tone
	Note               string
	Content            template.HTML
	Lines              []string
	Legend             []chart.Key
	Columns            int
	Verdict            *exhibit.Verdict
}

// detail reports whether an exhibit is among the detail behind a decision: a
// table, once the first screen has its own, or a chart, once another shows why,
// unless it is the main one of its stage.
// A drawing in characters that has a caption counts as a chart.
func (r *Report) detail(it *item) bool {
	if it.Text != nil && it.Text.Style == exhibit.Verbatim && it.Caption != "" {
		return r.options != nil && r.why != nil && !it.chosen
	}
	if r.options == nil || r.page.Quoted != "" || it.label == "" || it.chosen || it.Main || it == r.why {
		return false
	}
	return it.Table != nil || r.why != nil
}

func (w *htmlWriter) view(it *item) (v exhibitView, err error) {
	v = exhibitView{ID: it.id, Label: it.label, Caption: plain.Line(it.Caption), Folded: it.Folded || w.detail(it)}
	switch {
	case it.Table != nil:
		table := *it.Table
		v.Kind, v.Content, v.Note = "table", w.table(table), plain.Line(table.Note)
	case it.Chart != nil:
		d := it.drawing
		v.Kind, v.Content, v.Note, v.Columns = "chart", template.HTML(d.Inline()), d.Note, d.Columns
		v.Legend = d.Legend
	case it.Picture != nil:
		v.Kind, v.Content = "markdown", it.pictureHTML() // which every layout shows as it is
	case it.Verdict != nil:
		v.Kind, v.Verdict = "verdict", w.inPlace(it.Verdict)
	case it.markdown != nil:
		var content string
		content, err = it.markdown.HTML(nil)
		v.Kind, v.Content = "markdown", template.HTML(content)
	case it.Text != nil:
		v.setText(it.Text)
	}
	return v, err
}

func (v *exhibitView) setText(t *exhibit.Text) {
	v.Kind, v.Tone = string(t.Style), t.Tone
	switch t.Style {
	case exhibit.Verbatim, exhibit.Markdown, exhibit.Diff:
		var b strings.Builder
		for line := range strings.Lines(verbatim(t.Body)) {
			escaped := template.HTMLEscapeString(line)
			if tone := diffTone(t.Style, line); tone != exhibit.Plain {
				escaped = fmt.Sprintf(`<span class="%s">%s</span>`, tone, escaped)
			}
			b.WriteString(escaped)
		}
		v.Kind, v.Content = "verbatim", template.HTML(b.String())
	default:
		v.Lines = textLines(t.Body)
	}
}

func verbatim(body string) string { return strings.Trim(plain.Block(body), "\n") }

func diffTone(style exhibit.Style, line string) exhibit.Tone {
	switch {
	case style == exhibit.Diff && strings.HasPrefix(line, "-"):
		return exhibit.Bad
	case style == exhibit.Diff && strings.HasPrefix(line, "+"):
		return exhibit.Good
	}
	return exhibit.Plain
}
