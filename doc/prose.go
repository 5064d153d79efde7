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
	rule := slices.IndexFunc(lines, p.isTableRule)
	if n.Kind() == KindFormulaBlock {
		s := scanner{reader: p, start: lines[0].Start, text: p.join(lines)}
		s.formula(0, len(s.text))
		return s.scan()
	}
	if rule > 0 {
		size = rule // from a table's head on, markup ends with each row
	}
	for ; len(lines) > 0; lines, size = lines[size:], 1 {
		s := scanner{reader: p, start: lines[0].Start, text: p.join(lines[:size]), row: rule > 0}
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
	row   bool // a formula ends with its cell

	formulaEnd int // of the last one met
	marks      int
	brackets   int // open [
	targets    int // open ](, and ( within those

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
	case '$':
		if i >= s.formulaEnd {
			s.dollar(i)
		}
	case '{':
		if i >= s.formulaEnd && strings.HasPrefix(rest, "{{") {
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

// A formula is TeX, where {{ is common. It is searched once the stages are known.
type formula struct {
	start int
	text  string
}

// dollar notes the formula that begins at i, if one does.
func (s *scanner) dollar(i int) {
	end, _ := formulaAt(s.source[:s.start+len(s.text)], s.start+i)
	if end -= s.start; end > i && (!s.row || !leavesCell(s.text[i:end])) {
		s.formula(i, end)
	}
}

func (s *scanner) formula(start, end int) {
	s.formulas, s.formulaEnd = append(s.formulas, formula{s.start + start, s.text[start:end]}), end
}

// leavesCell reports whether text has a bar that is neither escaped nor a filter's.
func leavesCell(text string) bool {
	inRef := false
	for i := 1; i < len(text); i++ {
		switch pair := text[i-1 : i+1]; {
		case pair == "{{", pair == "}}":
			inRef = pair == "{{"
		case text[i] == '|' && pair != `\|` && !inRef:
			return true
		}
	}
	return false
}

// formulaRefs takes each {{ in a formula that names a stage.
func (p *reader) formulaRefs() {
	for _, f := range p.formulas {
		s := scanner{reader: p, start: f.start, text: f.text}
		for i := 0; i < len(f.text); i++ {
			if f.text[i] == '\\' {
				i++
			} else if rest, ok := strings.CutPrefix(f.text[i:min(len(f.text), i+maxRef)], "{{"); ok && p.namesStage(rest) {
				known := len(p.study.Refs)
				if i = s.ref(i) - 1; len(p.study.Refs) > known {
					p.study.Refs[known].Formula = true
				}
			}
		}
	}
	slices.SortFunc(p.study.Refs, func(a, b Ref) int { return a.Start - b.Start })
}

// namesStage reports whether what follows a {{ is a stage's id or a path from one.
// With a stage n, {{n+1}} and {{n}^2} are still TeX.
func (p *reader) namesStage(inner string) bool {
	steps, rest := cutPath(strings.TrimPrefix(strings.TrimSpace(inner), "@"))
	if len(steps) == 0 || p.byID[steps[0]] == nil && !p.missed[steps[0]] {
		return false
	}
	return len(steps) > 1 || strings.HasPrefix(strings.TrimSpace(rest), "}}")
}
