package prose

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var alertTitles = map[string]string{
	"[!note]": "Note", "[!tip]": "Tip", "[!important]": "Important", "[!warning]": "Warning", "[!caution]": "Caution",
}

// alerts holds the title of each quote that is an alert. As on GitHub, that is
// one outside any list or quote, with the marker alone on its first line.
type alerts map[ast.Node]string

// Transform takes the marker out of the paragraph that begins an alert.
func (a alerts) Transform(p *ast.Paragraph, r text.Reader, _ parser.Context) {
	quote, lines := p.Parent(), p.Lines()
	if quote.Kind() != ast.KindBlockquote || quote.Parent().Kind() != ast.KindDocument || quote.FirstChild() != p || a[quote] != "" || lines.Len() == 0 {
		return
	}
	first := lines.At(0)
	title := alertTitles[strings.ToLower(strings.TrimSpace(string(first.Value(r.Source()))))]
	if title == "" {
		return
	}
	a[quote] = title
	if lines.SetSliced(1, lines.Len()); lines.Len() == 0 {
		quote.RemoveChild(quote, p)
	}
}

func (a alerts) render(w util.BufWriter, _ []byte, quote ast.Node, entering bool) (ast.WalkStatus, error) {
	open, end := "<blockquote>\n", "</blockquote>\n"
	if title := a[quote]; title != "" {
		open = `<div class="alert alert-` + strings.ToLower(title) + `" role="note">` + "\n" + `<p class="alert-title">` + title + "</p>\n"
		end = "</div>\n"
	}
	if !entering {
		open = end
	}
	_, err := w.WriteString(open)
	return ast.WalkContinue, err
}
