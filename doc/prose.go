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
	size := len(lines)
	if rule := slices.IndexFunc(lines, p.isTableRule); rule > 0 {
		size = rule // from a table's head on, markup ends with each row
	}
	for ; len(lines) > 0; lines, size = lines[size:], 1 {
		s := scanner{reader: p, start: lines[0].Start, text: p.join(lines[:size])}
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

	// What a failed search has shown about the rest, so that none is repeated.
	lastRun     map[int]int // offset of the last run of backticks of each length
	openComment bool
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
		return s.codeSpan(i)
	case '*', '_', '~':
		s.marks++
		return i + runLength(rest)
	case '<':
		s.marks++
		if !s.openComment && strings.HasPrefix(rest, "<!--") {
			end := strings.Index(rest, "-->")
			s.openComment = end < 0
			return i + max(1, end)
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

// codeSpan returns the offset after the code span at start, or after its
// backticks if no equal run closes them.
func (s *scanner) codeSpan(start int) int {
	open := runLength(s.text[start:])
	if s.lastRun != nil && s.lastRun[open] <= start {
		return start + open
	}
	seen := map[int]int{}
	for i := start + open; ; {
		gap := strings.IndexByte(s.text[i:], '`')
		if gap < 0 {
			s.lastRun = seen
			return start + open
		}
		run := runLength(s.text[i+gap:])
		seen[run] = i + gap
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
