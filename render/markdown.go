package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/prose"
	"github.com/assay/assay/templates"
)

// MarkdownOptions says how to write the Markdown form.
type MarkdownOptions struct {
	// FigureDir is the folder for figures, relative to the report. "" embeds them.
	FigureDir string
	// SVGDir is the folder for the SVG figures of cells where others are embedded. "" embeds those too.
	SVGDir string
	// Layout is the text of a text/template, or "" for the built-in one.
	Layout string
}

// A File is one that a report links to.
type File struct {
	Path string // relative to the report, with slashes; begins with FigureDir or SVGDir
	Data []byte
}

// EscapeMarkdown returns one line of Markdown that reads as s, in a paragraph,
// a heading, a list or a table.
func EscapeMarkdown(s string) string { return prose.Escape(s) }

// markdownData is what a Markdown layout is given.
type markdownData struct {
	summary
	Body    string // the author's text with the exhibits in place
	Options string // the table of options against criteria, or ""
}

func parseMarkdown(links exhibit.Links, layouts ...string) (t *template.Template, err error) {
	t = template.New("layout").Funcs(template.FuncMap{
		"escape": EscapeMarkdown, "code": prose.CodeSpan, "join": strings.Join, "capitalize": Capitalize,
		"linked": func(text string) string { return linkedMarkdown(links, text) },
	})
	for _, layout := range layouts {
		if t, err = t.Parse(layout); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// link returns a relative path as a link's destination.
func link(file string) string { return (&url.URL{Path: filepath.ToSlash(file)}).String() }

// A markdownWriter holds the state of one call of Report.Markdown.
type markdownWriter struct {
	*Report
	stash
	dir     string
	svgDir  string
	files   []File
	sources map[*item]string // the address of each chart's picture
}

// Markdown returns the report as GitHub-flavoured Markdown, and the files to
// write beside it.
func (r *Report) Markdown(opts MarkdownOptions) (md []byte, files []File, err error) {
	t, err := parseMarkdown(r.links, templates.ReportMarkdown, opts.Layout)
	if err != nil {
		return nil, nil, err
	}
	w := &markdownWriter{Report: r, dir: filepath.ToSlash(opts.FigureDir), svgDir: filepath.ToSlash(opts.SVGDir), sources: map[*item]string{}}
	if err := w.placeCharts(); err != nil {
		return nil, nil, err
	}
	blocks := make([]string, len(r.blocks))
	for i, b := range r.blocks {
		blocks[i] = w.block(b)
	}
	body := strings.Trim(r.prose.Markdown(blocks, w.locate), "\n")
	if r.why != nil {
		body = w.exhibit(r.why) + "\n" + body
	}
	if r.page.Study.Anchor != "" {
		body = markdownAnchor(r.titleID) + "\n\n" + body
	}
	data := markdownData{summary: r.summary(), Body: body}
	if r.options != nil {
		data.Options = markdownTable(*r.options, r.links)
	}
	var out bytes.Buffer
	if err := t.Execute(&out, data); err != nil {
		return nil, nil, err
	}
	return w.expand(mark(out.Bytes())), w.files, nil
}

// placeCharts gives each chart an address. A file is SVG, which is small and
// sharp. An embedded chart is PNG: goldmark and other careful viewers drop an
// SVG data URI, since it could hold a script.
func (w *markdownWriter) placeCharts() error {
	charts := w.charts()
	if w.dir != "" {
		for _, it := range charts {
			w.sources[it] = w.file(w.dir, it.file+".svg", it.drawing.SVG())
		}
		return nil
	}
	pictures := make([][]byte, len(charts))
	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	for i, it := range charts {
		drawing.Go(func() (err error) {
			pictures[i], err = w.remember("png 1", it.drawing.SVG(), it.drawing.PNG)
			return err
		})
	}
	err := drawing.Wait()
	for i, it := range charts {
		w.sources[it] = "data:image/png;base64," + w.token(base64.StdEncoding.AppendEncode(nil, pictures[i]))
	}
	return err
}

// file adds a file to a folder of figures and returns its address.
func (w *markdownWriter) file(dir, name string, data []byte) string {
	name = path.Join(dir, name)
	if !slices.ContainsFunc(w.files, func(f File) bool { return f.Path == name }) {
		w.files = append(w.files, File{name, data})
	}
	return link(name)
}

// locate returns the address of one of the author's pictures.
func (w *markdownWriter) locate(p *prose.Picture) string {
	switch {
	case w.dir != "":
		return w.file(w.dir, p.FileName(), p.Data)
	case p.Kind == "svg":
		return "" // its path has a better chance of being shown than its data URI
	}
	return p.URI()
}

func (w *markdownWriter) block(b block) string {
	var parts []string
	if b.code != "" {
		parts = append(parts, fold(b.Folded(), b.Title, prose.Fenced(b.lang, b.code)))
	}
	for _, it := range b.items {
		parts = append(parts, w.exhibit(it))
	}
	return strings.Join(parts, "\n")
}

// fold puts content under a summary. A viewer without HTML shows it unfolded.
func fold(folded bool, summary, content string) string {
	if !folded {
		return content
	}
	summary = strings.ReplaceAll(template.HTMLEscapeString(summary), "{", "&#123;")
	return "<details><summary>" + summary + "</summary>\n\n" + content + "\n</details>\n"
}

func (w *markdownWriter) exhibit(it *item) string {
	var content, caption string
	switch {
	case it.Table != nil:
		content = w.token([]byte(strings.TrimSuffix(markdownTable(*it.Table, w.links), "\n"))) + "\n"
	case it.Chart != nil:
		content = w.figure(it)
	case it.Picture != nil:
		content = "![" + prose.EscapeInline(it.alt()) + "](" + w.pictureAddress(it) + ")\n"
	case it.Verdict != nil:
		content = w.verdict(w.inPlace(it.Verdict))
	case it.markdown != nil:
		content = strings.Trim(it.markdown.Markdown(nil, w.locate), "\n") + "\n"
	case it.Text != nil:
		content = markdownText(it.Text)
	}
	switch {
	case it.label != "":
		caption = strings.TrimSpace(fmt.Sprintf(`<a id="%s"></a>**%s.** %s`, it.id, it.label, prose.EscapeInline(it.Caption))) + "\n\n"
	case it.id != "":
		caption = markdownAnchor(it.id) + strong(it.Caption, "") + "\n\n"
	case it.Caption != "":
		caption = strong(it.Caption, "\n\n")
	}
	return caption + fold(it.Folded, "Show", content)
}

func markdownAnchor(id string) string {
	if id == "" {
		return ""
	}
	return `<a id="` + id + `"></a>`
}

// strong returns s in bold, followed by after, or nothing if s is empty.
func strong(s, after string) string {
	s = strings.TrimSpace(prose.EscapeInline(s))
	if s == "" {
		return ""
	}
	return "**" + s + "**" + after
}

func (w *markdownWriter) figure(it *item) string {
	notes := []string{it.drawing.Note}
	if w.dir == "" {
		for i, text := range it.drawing.Unprintable() {
			notes = append(notes, fmt.Sprintf("[%d] %s", i+1, text))
		}
	}
	figure := "![" + prose.EscapeInline(it.alt()) + "](" + w.sources[it] + ")\n"
	if note := EscapeMarkdown(strings.Join(notes, " ")); note != "" {
		figure += "\n" + note + "\n"
	}
	return figure
}

func (w *markdownWriter) verdict(v *exhibit.Verdict) string {
	var quote strings.Builder
	quote.WriteString("> " + strong(v.Label, ". ") + linkedMarkdown(w.links, v.Sentence) + "\n")
	for _, q := range v.Requirements {
		outcome := "Met"
		if q.InDoubt {
			outcome = "**Cannot tell**"
		} else if !q.Met {
			outcome = "**Missed**"
		}
		quote.WriteString(strings.TrimSuffix("> - "+outcome+": "+prose.CodeSpan(q.Text)+" · "+linkedMarkdown(w.links, q.Detail), " · ") + "\n")
	}
	return quote.String()
}

func markdownText(t *exhibit.Text) string {
	before, between := "", "\n\n"
	switch t.Style {
	case exhibit.Verbatim, exhibit.Markdown:
		return prose.Fenced("text", verbatim(t.Body))
	case exhibit.Diff:
		return prose.Fenced("diff", verbatim(t.Body))
	case exhibit.List:
		before, between = "- ", "\n"
	case exhibit.Note:
		before, between = "> ", "\n>\n"
	}
	lines := textLines(t.Body)
	for i, line := range lines {
		lines[i] = before + EscapeMarkdown(line)
	}
	return strings.Join(lines, between) + "\n"
}
