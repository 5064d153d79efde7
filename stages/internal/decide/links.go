package decide

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// The names and anchors of the tables behind the first screen.
const (
	overallTable      = "overall"
	byCaseTable       = "by-case"
	meansTable        = "means"
	talliesTable      = "tallies"
	levelTable        = "level"
	weightsTable      = "weights"
	scoreboardTable   = "scoreboard"
	requirementsTable = "requirements"
)

// citations gathers the tests that the first screen quotes, so that each stands in
// a table the same way round.
type citations struct {
	overall []result.Overall
	byCase  []result.Pair // A is the winner
	claims  []cite.Claim
	rows    map[string]bool // the anchors that exist in the table of timings and in byCase
}

func overallRow(o result.Overall) string { return cite.Row(overallTable, o.Metric, o.A, o.B) }

// cite puts a test in the table, and returns the anchor of its row.
func (c *citations) cite(o result.Overall) string {
	if !slices.ContainsFunc(c.overall, func(known result.Overall) bool { return overallRow(known) == overallRow(o) }) {
		c.overall = append(c.overall, o)
	}
	return overallRow(o)
}

// quoted cites a test for some words, and returns them.
func (c *citations) quoted(words string, o result.Overall) string {
	c.claims = append(c.claims, cite.Claim{Words: words, To: c.cite(o)})
	return words
}

// in returns what finds a candidate's row for a case in a table.
func (c *citations) in(table, candidate string) func(label string) string {
	return func(label string) string {
		if row := cite.Row(table, candidate, label); c.rows[row] {
			return row
		}
		return ""
	}
}

func newSummary(c *contest, d *result.Decision) summary {
	s := summary{c, d, &citations{rows: map[string]bool{}}}
	for _, series := range c.timings.Series[:min(len(c.timings.Series), grid.MaxRows)] {
		s.cited.rows[cite.Row(cite.Figures, series.Candidate, grid.Label(series.Case))] = true
	}
	if c.winner != nil {
		s.citeSentence()
		s.citeCases()
	}
	return s
}

// citeSentence cites the overall test that the decision quotes.
func (s summary) citeSentence() {
	for _, m := range s.decisive() {
		for _, rival := range s.entrants {
			if rival == s.winner {
				continue
			}
			o := s.scale(m).between(s.winner, rival)
			if words := s.quoteOverall("", o); strings.Contains(s.Recommendation, words) {
				s.cited.quoted(words, o)
			}
		}
	}
	if s.Price != nil {
		s.cited.quoted(s.versus(*s.Price, true), *s.Price)
	}
}

// citeCases cites each case that the winner loses, and the one that its margin is from.
func (s summary) citeCases() {
	for _, p := range s.first().byCase(s.winner) {
		quoted := len(s.objective) == 0 && s.Margin != nil && s.Margin.Rival == p.B && s.Margin.Case == p.Case
		if (quoted || p.Verdict == result.BFaster) && len(s.cited.byCase) < grid.MaxRows {
			s.cited.byCase = append(s.cited.byCase, p)
			s.cited.rows[cite.Row(byCaseTable, p.B, grid.Label(p.Case))] = true
		}
	}
	claim := func(words string, m *result.Margin) {
		row := s.cited.in(byCaseTable, m.Rival)(grid.Label(m.Case))
		s.cited.claims = append(s.cited.claims, cite.Claim{Words: words, To: cmp.Or(row, cite.Figures)})
	}
	if m := s.Margin; len(s.objective) == 0 && m != nil && m.Ratio != nil {
		claim(s.quote("", m), m)
	}
	if w := s.WorstCase; w != nil {
		claim(phrase.At(w.Case)+", it "+s.shortfall(w), w)
		claim(s.shortfall(w)+phrase.At(w.Case), w)
	}
}

// figureOf returns the anchor of the row that has a candidate's figure over all cases.
func (s summary) figureOf(m metric.Metric, e *entrant) string {
	switch {
	case s.timings.Load != nil && m.Is(metric.Capacity):
		return cite.Capacity
	case len(s.cases) == 1:
		return cmp.Or(s.cited.in(cite.Figures, e.Name)(grid.Label(s.cases[0])), cite.Figures)
	}
	return cite.Row(meansTable, e.Name)
}

