// Package marker reads and spells the comments by which Assay knows its own text in
// a record. They are stored in users' files, so their form never changes.
package marker

import (
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
)

// The kinds of marker, each a comment on a line of its own: <!-- assay:KIND ... -->.
const (
	Begin    = "begin"    // opens a part; in a filed record it has the part's name
	End      = "end"      // closes it
	Record   = "record"   // the ledger of a filed record
	Evidence = "evidence" // the ledger of an attached part, within that part
)

// Line spells a marker, given its kind and any further words.
func Line(words ...string) string { return "<!-- assay:" + strings.Join(words, " ") + " -->" }

// A Part is text between markers.
type Part struct {
	page.Span        // of its text; the end marker is line span.to
	Begin     int    // the line of its begin marker
	Name      string // "" if it is attached
	Ledger    Ledger // of an attached part that has been filled
}

// Set are those of one page.
type Set struct {
	Parts    []Part
	Ledger   Ledger // nil unless it is a filed record
	LedgerAt int
}

// Part returns the first part with a name.
func (m *Set) Part(name string) (Part, bool) {
	i := slices.IndexFunc(m.Parts, func(p Part) bool { return p.Name == name })
	if i < 0 {
		return Part{}, false
	}
	return m.Parts[i], true
}

// Spans returns the lines of each part, with its markers.
func (m *Set) Spans() (all []page.Span) {
	for _, p := range m.Parts {
		all = append(all, page.Span{From: p.Begin, To: p.To + 1})
	}
	return all
}

// maxParts keeps the work on a record, which is parsed again after each change, short.
const maxParts = 200

// Read reads the page's markers. Beside a fault it returns those before it.
func Read(p *page.Page) (*Set, error) {
	s := scanner{Page: p}
	for i := p.Body; i < len(p.Lines); i++ {
		if text, ok := page.MarkerText(p.Lines[i]); ok {
			if err := s.read(i, text); err != nil {
				return &s.found, err
			}
		}
	}
	if s.open != nil {
		return &s.found, p.Fault(s.open.Begin, "this marker is never closed; write %s on a line after its text, outside any code block", Line(End))
	}
	return &s.found, nil
}

type scanner struct {
	*page.Page
	found Set
	open  *Part
}

func (s *scanner) read(i int, text string) error {
	text, closed := strings.CutSuffix(text, "-->")
	words := strings.Fields(text)
	switch {
	case !closed || len(words) == 0 || strings.Contains(text, "-->"):
	case words[0] == Begin && len(words) <= 2:
		return s.begin(i, strings.Join(words[1:], ""))
	case words[0] == End && len(words) == 1:
		if s.open == nil {
			return s.Fault(i, "this end marker has no begin marker; restore that one, or remove this")
		}
		s.open.To = i
		s.found.Parts, s.open = append(s.found.Parts, *s.open), nil
		return nil
	case words[0] == Record || words[0] == Evidence:
		if l := parseLedger(words[1:]); l != nil {
			return s.place(i, words[0], l)
		}
	}
	return s.Fault(i, "this marker is damaged; restore the line from version control, or put it in a code block if it is an example")
}

func (s *scanner) begin(i int, name string) error {
	switch other, taken := s.found.Part(name); {
	case s.open != nil:
		return s.Fault(i, "a second begin marker, while that of line %d is open; remove one, or write %s between them", s.open.Begin+1, Line(End))
	case taken && name != "":
		return s.Fault(i, "the part %q is also on line %d; remove the markers of one", name, other.Begin+1)
	case len(s.found.Parts) == maxParts:
		return s.Fault(i, "more than %d marked parts, the limit for a record", maxParts)
	}
	s.open = &Part{Span: page.Span{From: i + 1}, Begin: i, Name: name}
	return nil
}

func (s *scanner) place(i int, kind string, l Ledger) error {
	if kind == Record {
		if s.found.Ledger != nil || s.open != nil {
			return s.Fault(i, "this record marker is doubled, or lies between begin and end markers; keep one, on the last line")
		}
		s.found.Ledger, s.found.LedgerAt = l, i
		return nil
	}
	if s.open == nil || s.open.Name != "" || s.open.Ledger != nil || s.Next(s.open.From, func(l page.Line) bool { return !l.Blank() }) != i {
		return s.Fault(i, "this marker must come straight after %s; restore that, and move any text between them above it", Line(Begin))
	}
	for _, other := range s.found.Parts {
		if other.Ledger[StudyKey] == l[StudyKey] {
			return s.Fault(i, "the evidence of %s is also on line %d; remove one section with its markers", l[StudyKey], other.Begin+1)
		}
	}
	s.open.Ledger, s.open.From = l, i+1
	return nil
}
