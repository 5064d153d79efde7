package doc

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

// maxName is the longest id or part of a file's name, in bytes.
const maxName = 200

// FunctionsAdvice is for an author who declares a candidate's function in a language that Assay does not read.
const FunctionsAdvice = `only Go and Python blocks have functions; for another language, write a worker and add worker = "COMMAND" ` +
	"beside func (see worker-protocol.md in the manual)"

// block takes a fenced block into the study.
func (p *reader) block(n ast.Node, f *fence) {
	span := p.span(f.start, f.end)
	switch {
	case f.next != 0:
		p.fail(span.Line, "this fence is not closed before the one on line %d; end the block with %s, or give it a longer fence if it holds that one", p.lineAt(f.next), f.marks)
	case !f.closed && (f.info.role != roleProse || n.Parent().Kind() == ast.KindDocument):
		p.fail(span.Line, "this fence is not closed; end the block with %s on a line of its own", f.marks)
	}
	for _, flaw := range f.info.flaws {
		p.fail(span.Line, "%s", flaw)
	}
	switch {
	case f.info.missed:
		p.missed[f.info.id] = true
	case f.info.role == roleStage:
		p.stage(f, span, string(n.Lines().Value(p.source)))
	case f.info.role == roleSource:
		p.code(&Source{Span: span, Lang: f.info.lang, File: f.info.file, Code: string(n.Lines().Value(p.source))}, f.info.flaws != nil)
	case f.info.role == roleConfig && p.study.ConfigSpan != nil:
		p.fail(span.Line, "a second config block; move its keys into the one on line %d", p.study.ConfigSpan.Line)
	case f.info.role == roleConfig:
		p.study.ConfigSpan = &span
		p.config = p.settings(f, span, string(n.Lines().Value(p.source)))
	}
}

// settings parses a block's TOML. An open block has no known end, so nothing
// can be said about its body.
func (p *reader) settings(f *fence, span Span, body string) *node {
	if !f.closed {
		return nil
	}
	root, fault := parseTOML(body, span.Line)
	if root == nil {
		p.fail(fault.Line, "%s", fault.Message)
	}
	return root
}

func (p *reader) stage(f *fence, span Span, body string) {
	s := &Stage{Span: span, Kind: f.info.kind, ID: f.info.id, Lang: f.info.lang, Body: body, path: p.study.Path}
	if len(p.study.Stages) == MaxStages {
		if !p.full {
			p.fail(span.Line, "the study has more than %d stages; split it", MaxStages)
		}
		p.full, p.missed[s.ID] = true, true
		return
	}
	first, _ := utf8.DecodeRuneInString(s.ID)
	if !isName(s.ID) || first == '-' || len(s.ID) > maxName {
		p.fail(span.Line, "%.60q cannot be an id; write up to %d letters, digits, _ and -, such as id=large-inputs", s.ID, maxName)
	}
	if other := p.byID[s.ID]; other != nil {
		p.fail(span.Line, "duplicate id %.60q, first used on line %d; add id=NAME with a new name", s.ID, other.Line)
	} else {
		p.byID[s.ID] = s
	}
	if s.IsCell() {
		s.root = p.cellSettings(f, span.Line)
	} else {
		s.root = p.settings(f, span, body)
	}
	p.study.Stages, p.ids = append(p.study.Stages, s), append(p.ids, s.ID)
}

// code takes a source block, unless it has no safe place to go.
func (p *reader) code(s *Source, flawed bool) {
	if s.File == "" && s.Lang != "go" && s.Lang != "python" {
		if !flawed {
			p.fail(s.Line, "a %s source block needs a name to be written under; write %s source file=NAME, "+
				"or %s stage=run for a cell. If it declares a func: %s", s.Lang, s.Lang, s.Lang, FunctionsAdvice)
		}
		return
	}
	if s.File != "" {
		if !isSafeFile(s.File) {
			p.fail(s.Line, "file=%.80q must name a file within $ASSAY_WORK; write a relative path with /, such as file=src/main.c", s.File)
			return
		}
		s.File = path.Clean(s.File)
		if line := p.claim(s); line != 0 {
			p.fail(s.Line, "file=%.80q clashes with the file of the block on line %d; give each its own name", s.File, line)
			return
		}
	}
	p.study.Sources = append(p.study.Sources, s)
}

// isSafeFile holds a name to what stays inside a folder on every system.
func isSafeFile(name string) bool {
	parts := strings.Split(name, "/")
	unsafe := func(part string) bool { return part == ".." || len(part) > maxName }
	last := parts[len(parts)-1]
	return filepath.IsLocal(name) && !slices.ContainsFunc(parts, unsafe) && len(parts) <= MaxNesting && last != "" && last != "." &&
		name[0] != '~' && name[0] != '$' && !strings.ContainsAny(name, `\:`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// A claim is a name in $ASSAY_WORK that a source block has taken.
type claim struct {
	line   int
	folder bool
}

// claim takes a source's name and its folders, or returns the line of the
// block that has one of them. Some file systems ignore letter case.
func (p *reader) claim(s *Source) (line int) {
	name := strings.ToLower(s.File)
	if other, taken := p.files[name]; taken {
		return other.line
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if other, taken := p.files[dir]; taken && !other.folder {
			return other.line
		}
		p.files[dir] = claim{s.Line, true}
	}
	p.files[name] = claim{s.Line, false}
	return 0
}

// buried reports a live fence that Markdown reads as something else by
// accident: through its indent, or an HTML comment or tag that never ends.
func (p *reader) buried(n ast.Node) {
	cause := "is indented too far to be a block; remove the indent, or show it inside a longer fence"
	if html, ok := n.(*ast.HTMLBlock); ok && !holdsProse(n) {
		if html.HasClosure() {
			return
		}
		cause = "lies in an HTML comment or tag that is never closed; close it"
	}
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		p.backtickInFence(line.Start, line.Stop)
		if _, text := cutFence(p.source[line.Start:line.Stop]); text != "" {
			if in := parseInfo(text); in.role != roleProse {
				p.fail(p.lineAt(line.Start), "this fence %s", cause)
				p.missed[in.id] = true
			}
		}
	}
}
