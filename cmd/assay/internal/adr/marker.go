package adr

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// The kinds of marker, each a comment on a line of its own: <!-- assay:KIND ... -->.
const (
	beginMarker    = "begin"    // opens a part; in a filed record it has the part's name
	endMarker      = "end"      // closes it
	recordMarker   = "record"   // the ledger of a filed record
	evidenceMarker = "evidence" // the ledger of an attached part, within that part
)

// A ledger says which study some text came from, and holds the checksums of
// what Assay wrote, by which it tells that from a person's edits.
type ledger map[string]string

// The keys of a ledger. Paths are relative to the record's folder.
const (
	studyKey    = "study"
	filesKey    = "files" // the evidence's folder
	dateKey     = "filed" // for a study whose evidence has no date
	formKey     = "form"
	headKey     = "head" // taken from a neighbour; in base64
	templateKey = "template"
	titleKey    = "about"  // checksum of the study's title
	winnerKey   = "winner" // checksum of the winner's name
	sumKey      = "sum"    // checksum of an attached part
	partPrefix  = "part."
	fieldPrefix = "field."

	// A record that revisits another has these.
	turnKey       = "turn"
	heldStatusKey = "held.status" // checksums of what the study said of the earlier one
	heldDateKey   = "held.date"
)

func (l ledger) marker(kind string) string {
	words := []string{kind, studyKey + "=" + link(l[studyKey])}
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if key != studyKey && l[key] != "" {
			words = append(words, key+"="+link(l[key]))
		}
	}
	return marker(words...)
}

func marker(words ...string) string { return "<!-- assay:" + strings.Join(words, " ") + " -->" }

// link returns a relative path as a link's destination, which has no space or ">".
func link(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() }

// checksum ignores how text is wrapped and spaced, which editors change unasked.
func checksum(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.Join(texts, " ")), " ")))
	return fmt.Sprintf("%x", sum[:4])
}

// markerText returns what follows "assay:" on a line that is meant as a marker.
func markerText(l line) (string, bool) {
	rest, isComment := strings.CutPrefix(strings.TrimSpace(l.text), "<!--")
	rest, isOurs := strings.CutPrefix(strings.TrimSpace(rest), "assay:")
	return rest, isComment && isOurs && !l.code
}

// A part is text between markers.
type part struct {
	span          // of its text; the end marker is line span.to
	begin  int    // the line of its begin marker
	name   string // "" if it is attached
	ledger ledger // of an attached part that has been filled
}

// markers are those of one page.
type markers struct {
	parts    []part
	ledger   ledger // nil unless it is a filed record
	ledgerAt int
}

func (m *markers) part(name string) (part, bool) {
	i := slices.IndexFunc(m.parts, func(p part) bool { return p.name == name })
	if i < 0 {
		return part{}, false
	}
	return m.parts[i], true
}

// spans returns the lines of each part, with its markers.
func (m *markers) spans() (all []span) {
	for _, p := range m.parts {
		all = append(all, span{p.begin, p.to + 1})
	}
	return all
}

// maxParts keeps the work on a record, which is parsed again after each change, short.
const maxParts = 200

// markers reads the page's markers. Beside a fault it returns those before it.
func (p *page) markers() (*markers, error) {
	s := scanner{page: p}
	for i := p.body; i < len(p.lines); i++ {
		if text, ok := markerText(p.lines[i]); ok {
			if err := s.read(i, text); err != nil {
				return &s.found, err
			}
		}
	}
	if s.open != nil {
		return &s.found, p.fault(s.open.begin, "this marker is never closed; write %s on a line after its text, outside any code block", marker(endMarker))
	}
	return &s.found, nil
}

type scanner struct {
	*page
	found markers
	open  *part
}

func (s *scanner) read(i int, text string) error {
	text, closed := strings.CutSuffix(text, "-->")
	words := strings.Fields(text)
	switch {
	case !closed || len(words) == 0 || strings.Contains(text, "-->"):
	case words[0] == beginMarker && len(words) <= 2:
		return s.begin(i, strings.Join(words[1:], ""))
	case words[0] == endMarker && len(words) == 1:
		if s.open == nil {
			return s.fault(i, "this end marker has no begin marker; restore that one, or remove this")
		}
		s.open.to = i
		s.found.parts, s.open = append(s.found.parts, *s.open), nil
		return nil
	case words[0] == recordMarker || words[0] == evidenceMarker:
		if l := parseLedger(words[1:]); l != nil {
			return s.place(i, words[0], l)
		}
	}
	return s.fault(i, "this marker is damaged; restore the line from version control, or put it in a code block if it is an example")
}

func (s *scanner) begin(i int, name string) error {
	switch other, taken := s.found.part(name); {
	case s.open != nil:
		return s.fault(i, "a second begin marker, while that of line %d is open; remove one, or write %s between them", s.open.begin+1, marker(endMarker))
	case taken && name != "":
		return s.fault(i, "the part %q is also on line %d; remove the markers of one", name, other.begin+1)
	case len(s.found.parts) == maxParts:
		return s.fault(i, "more than %d marked parts, the limit for a record", maxParts)
	}
	s.open = &part{span: span{from: i + 1}, begin: i, name: name}
	return nil
}

func (s *scanner) place(i int, kind string, l ledger) error {
	if kind == recordMarker {
		if s.found.ledger != nil || s.open != nil {
			return s.fault(i, "this record marker is doubled, or lies between begin and end markers; keep one, on the last line")
		}
		s.found.ledger, s.found.ledgerAt = l, i
		return nil
	}
	if s.open == nil || s.open.name != "" || s.open.ledger != nil || s.next(s.open.from, func(l line) bool { return !l.blank() }) != i {
		return s.fault(i, "this marker must come straight after %s; restore that, and move any text between them above it", marker(beginMarker))
	}
	for _, other := range s.found.parts {
		if other.ledger[studyKey] == l[studyKey] {
			return s.fault(i, "the evidence of %s is also on line %d; remove one section with its markers", l[studyKey], other.begin+1)
		}
	}
	s.open.ledger, s.open.from = l, i+1
	return nil
}

// parseLedger returns nil if the words are no ledger.
func parseLedger(words []string) ledger {
	l := ledger{}
	for _, word := range words {
		key, escaped, ok := strings.Cut(word, "=")
		value, err := url.PathUnescape(escaped)
		if !ok || err != nil {
			return nil
		}
		l[key] = strings.TrimPrefix(value, "./")
	}
	// Files are written and removed in that folder, so it must be one of ours.
	if folder, name := filepath.Split(l[filesKey]); l[studyKey] == "" || folder != evidenceFolder+"/" || !strings.HasPrefix(name, "adr-") {
		return nil
	}
	return l
}
