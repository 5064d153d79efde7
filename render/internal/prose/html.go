package prose

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render/internal/highlight"
)

// HTML returns the text as HTML, with blocks[i] in slot i. Later slots stay empty.
func (t *Text) HTML(blocks []string) (string, error) {
	r := t.engine().Renderer()
	r.AddOptions(renderer.WithNodeRenderers(util.Prioritized(htmlNodes{t, blocks}, 1)))
	var b strings.Builder
	size := 2 * len(t.source)
	for _, block := range blocks {
		size += len(block)
	}
	b.Grow(size)
	err := r.Render(&b, t.source, t.root)
	return b.String(), err
}

// htmlNodes renders the nodes that goldmark would drop or would have fetched.
type htmlNodes struct {
	*Text
	blocks []string
}

func (h htmlNodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	register := func(kind ast.NodeKind, render func(ast.Node) string) {
		r.Register(kind, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			_, err := w.WriteString(render(n))
			return ast.WalkSkipChildren, err
		})
	}
	r.Register(ast.KindLink, h.link)
	r.Register(ast.KindBlockquote, h.alerts.render)
	register(ast.KindHTMLBlock, func(n ast.Node) string { return h.block(n.(*ast.HTMLBlock)) })
	register(ast.KindRawHTML, func(n ast.Node) string { return h.tag(n.(*ast.RawHTML)) })
	register(ast.KindImage, func(n ast.Node) string { return h.image(n.(*ast.Image)) })
	register(ast.KindFencedCodeBlock, func(n ast.Node) string { return h.fence(n.(*ast.FencedCodeBlock)) })
	register(doc.KindFormula, func(n ast.Node) string {
		return `<code class="math">` + html.EscapeString(inlineTeX(n.(*doc.Formula))) + "</code>"
	})
	register(doc.KindFormulaBlock, func(n ast.Node) string { return displayHTML(n.(*doc.FormulaBlock).TeX(h.source)) })
}

func (h htmlNodes) fence(n *ast.FencedCodeBlock) string {
	lang, code, label := string(n.Language(h.source)), string(n.Lines().Value(h.source)), ""
	switch strings.ToLower(lang) {
	case "math":
		return displayHTML(strings.TrimSpace(code))
	case "mermaid": // drawing it takes a script
		label = `<p class="source-label">Mermaid diagram, as source</p>` + "\n"
	}
	return label + "<pre><code>" + highlight.HTML(lang, code) + "</code></pre>\n"
}

func (h htmlNodes) block(n *ast.HTMLBlock) string {
	if i, ok := slotIndex(h.blockText(n)); ok && i < len(h.blocks) {
		return h.blocks[i]
	}
	switch s := html.EscapeString(h.literal(n)); {
	case s == "":
		return ""
	case n.HTMLBlockType == ast.HTMLBlockType2: // text after a comment
		return "<p>" + s + "</p>\n"
	default:
		return "<pre><code>" + s + "</code></pre>\n"
	}
}

func (h htmlNodes) tag(n *ast.RawHTML) string {
	switch tag := string(n.Segments.Value(h.source)); {
	case isComment(tag):
		return ""
	case allowed(tag):
		return tag
	default:
		return html.EscapeString(tag)
	}
}

func (h htmlNodes) link(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	n, tag := node.(*ast.Link), "</a>"
	if entering {
		address, home := n.Destination, ""
		if to := h.folio.rebased(address); to != "" {
			address, home = []byte(to), " "+HomeAttribute+`="`+html.EscapeString(h.folio.home)+`"`
		}
		if address = util.URLEscape(address, true); goldhtml.IsDangerousURL(bytes.ToLower(address)) {
			address = nil
		}
		tag = `<a href="` + string(util.EscapeHTML(address)) + `"` + titleAttribute(n.Title) + home + ">"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}

func titleAttribute(title []byte) string {
	if title == nil {
		return ""
	}
	return ` title="` + html.EscapeString(unescape(title)) + `"`
}

func (h htmlNodes) image(n *ast.Image) string {
	p, address := h.pictures[n], unescape(n.Destination)
	alt, title := html.EscapeString(h.plainText(n)), titleAttribute(n.Title)
	name := cmp.Or(alt, html.EscapeString(address))
	switch {
	case p.Data != nil:
		return `<img src="` + p.URI() + `" alt="` + alt + `"` + title + ">"
	case strings.HasPrefix(address, "data:image/"):
		return `<img src="` + html.EscapeString(address) + `" alt="` + alt + `"` + title + ">"
	case p.problem != "":
		return fmt.Sprintf(`<span class="absent">%s (%s: %s)</span>`, cmp.Or(alt, "Picture"), html.EscapeString(address), p.problem)
	case n.Parent().Kind() == ast.KindLink || goldhtml.IsDangerousURL([]byte(strings.ToLower(strings.TrimSpace(address)))):
		return name
	}
	return `<a href="` + html.EscapeString(string(util.URLEscape([]byte(address), false))) + `"` + title + ">" + name + "</a>"
}
