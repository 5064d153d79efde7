// Package page edits a Markdown file by lines. Every byte that is not replaced comes
// back as it was, line ends and byte order mark included.
package page

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/whole"
)

// Limits on a record. Parsing is quadratic in the depth of quotes and lists.
const (
	maxBytes  = 8 << 20
	maxPrefix = 400 // bytes of quote and list marks before a line's text
)

// BOM is the byte order mark of UTF-8.
const BOM = "\ufeff"

// A Page is a Markdown file as lines, which give its bytes back exactly.
type Page struct {
	Path  string
	bom   string
	eol   string // of the lines that are added
	Lines []Line
	Body  int // the first line after the front matter
}

// A Line is one line of a page. Its Text has no line end.
type Line struct {
	Text, eol string
	Code      bool // within a code block
	Level     int  // of the heading that it is, or 0
}

func (l Line) Blank() bool { return strings.TrimSpace(l.Text) == "" }

// Heading returns the words of a heading.
func (l Line) Heading() string { return strings.Trim(l.Text, "# \t") }

// Read reads a page, and refuses a file that is too large, too deeply nested or not text.
func Read(path string) (*Page, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxBytes:
		return nil, doc.Fault{File: path, Message: "larger than 8MB, the limit for a record"}
	case bytes.IndexByte(data, 0) >= 0:
		at := bytes.Count(data[:bytes.IndexByte(data, 0)], []byte("\n")) + 1
		return nil, doc.Fault{File: path, Line: at, Message: "a NUL byte, as in UTF-16 or a file that is not text; remove it, or save it as UTF-8"}
	}
	if known, ok := parsed.Load(string(data)); ok {
		return known.(*Page).copyAt(path), nil
	}
	p := split(path, string(data))
	for i, l := range p.Lines {
		prefix := l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, " \t>-+*0123456789.)"))]
		if len(prefix) > maxPrefix && (strings.Contains(prefix, ">") || len(strings.Fields(prefix)) > maxPrefix/2) {
			return nil, p.Fault(i, "quotes or lists are nested too deeply; flatten them")
		}
	}
	p.Classify()
	parsed.Store(string(data), p.copyAt(path))
	return p, nil
}

// parsed holds the pages that Read has given, by their content. One filing reads every
// record of a folder about six times, and parsing them was a fifth of its work.
var parsed sync.Map

func (p *Page) copyAt(path string) *Page {
	c := *p
	c.Path, c.Lines = path, slices.Clone(p.Lines)
	return &c
}

// New returns the page that a text would be at path.
func New(path, content string) *Page {
	p := split(path, content)
	p.Classify()
	return p
}

func split(path, content string) *Page {
	p := &Page{Path: path}
	if rest, ok := strings.CutPrefix(content, BOM); ok {
		p.bom, content = BOM, rest
	}
	for content != "" {
		l := Line{Text: content}
		if i := strings.IndexAny(content, "\r\n"); i >= 0 {
			l = Line{Text: content[:i], eol: content[i : i+1]}
			if strings.HasPrefix(content[i:], "\r\n") {
				l.eol = "\r\n"
			}
		}
		p.Lines, p.eol, content = append(p.Lines, l), cmp.Or(p.eol, l.eol), content[len(l.Text)+len(l.eol):]
	}
	p.eol = cmp.Or(p.eol, "\n")
	return p
}

// Classify finds the front matter, the code blocks and the headings.
func (p *Page) Classify() {
	isRule := func(l Line) bool { return strings.TrimRight(l.Text, " \t") == "---" }
	p.Body = 0
	if len(p.Lines) > 0 && isRule(p.Lines[0]) {
		if i := slices.IndexFunc(p.Lines[1:], isRule); i >= 0 {
			p.Body = i + 2
		}
	}
	var source []byte
	starts := make([]int, len(p.Lines))
	for i, l := range p.Lines {
		p.Lines[i], starts[i] = Line{Text: l.Text, eol: l.eol}, len(source)
		if i >= p.Body {
			source = append(source, l.Text...)
		}
		source = append(source, '\n')
	}
	at := func(n ast.Node, i int) *Line {
		after, _ := slices.BinarySearch(starts, n.Lines().At(i).Start+1)
		return &p.Lines[after-1]
	}
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	Walk(root, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range n.Lines().Len() {
				at(n, i).Code = true
			}
		case *ast.Heading:
			if n.Parent() == root && n.Lines().Len() > 0 {
				at(n, 0).Level = n.Level
			}
		}
	})
}

