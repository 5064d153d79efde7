package prose

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// allowed reports whether tag passes as HTML.
func allowed(tag string) bool {
	switch strings.ToLower(strings.Trim(tag, "</> ")) {
	case "details", "details open", "summary", "br", "sub", "sup", "kbd":
		return true
	}
	return false
}

func isComment(tag string) bool { return strings.HasPrefix(tag, "<!--") }

// A commentParser opens an HTML block only for a comment. Any other would hide
// the Markdown inside it, such as a fence straight under <details>.
type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, r text.Reader, c parser.Context) (ast.Node, parser.State) {
	if line, _ := r.PeekLine(); !isComment(string(bytes.TrimSpace(line))) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, c)
}

// A foldParser takes a line that begins with a details or summary tag as a
// block of its own, so that the tag is not wrapped in a paragraph.
type foldParser struct{}

func (foldParser) Trigger() []byte                             { return []byte{'<'} }
func (foldParser) Close(ast.Node, text.Reader, parser.Context) {}
func (foldParser) CanInterruptParagraph() bool                 { return true }
func (foldParser) CanAcceptIndentedLine() bool                 { return false }

func (foldParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

func (foldParser) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := r.PeekLine()
	if !isFold(line) {
		return nil, parser.NoChildren
	}
	node := ast.NewTextBlock()
	segment = segment.TrimLeftSpace(r.Source())
	node.Lines().Append(segment.TrimRightSpace(r.Source()))
	r.AdvanceToEOL()
	return node, parser.NoChildren
}

func isFold(line []byte) bool {
	tag, _, closed := strings.Cut(strings.ToLower(string(bytes.TrimSpace(line))), ">")
	return closed && tag != "" && tag[0] == '<' && allowed(tag) && (strings.Contains(tag, "details") || strings.Contains(tag, "summary"))
}
