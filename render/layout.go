package render

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/render/internal/prose"
)

// Ids of the sections that follow the author's text.
const (
	consequencesID = "report-consequences"
	provenanceID   = "report-provenance"
)

// firstCaveats is how many caveats the first screen has room for.
const firstCaveats = 4

// A summary is the plain text that a layout of either format is given. Users'
// layouts name its fields, so they are a contract: see doc/manual/report.md.
type summary struct {
	Title, Name, Status, Date string
	Deciders                  []string
	Verdict                   *exhibit.Verdict
	Caveats, Consequences     []string
	ConsequencesTitle         string
	Provenance                []Fact
}

func (r *Report) summary() summary {
	p := r.page
	s := summary{
		Title: plain.Line(cmp.Or(p.Study.Heading, p.Study.Title)), Name: plain.Line(p.Study.Name), Status: plain.Line(p.Status), Date: plain.Line(p.Date),
		Deciders: lines(p.Deciders), Verdict: cleanVerdict(p.Verdict), Caveats: lines(p.Caveats), Consequences: lines(p.Consequences),
		ConsequencesTitle: r.consequencesTitle(),
	}
	for _, f := range p.Provenance {
		s.Provenance = append(s.Provenance, Fact{plain.Line(f.Label), plain.Line(f.Value), f.Code, f.Key})
	}
	return s
}

// consequencesTitle tells our section from one that the author wrote.
func (r *Report) consequencesTitle() string {
	if slices.ContainsFunc(r.prose.Headings, func(h prose.Heading) bool { return strings.EqualFold(h.Text, "Consequences") }) {
		return "Measured consequences"
	}
	return "Consequences"
}

// FirstCaveats returns the caveats to show at once. A single one more is not worth folding.
func (s summary) FirstCaveats() []string {
	if len(s.Caveats) <= firstCaveats+1 {
		return s.Caveats
	}
	return s.Caveats[:firstCaveats]
}

// MoreCaveats returns the rest.
func (s summary) MoreCaveats() []string { return s.Caveats[len(s.FirstCaveats()):] }

func lines(texts []string) []string {
	clean := make([]string, len(texts))
	for i, text := range texts {
		clean[i] = plain.Line(text)
	}
	return clean
}

func cleanVerdict(v *exhibit.Verdict) *exhibit.Verdict {
	if v == nil {
		return nil
	}
	clean := &exhibit.Verdict{
		Winner: plain.Line(v.Winner), Label: plain.Line(v.Label), Tone: v.Tone, Sentence: plain.Line(v.Sentence),
		Requirements: slices.Clone(v.Requirements), Objective: plain.Line(v.Objective), Options: v.Options,
	}
	for _, n := range v.Notes {
		clean.Notes = append(clean.Notes, exhibit.VerdictNote{Label: plain.Line(n.Label), Text: plain.Line(n.Text)})
	}
	for i, q := range clean.Requirements {
		clean.Requirements[i] = exhibit.Requirement{Text: plain.Line(q.Text), Met: q.Met, InDoubt: q.InDoubt, Detail: plain.Line(q.Detail)}
	}
	return clean
}

// inPlace returns a verdict as its stage shows it: without the requirements, if
// the first screen has them.
func (r *Report) inPlace(v *exhibit.Verdict) *exhibit.Verdict {
	shown := cleanVerdict(v)
	if first := r.page.Verdict; first != nil && slices.Equal(first.Requirements, v.Requirements) {
		shown.Requirements = nil
	}
	return shown
}

// textLines returns the lines of a text's body that are not blank.
func textLines(body string) []string {
	return slices.DeleteFunc(strings.Split(plain.Block(body), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// Capitalize makes the first letter a capital.
func Capitalize(s string) string {
	if first, n := utf8.DecodeRuneInString(s); n > 0 {
		return string(unicode.ToUpper(first)) + s[n:]
	}
	return s
}
