package doc

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A fence is a fenced block, with what goldmark's tree leaves out.
type fence struct {
	start, end int    // of the fences, or of the opening one if not closed
	marks      []byte // the opening run of ` or ~
	info       info
	closed     bool
	next       int // offset of the fence that showed this one to be open, or 0
}

// A layout is the block structure of a Markdown text.
type layout struct {
	root    ast.Node
	fences  map[ast.Node]*fence
	tooDeep int // offset at which lists and quotes pass MaxNesting, or 0
}

var formulaBlocks = util.Prioritized(FormulaBlockParser{}, 750)

// parseBlocks leaves inline markup unparsed: that is where goldmark is
// quadratic, and the limits have yet to be checked.
func parseBlocks(source []byte, more ...util.PrioritizedValue) *layout {
	l := &layout{fences: map[ast.Node]*fence{}}
	l.root = parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(containerParser{parser.NewListParser(), l}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(fenceParser{parser.NewFencedCodeBlockParser(), l}, 700),
		util.Prioritized(containerParser{parser.NewBlockquoteParser(), l}, 800),
		util.Prioritized(htmlParser{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	), parser.WithBlockParsers(more...)).Parse(text.NewReader(source))
	return l
}

// leaves calls visit for each block that holds text, in document order.
func (l *layout) leaves(visit func(ast.Node)) {
	_ = ast.Walk(l.root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Type() != ast.TypeBlock || n.Lines().Len() == 0 && l.fences[n] == nil {
			return ast.WalkContinue, nil
		}
		visit(n)
		return ast.WalkSkipChildren, nil
	})
}

// cutFence splits a line that could open a fence; marks is nil for any other.
func cutFence(line []byte) (marks []byte, info string) {
	line = bytes.TrimSpace(line)
	if !bytes.HasPrefix(line, []byte("```")) && !bytes.HasPrefix(line, []byte("~~~")) {
		return nil, ""
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	if line[0] == '`' && bytes.IndexByte(rest, '`') >= 0 {
		return nil, ""
	}
	return line[:len(line)-len(rest)], string(bytes.TrimSpace(rest))
}

// fenceParser notes whether each fence is closed. It ends a block where
// another plainly begins, so that one missing fence is one fault.
type fenceParser struct {
	parser.BlockParser
	*layout
}

func (p fenceParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := r.PeekLine()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n != nil {
		marks, info := cutFence(line)
		start := segment.Start + bytes.Index(r.Source()[segment.Start:], marks)
		p.fences[n] = &fence{start: start, end: lineEnd(r.Source(), start), marks: marks, info: parseInfo(info)}
	}
	return n, state
}

func (p fenceParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	f := p.fences[n]
	line, segment := r.PeekLine()
	if marks, info := cutFence(line); info != "" && bytes.HasPrefix(marks, f.marks) {
		indent, _ := util.IndentWidth(line, r.LineOffset())
		if indent < 4 && (f.info.role == roleStage || f.info.role == roleConfig || parseInfo(info).role != roleProse) {
			f.next = segment.Start
			return parser.Close
		}
	}
	state := p.BlockParser.Continue(n, r, pc)
	if state&parser.Close != 0 {
		f.closed, f.end = true, lineEnd(r.Source(), segment.Start)
	}
	return state
}

func lineEnd(source []byte, at int) int {
	if n := bytes.IndexByte(source[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(source)
}

// htmlParser lets a fence end a block of tags, such as <details>, as a blank
// line would. Comments and <pre> keep their fences.
type htmlParser struct{ parser.BlockParser }

func (p htmlParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	line, _ := r.PeekLine()
	if marks, _ := cutFence(line); marks != nil && holdsProse(n) {
		return parser.Close
	}
	return p.BlockParser.Continue(n, r, pc)
}

// holdsProse reports whether a leaf is text for the reader, not code or a comment.
func holdsProse(n ast.Node) bool {
	if html, ok := n.(*ast.HTMLBlock); ok {
		return html.HTMLBlockType >= ast.HTMLBlockType6
	}
	return !n.IsRaw() || n.Kind() == KindFormulaBlock
}

// containerParser stops opening lists and quotes at MaxNesting.
type containerParser struct {
	parser.BlockParser
	*layout
}

func (p containerParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.tooDeep != 0 {
		return nil, parser.NoChildren
	}
	_, segment := r.PeekLine()
	n, state := p.BlockParser.Open(parent, r, pc)
	depth := 0
	for above := parent; n != nil && above != nil; above = above.Parent() {
		if above.Kind() != ast.KindListItem {
			depth++
		}
	}
	if depth > MaxNesting {
		p.tooDeep = segment.Start
	}
	return n, state
}
