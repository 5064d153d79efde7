package doc

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// formulaAt returns the end of the formula that the dollar at s[i] opens, or 0,
// and the length of its delimiters. No search passes the next delimiter.
//
// A single dollar is more often a price or a variable, so it must stand outside
// a word and touch its formula, on both sides.
func formulaAt(s []byte, i int) (end, delimiter int) {
	rest := s[i+1:]
	switch {
	case len(rest) < 2:
		return 0, 0
	case rest[0] == '`':
		if n := bytes.IndexByte(rest[1:], '`'); n > 0 && bytes.HasPrefix(rest[1+n:], []byte("`$")) {
			return i + n + 4, 2
		}
		return 0, 0
	case i > 0 && (util.IsAlphaNumeric(s[i-1]) || s[i-1] == '$'):
		return 0, 0
	case rest[0] == '$':
		n := bytes.Index(rest[1:], []byte("$$"))
		if n <= 0 || rest[1] == '$' || bytes.IndexByte(rest[1:1+n], '`') >= 0 {
			return 0, 0
		}
		end, delimiter = i+n+4, 2
	case util.IsSpace(rest[0]), rest[0] == '{' && i > 0 && s[i-1] == '/': // the latter is a variable in a path
		return 0, 0
	default:
		n := 0
		for ; n < len(rest) && rest[n] != '$' && rest[n] != '`'; n++ {
			if rest[n] == '\\' {
				n++
			}
		}
		if n >= len(rest) || rest[n] != '$' || util.IsSpace(rest[n-1]) {
			return 0, 0
		}
		end, delimiter = i+n+2, 1
	}
	after := bytes.TrimLeft(s[end:], "_")
	if len(after) > 0 && (util.IsAlphaNumeric(after[0]) || s[end] == '{' || s[end] == '(') || readsAsProse(s[i+delimiter:end-delimiter]) {
		return 0, 0
	}
	return end, delimiter
}

// texCommand matches what only TeX has.
var texCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[[:alpha:]{,;]|[_^]\{`) })

// proseSign matches what stands between two dollars that are prices or variables.
var proseSign = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`\]\(|://`,                         // a link
		`^[^\[(]*\]\[`,                     // the end of one that the first dollar stands in
		`^([)",;]|\]\s|\*\*|\*\s)`,         // the end of something else
		`/$`,                               // a path
		`\pL{2}[*_]*\s+[*_\[]*\pL{2}`,      // two words
		`^\d[^\s^=]*\s[^^=]*\pL{2}[^^=]*$`, // an amount and a word
	}, "|"))
})

// readsAsProse leans to prose: plain TeX that is taken for it keeps its dollars,
// while prose that is taken for TeX loses its links and emphasis.
func readsAsProse(between []byte) bool {
	return proseSign().Match(between) && !texCommand().Match(between)
}

// The kinds of Formula and FormulaBlock.
var (
	KindFormula      = ast.NewNodeKind("Formula")
	KindFormulaBlock = ast.NewNodeKind("FormulaBlock")
)

// A Formula is TeX within a line of prose: $x$, $`x`$ or $$x$$.
type Formula struct {
	ast.BaseInline
	Start, End int // in the source, with the delimiters
	TeX        string
}

// Kind implements ast.Node.
func (*Formula) Kind() ast.NodeKind { return KindFormula }

// Dump implements ast.Node.
func (n *Formula) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// FormulaParser is the inline parser of a Formula. A study and its report share
// it and FormulaBlockParser, so that they agree on what is one.
type FormulaParser struct{}

// Trigger implements parser.InlineParser.
func (FormulaParser) Trigger() []byte { return []byte{'$'} }

// Parse implements parser.InlineParser.
func (FormulaParser) Parse(parent ast.Node, r text.Reader, _ parser.Context) ast.Node {
	_, at := r.PeekLine()
	end, delimiter := formulaAt(r.Source()[:parent.Lines().At(parent.Lines().Len()-1).Stop], at.Start)
	if end == 0 {
		return nil
	}
	var whole []byte
	line, segment := r.PeekLine()
	for ; line != nil && segment.Stop < end; line, segment = r.PeekLine() {
		whole = append(whole, line...)
		r.AdvanceLine()
	}
	whole = append(whole, r.Source()[segment.Start:end]...)
	r.Advance(end - segment.Start)
	return &Formula{Start: at.Start, End: end, TeX: strings.TrimSpace(string(whole[delimiter : len(whole)-delimiter]))}
}

