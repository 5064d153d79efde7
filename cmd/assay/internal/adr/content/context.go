package content

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
)

// context returns the study's opening prose, as Markdown that reads the same
// from the record's folder. values are those of the study's refs.
func (b Bundle) context(values []string, links Links) (string, error) {
	study := page.New(b.Study.Path, "\n"+prose(b.Study, values, b.Path(b.Report(pipeline.Markdown))))
	opening := strings.Join(study.Texts(opening(study)), "\n")
	if opening == "" {
		return "", nil
	}
	// The report's own rendering keeps HTML as text and names the copies of pictures.
	part := &doc.Study{Path: b.Study.Path, Folder: b.Study.Folder, Text: opening + "\n\n" + definitions(study, opening)}
	drawn, err := render.Prepare(render.Page{Study: part})
	if err != nil {
		return "", err
	}
	const fence = "\x01" // which rendered prose never holds
	figures := path.Join(b.Folder, FigureFolder)
	md, _, err := drawn.Markdown(render.MarkdownOptions{FigureDir: figures, Layout: "\n" + fence + "{{.Body}}" + fence})
	if err != nil {
		return "", err
	}
	_, body, _ := strings.Cut(string(md), fence)
	body, _, _ = strings.Cut(body, fence)
	p := page.New("", "\n"+b.relink(body, paths.Link(figures), links))
	for i, l := range p.Lines {
		if _, ok := page.MarkerText(l); ok {
			p.Lines[i].Text = `\` + strings.TrimSpace(l.Text)
		}
	}
	return strings.Join(p.Texts(p.Trim(p.All())), "\n"), nil
}

// blockHeading stands for a live block in prose, which it ends as a heading does.
const blockHeading = "\n\n# block\n\n"

// prose returns the study's text with its values, and without its title and blocks.
func prose(study *doc.Study, values []string, report string) string {
	type splice struct {
		doc.Span
		with string
	}
	var splices []splice
	for _, s := range study.Hidden {
		splices = append(splices, splice{s, ""})
	}
	if study.ConfigSpan != nil {
		splices = append(splices, splice{*study.ConfigSpan, "\n\n# settings\n\n"})
	}
	for _, s := range study.Sources {
		splices = append(splices, splice{s.Span, blockHeading})
	}
	for _, s := range study.Stages {
		splices = append(splices, splice{s.Span, blockHeading})
	}
	for i, ref := range study.Refs {
		with := render.EscapeValue(ref, values[i])
		if ref.Exhibit && ref.Formula {
			with = `\text{the full report}`
		} else if ref.Exhibit {
			with = "[the full report](" + paths.Link(paths.Relative(study.Folder, report)) + ")"
		}
		splices = append(splices, splice{ref.Span, with})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return a.Start - b.Start })
	var out strings.Builder
	at := 0
	for _, s := range splices {
		if s.Start >= at {
			out.WriteString(study.Text[at:s.Start] + s.with)
			at = s.End
		}
	}
	return out.String() + study.Text[at:]
}

// opening returns the first prose up to a heading, if it comes before any stage or source.
func opening(p *page.Page) page.Span {
	from := 0
	for from < len(p.Lines) {
		to := p.Next(from, page.IsHeading)
		if s := p.Trim(page.Span{From: from, To: to}); s.From < s.To {
			return s
		}
		if to == len(p.Lines) || p.Lines[to].Text == strings.TrimSpace(blockHeading) {
			break
		}
		from = to + 1
		if !strings.Contains(p.Lines[to].Text, "#") {
			from++ // its underline
		}
	}
	return page.Span{}
}

var definition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ {0,3}(\[[^\]]+\]):`) })

// definitions returns the footnotes and link definitions that a text uses and lacks.
func definitions(p *page.Page, text string) (found string) {
	text = strings.ToLower(text)
	for i, l := range p.Lines {
		match := definition().FindStringSubmatch(strings.ToLower(l.Text))
		if match != nil && !l.Code && strings.Contains(text, match[1]) && !strings.Contains(text, match[1]+":") {
			end := p.Next(i+1, func(l page.Line) bool { return l.Blank() || page.IsHeading(l) || definition().MatchString(l.Text) })
			found += strings.Join(p.Texts(page.Span{From: i, To: end}), "\n") + "\n\n"
		}
	}
	return found
}

// relink makes links that start at the study's folder start at the record's.
// Those below figures already do.
func (b Bundle) relink(markdown, figures string, links Links) string {
	var pairs []string
	root := goldmark.New(goldmark.WithExtensions(extension.Footnote)).Parser().Parse(text.NewReader([]byte(markdown)))
	page.Walk(root, func(node ast.Node) {
		var from string
		switch n := node.(type) {
		case *ast.Link:
			from = string(n.Destination)
		case *ast.Image:
			from = string(n.Destination)
		}
		u, err := url.Parse(from)
		if from == "" || err != nil || u.Scheme != "" || u.Host != "" || path.IsAbs(u.Path) || strings.HasPrefix(from, figures) {
			return
		}
		to := links.Markdown + from
		if u.Path != "" {
			u.Path = paths.Relative(b.Dir, filepath.Join(b.Study.Folder, u.Path))
			to = u.String()
		}
		for _, around := range [][2]string{{"](", ")"}, {"](", " "}, {"](<", ">"}, {"]: ", "\n"}, {"]: ", " "}, {"]: <", ">"}} {
			pairs = append(pairs, around[0]+from+around[1], around[0]+to+around[1])
		}
	})
	return strings.NewReplacer(pairs...).Replace(markdown + "\n")
}
