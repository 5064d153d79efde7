// Package prose turns an author's Markdown into HTML, and into Markdown that
// other viewers show the same way. Raw HTML stays visible as text, apart from
// comments and a few harmless tags, and nothing is ever fetched.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/assay/assay/doc"
)

// slotStart begins a slot. An author cannot write one, since callers pass
// prose through plain.Block, which leaves no NUL.
const slotStart = "<!--\x00"

// Slot returns a line's worth of Markdown that holds the place of block i.
func Slot(i int) string { return slotStart + strconv.Itoa(i) + "-->" }

// slotIndex returns the block whose place line holds.
func slotIndex(line string) (i int, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), slotStart)
	i, err := strconv.Atoi(strings.TrimSuffix(rest, "-->"))
	return i, ok && err == nil
}

// A Folio is what the texts of one page share: ids, and the pictures read.
type Folio struct {
	dir      string         // where the paths of pictures start
	home     string         // see Rebase
	ids      map[string]int // how often each was asked for
	pictures map[string]*Picture
	inlined  int // bytes of pictures so far
	texts    int
}

// NewFolio returns a folio whose pictures have paths that start at dir.
func NewFolio(dir string) *Folio {
	return &Folio{dir: dir, ids: map[string]int{}, pictures: map[string]*Picture{}}
}

// Reserve keeps headings from taking id.
func (f *Folio) Reserve(id string) { f.ids[id]++ }

// id makes a unique id of a heading as forges do, keeping letters of any script.
func (f *Folio) id(heading string) string {
	base := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	if base == "" {
		base = "section"
	}
	id := base
	for f.ids[id] > 0 {
		id = fmt.Sprintf("%s-%d", base, f.ids[base])
		f.ids[base]++
	}
	f.Reserve(id)
	return id
}

// A Heading is one of a text's headings.
type Heading struct {
	Level    int
	ID, Text string
}

// A Text is parsed Markdown. It is safe for concurrent use.
type Text struct {
	Headings []Heading

	folio    *Folio
	source   []byte
	root     ast.Node
	pictures map[*ast.Image]*Picture
	anchors  map[ast.Node]anchor
	alerts   alerts
	prefix   string // of the ids of footnotes
	slots    int
}

// Parse reads markdown, in which slots stand on lines of their own.
func (f *Folio) Parse(markdown string) *Text {
	t := &Text{folio: f, alerts: alerts{}, source: []byte(markdown), pictures: map[*ast.Image]*Picture{}, prefix: fmt.Sprintf("t%d:", f.texts)}
	t.anchors = map[ast.Node]anchor{}
	f.texts++
	t.root = t.engine().Parser().Parse(text.NewReader(t.source))
	t.claimAnchors()
	walk(t.root, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Heading:
			h := Heading{Level: n.Level, Text: t.plainText(n), ID: t.anchors[n].id}
			if h.ID == "" {
				h.ID = f.id(h.Text)
			}
			n.SetAttributeString("id", []byte(h.ID))
			t.Headings = append(t.Headings, h)
		case *ast.Image:
			t.pictures[n] = f.picture(unescape(n.Destination))
		case *ast.HTMLBlock:
			if _, ok := slotIndex(t.blockText(n)); ok {
				t.slots++
			}
		}
	})
	return t
}

// Slots counts the slots that stand as blocks, and not inside a fence or a
// comment that was left open.
func (t *Text) Slots() int { return t.slots }

func (t *Text) engine() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blockParsers(t.anchors)...),
			parser.WithInlineParsers(parser.DefaultInlineParsers()...),
			parser.WithInlineParsers(util.Prioritized(doc.FormulaParser{}, 50)),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
			parser.WithParagraphTransformers(util.Prioritized(t.alerts, 50)),
		)),
		goldmark.WithExtensions(extension.GFM, extension.NewFootnote(extension.WithFootnoteIDPrefix(t.prefix))),
	)
}

func walk(n ast.Node, visit func(ast.Node)) {
	visit(n)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

func (t *Text) plainText(n ast.Node) string {
	var b strings.Builder
	walk(n, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Text:
			b.WriteString(unescape(n.Value(t.source)))
		case *doc.Formula:
			b.WriteString(n.TeX)
		case *ast.AutoLink:
			b.Write(n.Label(t.source))
		case *ast.RawHTML:
			if tag := string(n.Segments.Value(t.source)); !allowed(tag) && !isComment(tag) {
				b.WriteString(tag)
			}
		}
	})
	return b.String()
}

func (t *Text) blockText(n *ast.HTMLBlock) string {
	s := string(n.Lines().Value(t.source))
	if n.HasClosure() {
		s += string(n.ClosureLine.Value(t.source))
	}
	return s
}

// literal returns what a reader sees of an HTML block: all but its leading comments.
func (t *Text) literal(n *ast.HTMLBlock) string {
	s := strings.TrimSpace(t.blockText(n))
	for isComment(s) {
		_, s, _ = strings.Cut(s, "-->")
		s = strings.TrimSpace(s)
	}
	return s
}

func unescape(b []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(b))))
}

// Limits on Markdown that a program wrote.
const (
	maxBytes   = 1 << 20
	maxOpeners = 1000 // brackets and other openers of spans, in one paragraph or table row
	maxPrefix  = 100  // bytes of indentation, quote and list markers before a line's text
)

// Tractable reports whether markdown is small and shallow enough to parse
// quickly. Parsing takes time quadratic in the depth of nesting.
func Tractable(markdown string) bool {
	openers, inTable := 0, false
	for line := range strings.Lines(markdown) {
		blank := strings.TrimSpace(line) == ""
		inTable = !blank && (inTable || strings.Contains(line, "|") && strings.Contains(line, "--") && strings.Trim(line, "|-: \n") == "")
		if blank || inTable || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			openers = 0
		}
		for _, c := range []string{"[", "<", "*", "_", "~", "`"} {
			openers += strings.Count(line, c)
		}
		prefix := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*0123456789.)"))]
		if openers > maxOpeners || len(prefix) > maxPrefix && strings.ContainsAny(prefix, " \t>") {
			return false
		}
	}
	return len(markdown) <= maxBytes
}