// Walk visits a node and all below it, in the order of the text.
func Walk(n ast.Node, visit func(ast.Node)) {
	visit(n)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		Walk(child, visit)
	}
}

// A Span is the lines from one index up to another.
type Span struct{ From, To int }

// Replace puts lines in place of a span. A page whose last line has no end
// still has none, unless lines are only added after it.
func (p *Page) Replace(s Span, texts ...string) {
	p.Splice(s, texts...)
	p.Classify()
}

// Splice is Replace for one of several edits, after which the caller must Classify.
func (p *Page) Splice(s Span, texts ...string) {
	added := make([]Line, len(texts))
	for i, t := range texts {
		added[i] = Line{Text: t, eol: p.eol}
	}
	if last := len(p.Lines) - 1; last >= 0 && s.To > last && len(added) > 0 && p.Lines[last].eol == "" {
		p.Lines[last].eol = p.eol
		if s.From < s.To {
			added[len(added)-1].eol = ""
		}
	}
	p.Lines = slices.Replace(p.Lines, s.From, s.To, added...)
}

// Insert adds lines before line i, as a paragraph of their own.
func (p *Page) Insert(i int, texts ...string) {
	if i > 0 && !p.Lines[i-1].Blank() {
		texts = append([]string{""}, texts...)
	}
	if i < len(p.Lines) && !p.Lines[i].Blank() {
		texts = append(texts, "")
	}
	p.Replace(Span{i, i}, texts...)
}

func (p *Page) Texts(s Span) (texts []string) {
	for _, l := range p.Lines[s.From:s.To] {
		texts = append(texts, l.Text)
	}
	return texts
}

func (p *Page) All() Span { return Span{0, len(p.Lines)} }

// Trim leaves out a span's outer blank lines.
func (p *Page) Trim(s Span) Span {
	for s.From < s.To && p.Lines[s.To-1].Blank() {
		s.To--
	}
	for s.From < s.To && p.Lines[s.From].Blank() {
		s.From++
	}
	return s
}

// Next returns the first line from i on that matches, or the number of lines.
func (p *Page) Next(i int, match func(Line) bool) int {
	for i < len(p.Lines) && !match(p.Lines[i]) {
		i++
	}
	return i
}

func IsHeading(l Line) bool { return l.Level > 0 }

func IsTitle(l Line) bool { return l.Level == 1 }

func IsSection(l Line) bool { return l.Level > 1 }

// Section returns the lines between the heading with this slug and the next one.
func (p *Page) Section(name string) (s Span, ok bool) {
	i := p.Next(0, func(l Line) bool { return IsSection(l) && Slug(l.Heading()) == name })
	if i == len(p.Lines) {
		return Span{}, false
	}
	if !strings.Contains(p.Lines[i].Text, "#") {
		i++ // its underline
	}
	return Span{i + 1, p.Next(i+1, IsHeading)}, true
}

// File returns the page as it is to be written.
func (p *Page) File() whole.File {
	data := []byte(p.bom)
	for _, l := range p.Lines {
		data = append(append(data, l.Text...), l.eol...)
	}
	return whole.File{Path: p.Path, Data: data}
}

// Fault returns a fault at the line with index i.
func (p *Page) Fault(i int, format string, args ...any) doc.Fault {
	return doc.Fault{File: p.Path, Line: i + 1, Message: fmt.Sprintf(format, args...)}
}
