package doc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// maxRef is how far a {{ looks for its }}, in bytes.
const maxRef = 1000

// prose finds the refs in a block, and reports whether it is within the limits.
func (p *reader) prose(n ast.Node) bool {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	rows := len(lines)
	if slices.ContainsFunc(lines, p.isTableRule) {
		rows = 1 // markup ends with a table's row
	}
	for run := range slices.Chunk(lines, rows) {
		s := scanner{reader: p, start: run[0].Start, text: p.join(run)}
		if !s.scan() {
			return false
		}
	}
	return true
}

func (p *reader) isTableRule(line text.Segment) bool {
	rule := p.source[line.Start:line.Stop]
	return len(bytes.Trim(rule, "|-: \t\n")) == 0 && bytes.Contains(rule, []byte("|")) && bytes.Contains(rule, []byte("-"))
}

// join returns the text of some lines with offsets intact: the marks of the
// quotes that hold them become spaces.
func (p *reader) join(lines []text.Segment) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.Repeat(" ", max(0, line.Start-lines[0].Start-out.Len())))
		out.Write(p.source[line.Start:line.Stop])
	}
	return out.String()
}

// A scanner reads one paragraph, heading or table row.
type scanner struct {
	*reader
	start int // of text in the study
	text  string

	marks    int
	brackets int // open [
	targets  int // open ](, and ( within those
}

func (s *scanner) scan() bool {
	for i := 0; i < len(s.text); {
		next := s.step(i)
		switch {
		case s.marks > MaxMarks:
			s.fail(s.lineAt(s.start+i), "this paragraph has more than %d Markdown marks; split it, or put it in a fenced block", MaxMarks)
			return false
		case s.brackets > MaxNesting || s.targets > MaxNesting:
			s.fail(s.lineAt(s.start+i), "brackets are nested more than %d deep; close them, or put the text in a fenced block", MaxNesting)
			return false
		}
		i = next
	}
	return true
}

// step reads what begins at i, and returns the offset after it.
func (s *scanner) step(i int) int {
	switch rest := s.text[i:]; rest[0] {
	case '\\':
		return i + 2
	case '{':
		if strings.HasPrefix(rest, "{{") {
			return s.ref(i)
		}
	case '`':
		s.marks++
		return i + codeSpan(rest)
	case '*', '_', '~':
		s.marks++
		return i + runLength(rest)
	case '<':
		s.marks++
		if strings.HasPrefix(rest, "<!--") {
			return i + max(1, strings.Index(rest, "-->"))
		}
	case '[':
		s.marks++
		s.brackets++
	case ']':
		s.brackets = max(0, s.brackets-1)
	case '(':
		if s.targets > 0 || i > 0 && s.text[i-1] == ']' {
			s.targets++
		}
	case ')':
		s.targets = max(0, s.targets-1)
	}
	return i + 1
}

func runLength(s string) int { return len(s) - len(strings.TrimLeft(s, s[:1])) }

// codeSpan returns the length of the code span that s begins with, or of its
// backticks if no equal run closes them.
func codeSpan(s string) int {
	open := runLength(s)
	for i := open; ; {
		gap := strings.IndexByte(s[i:], '`')
		if gap < 0 {
			return open
		}
		run := runLength(s[i+gap:])
		if i += gap + run; run == open {
			return i
		}
	}
}

func (s *scanner) ref(i int) int {
	inner, _, closed := strings.Cut(s.text[i+2:min(len(s.text), i+maxRef)], "}}")
	if !closed || strings.Contains(inner, "{{") {
		s.marks++
		s.fail(s.lineAt(s.start+i), `{{ is not closed; end it with }}, or write \{{ for the braces themselves`)
		return i + runLength(s.text[i:])
	}
	end := i + len(inner) + len("{{}}")
	r, err := parseRef(inner)
	r.Span = s.span(s.start+i, s.start+end)
	if err != nil {
		s.fail(r.Line, "%v", err)
	} else {
		s.study.Refs = append(s.study.Refs, r)
	}
	return end
}
