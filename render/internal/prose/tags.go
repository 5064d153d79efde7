package prose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/assay/assay/doc"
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

// blockParsers are goldmark's, changed as their wrappers say.
func blockParsers(anchors map[ast.Node]anchor) []util.PrioritizedValue {
	return []util.PrioritizedValue{
		util.Prioritized(anchorParser{parser.NewSetextHeadingParser(), anchors}, 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallowParser{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(anchorParser{parser.NewATXHeadingParser(), anchors}, 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(doc.FormulaBlockParser{}, 750),
		util.Prioritized(shallowParser{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(foldParser{}, 890),
		util.Prioritized(literalParser{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
}

// A shallowParser opens no container deeper than a study may nest. A list
// counts twice here, with its item.
type shallowParser struct{ parser.BlockParser }

func (p shallowParser) Open(parent ast.Node, r text.Reader, c parser.Context) (ast.Node, parser.State) {
	if len(c.OpenedBlocks()) > 2*doc.MaxNesting {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, c)
}

// A literalParser opens an HTML block only where the content is no prose, as in
// a comment, <pre> or <script>. Any other would hide the Markdown inside it,
// such as a fence straight under <details>.
type literalParser struct{ parser.BlockParser }

func (p literalParser) Open(parent ast.Node, r text.Reader, c parser.Context) (ast.Node, parser.State) {
	line, _ := r.PeekLine()
	rest := strings.ToLower(strings.TrimLeft(string(line), " <"))
	name := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz-"))]
	if strings.IndexAny(rest, "!?") != 0 && !slices.Contains([]string{"pre", "script", "style", "textarea"}, name) {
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