// A FormulaBlock is TeX between $$ at the start of a line and $$ at the end of
// one. Its lines hold both.
type FormulaBlock struct {
	ast.BaseBlock
	end int // of the closing $$
}

// Kind implements ast.Node.
func (*FormulaBlock) Kind() ast.NodeKind { return KindFormulaBlock }

// IsRaw implements ast.Node.
func (*FormulaBlock) IsRaw() bool { return true }

// Dump implements ast.Node.
func (n *FormulaBlock) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// TeX returns what stands between the delimiters.
func (n *FormulaBlock) TeX(source []byte) string {
	whole := strings.TrimSpace(string(n.Lines().Value(source)))
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(whole, "$$"), "$$"))
}

// FormulaBlockParser is the parser of a FormulaBlock. Within one, a line that
// begins with + or = starts no list or heading.
type FormulaBlockParser struct{}

// Trigger implements parser.BlockParser.
func (FormulaBlockParser) Trigger() []byte { return []byte{'$'} }

// CanInterruptParagraph implements parser.BlockParser.
func (FormulaBlockParser) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine implements parser.BlockParser.
func (FormulaBlockParser) CanAcceptIndentedLine() bool { return false }

// Close implements parser.BlockParser.
func (FormulaBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

// Open wants the end in sight, before any blank line, fence or comment, so that a
// stray $$ swallows nothing.
func (FormulaBlockParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, segment := r.PeekLine()
	source, dollars := r.Source(), []byte("$$")
	segment = segment.TrimLeftSpace(source)
	rest, opens := bytes.CutPrefix(source[segment.Start:], dollars)
	if !opens {
		return nil, parser.NoChildren
	}
	tex, _, closed := bytes.Cut(rest, dollars)
	end := segment.Start + len(tex) + 4
	if !closed || util.IsBlank(tex) || !util.IsBlank(source[end:lineEnd(source, end)]) || breaksFormula(tex) {
		return nil, parser.NoChildren
	}
	if above, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && end > segment.Stop && leavesOpen(above, source, pc) {
		return nil, parser.NoChildren // this $$ closes one that began within a line
	}
	n := &FormulaBlock{end: end}
	n.Lines().Append(segment)
	r.AdvanceToEOL()
	return n, parser.NoChildren
}

// A tally counts the $$ in the first lines of a paragraph, so that none is read twice.
type tally struct {
	paragraph      *ast.Paragraph
	lines, dollars int
}

var tallyKey = parser.NewContextKey()

// leavesOpen reports whether a paragraph so far has a $$ without a partner.
func leavesOpen(p *ast.Paragraph, source []byte, pc parser.Context) bool {
	t, _ := pc.Get(tallyKey).(tally)
	if t.paragraph != p {
		t = tally{paragraph: p}
	}
	for ; t.lines < p.Lines().Len(); t.lines++ {
		line := p.Lines().At(t.lines)
		t.dollars += bytes.Count(line.Value(source), []byte("$$"))
	}
	pc.Set(tallyKey, t)
	return t.dollars%2 == 1
}

func breaksFormula(tex []byte) bool {
	_, below, _ := bytes.Cut(tex, []byte("\n"))
	for line := range bytes.Lines(below) {
		line = bytes.TrimLeft(line, " \t>")
		if marks, _ := cutFence(line); marks != nil || string(line) == "\n" || bytes.HasPrefix(line, []byte("<!--")) {
			return true
		}
	}
	return false
}

// Continue implements parser.BlockParser.
func (FormulaBlockParser) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	_, segment := r.PeekLine()
	if segment.Start >= n.(*FormulaBlock).end {
		return parser.Close
	}
	n.Lines().Append(segment)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}