// links ties each figure in the decision's texts to its evidence. It must follow
// the options and the notes, which cite tests.
func (s summary) links(v *exhibit.Verdict) exhibit.Links {
	var labels []string
	for _, series := range s.timings.Series {
		labels = append(labels, grid.Label(series.Case))
	}
	c, links := cite.New(slices.Collect(maps.Keys(s.byName)), labels), exhibit.Links{}
	link := func(text, rest string, claims ...cite.Claim) { links[text] = c.Links(text, rest, claims...) }
	overall, own := cite.Figures, cite.Claim{}
	if s.cited.overall != nil {
		overall = overallTable
	}
	if s.winner != nil {
		own.At = s.cited.in(cite.Figures, s.winner.Name)
	}
	sentence, objective := overall, cite.Figures
	switch {
	case s.winner == nil && len(s.requirements) > 0 && s.tooFew() == "":
		sentence = requirementsTable
	case s.tallies() != nil:
		sentence = talliesTable
	case s.winner == nil || len(s.objective) == 0:
		sentence = scoreboardTable
	}
	if s.shares != nil {
		objective = weightsTable
	}
	link(v.Sentence, sentence, s.cited.claims...)
	_, bar, _ := strings.Cut(v.Objective, " stays unless ")
	link(v.Objective, objective, cite.Claim{Words: " stays unless " + bar, To: overall})
	link(v.Options.Note, overall)
	for _, r := range v.Requirements {
		link(r.Detail, requirementsTable)
	}
	claims := slices.Clone(s.cited.claims)
	for _, f := range s.Flips {
		switch claim := (cite.Claim{Words: f.Text, At: s.cited.in(cite.Figures, f.Rival)}); f.Kind {
		case result.FlipRequirement:
			claim.To = cite.Row(requirementsTable, f.Rival)
			claims = append(claims, claim)
		case result.FlipWeight:
			claim.To = levelRow(f)
			claims = append(claims, claim)
		}
	}
	for _, note := range v.Notes {
		if note.Text != s.Because { // the team's own words
			link(note.Text, overall, claims...)
		}
	}
	for _, caveat := range s.Caveats {
		link(caveat, cite.Figures, s.caveatClaims(caveat)...)
	}
	for _, consequence := range s.Consequences {
		link(consequence, cite.Figures, own)
	}
	return links
}

// caveatClaims says where the figures lead in a caveat that begins with a candidate's name.
func (s summary) caveatClaims(caveat string) (claims []cite.Claim) {
	var e *entrant
	for _, other := range s.entrants {
		if strings.HasPrefix(caveat, other.Name+" ") && (e == nil || len(other.Name) > len(e.Name)) {
			e = other
		}
	}
	if e == nil {
		return nil
	}
	figures := s.cited.in(cite.Figures, e.Name)
	for _, ground := range e.Grounds {
		claim := cite.Claim{Words: say.Words(ground), At: figures}
		if ground.Kind == reason.Misses.Kind {
			claim.To = cite.Row(requirementsTable, e.Name)
		} else if len(ground.Cases) > 0 {
			claim.To = figures(grid.Label(ground.Cases[0]))
		}
		if e.wrong() && s.verification != nil && ground.Kind != reason.Misses.Kind {
			claim.To = cmp.Or(claim.To, cite.Row(cite.Checks, e.Name))
		}
		claim.To = cmp.Or(claim.To, cite.Row(scoreboardTable, e.Name))
		claims = append(claims, claim)
	}
	return append(claims, cite.Claim{At: s.cited.in(byCaseTable, e.Name)}, cite.Claim{At: figures})
}

// rankLinks is links for a decision on optimizers.
func rankLinks(d *result.Decision) exhibit.Links {
	var names []string
	for _, s := range d.Standings {
		names = append(names, s.Name)
	}
	c, links := cite.New(names, nil), exhibit.Links{}
	for _, text := range slices.Concat([]string{d.Recommendation}, d.Consequences) {
		_, p, _ := strings.Cut(text, "adjusted p")
		links[text] = c.Links(text, cite.Ranking, cite.Claim{Words: "adjusted p" + p, To: cite.Pairs})
	}
	return links
}
