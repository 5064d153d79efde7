package adr

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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

const bom = "\ufeff"

// A page is a Markdown file as lines, which give its bytes back exactly.
type page struct {
	path  string
	bom   string
	eol   string // of the lines that are added
	lines []line
	body  int // the first line after the front matter
}

type line struct {
	text, eol string
	code      bool // within a code block
	level     int  // of the heading that it is, or 0
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// heading returns the words of a heading.
func (l line) heading() string { return strings.Trim(l.text, "# \t") }

func readPage(path string) (*page, error) {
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
	p := split(path, string(data))
	for i, l := range p.lines {
		prefix := l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t>-+*0123456789.)"))]
		if len(prefix) > maxPrefix && (strings.Contains(prefix, ">") || len(strings.Fields(prefix)) > maxPrefix/2) {
			return nil, p.fault(i, "quotes or lists are nested too deeply; flatten them")
		}
	}
	p.classify()
	return p, nil
}

func newPage(path, content string) *page {
	p := split(path, content)
	p.classify()
	return p
}

func split(path, content string) *page {
	p := &page{path: path}
	if rest, ok := strings.CutPrefix(content, bom); ok {
		p.bom, content = bom, rest
	}
	for content != "" {
		l := line{text: content}
		if i := strings.IndexAny(content, "\r\n"); i >= 0 {
			l = line{text: content[:i], eol: content[i : i+1]}
			if strings.HasPrefix(content[i:], "\r\n") {
				l.eol = "\r\n"
			}
		}
		p.lines, p.eol, content = append(p.lines, l), cmp.Or(p.eol, l.eol), content[len(l.text)+len(l.eol):]
	}
	p.eol = cmp.Or(p.eol, "\n")
	return p
}

// classify finds the front matter, the code blocks and the headings.
func (p *page) classify() {
	isRule := func(l line) bool { return strings.TrimRight(l.text, " \t") == "---" }
	p.body = 0
	if len(p.lines) > 0 && isRule(p.lines[0]) {
		if i := slices.IndexFunc(p.lines[1:], isRule); i >= 0 {
			p.body = i + 2
		}
	}
	var source []byte
	starts := make([]int, len(p.lines))
	for i, l := range p.lines {
		p.lines[i], starts[i] = line{text: l.text, eol: l.eol}, len(source)
		if i >= p.body {
			source = append(source, l.text...)
		}
		source = append(source, '\n')
	}
	at := func(n ast.Node, i int) *line {
		after, _ := slices.BinarySearch(starts, n.Lines().At(i).Start+1)
		return &p.lines[after-1]
	}
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	walk(root, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range n.Lines().Len() {
				at(n, i).code = true
			}
		case *ast.Heading:
			if n.Parent() == root && n.Lines().Len() > 0 {
				at(n, 0).level = n.Level
			}
		}
	})
}

func walk(n ast.Node, visit func(ast.Node)) {
	visit(n)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// A span is the lines from one index up to another.
type span struct{ from, to int }

// replace puts lines in place of a span. A page whose last line has no end
// still has none, unless lines are only added after it.
func (p *page) replace(s span, texts ...string) {
	added := make([]line, len(texts))
	for i, t := range texts {
		added[i] = line{text: t, eol: p.eol}
	}
	if last := len(p.lines) - 1; last >= 0 && s.to > last && len(added) > 0 && p.lines[last].eol == "" {
		p.lines[last].eol = p.eol
		if s.from < s.to {
			added[len(added)-1].eol = ""
		}
	}
	p.lines = slices.Replace(p.lines, s.from, s.to, added...)
	p.classify()
}

// insert adds lines before line i, as a paragraph of their own.
func (p *page) insert(i int, texts ...string) {
	if i > 0 && !p.lines[i-1].blank() {
		texts = append([]string{""}, texts...)
	}
	if i < len(p.lines) && !p.lines[i].blank() {
		texts = append(texts, "")
	}
	p.replace(span{i, i}, texts...)
}

func (p *page) texts(s span) (texts []string) {
	for _, l := range p.lines[s.from:s.to] {
		texts = append(texts, l.text)
	}
	return texts
}

func (p *page) all() span { return span{0, len(p.lines)} }

// trim leaves out a span's outer blank lines.
func (p *page) trim(s span) span {
	for s.from < s.to && p.lines[s.to-1].blank() {
		s.to--
	}
	for s.from < s.to && p.lines[s.from].blank() {
		s.from++
	}
	return s
}

// next returns the first line from i on that matches, or the number of lines.
func (p *page) next(i int, match func(line) bool) int {
	for i < len(p.lines) && !match(p.lines[i]) {
		i++
	}
	return i
}

func isHeading(l line) bool { return l.level > 0 }
func isTitle(l line) bool   { return l.level == 1 }
func isSection(l line) bool { return l.level > 1 }

// section returns the lines between the heading with this slug and the next one.
func (p *page) section(name string) (s span, ok bool) {
	i := p.next(0, func(l line) bool { return isSection(l) && slug(l.heading()) == name })
	if i == len(p.lines) {
		return span{}, false
	}
	if !strings.Contains(p.lines[i].text, "#") {
		i++ // its underline
	}
	return span{i + 1, p.next(i+1, isHeading)}, true
}

func (p *page) file() whole.File {
	data := []byte(p.bom)
	for _, l := range p.lines {
		data = append(append(data, l.text...), l.eol...)
	}
	return whole.File{Path: p.path, Data: data}
}

func (p *page) fault(i int, format string, args ...any) doc.Fault {
	return doc.Fault{File: p.path, Line: i + 1, Message: fmt.Sprintf(format, args...)}
}
