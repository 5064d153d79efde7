package say

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/result"
)

// Screen returns the exhibits of a decision: its verdict, and the tables to which the
// verdict's figures lead. The board is nil for a decision that is not on timings.
func Screen(d *result.Decision, board *decide.Board) []exhibit.Exhibit {
	v, links := headline(d), exhibit.Links{}
	series := func(string, result.Case) string { return "" }
	var cited, why []exhibit.Exhibit
	if board == nil {
		v.Sentence = recommendation(d, unlinked).to(cite.Ranking).in(links)
		for _, t := range consequences(d) {
			t.to(cite.Ranking).in(links)
		}
	} else {
		s := newScreen(board, links)
		s.complete(v)
		cited, why, series = s.tables(), s.why(), s.seriesRow
	}
	exhibits := []exhibit.Exhibit{{Name: "verdict", Verdict: v, Links: links}}
	if len(d.Standings) == 0 {
		return exhibits
	}
	exhibits = append(exhibits, scoreboard(d))
	if len(d.Standings[0].Requirements) > 0 {
		exhibits = append(exhibits, requirements(d, series))
	}
	exhibits = append(exhibits, cited...)
	for i := range exhibits[1:] {
		table := &exhibits[1+i]
		table.Anchor = cmp.Or(table.Anchor, table.Name)
		table.Folded = table.Folded || v.Options != nil // they are the detail behind the options
	}
	return append(exhibits, why...) // last, since {{ @ID }} and a stage's caption mean the first
}

// A screen draws the first screen of a decision on timings.
type screen struct {
	*decide.Board
	first            decide.Scale // of the metric that decides first
	byName           map[string]*decide.Entry
	ranked           []*decide.Entry // the eligible first, best first
	winner, baseline *decide.Entry   // either may be nil

	links exhibit.Links
	citations
}

func newScreen(b *decide.Board, links exhibit.Links) *screen {
	s := &screen{Board: b, first: b.Scale(b.Deciding[0]), byName: map[string]*decide.Entry{}, links: links}
	for _, e := range b.Entries {
		s.byName[e.Name] = e
	}
	for _, standing := range b.Standings {
		s.ranked = append(s.ranked, s.byName[standing.Name])
	}
	s.baseline = s.byName[b.Baseline]
	if b.Winner != nil {
		s.winner = s.byName[*b.Winner]
	}
	s.citeRows()
	return s
}

// rivals returns the eligible candidates other than the winner, best first.
func (s *screen) rivals() []*decide.Entry {
	return slices.DeleteFunc(slices.Clone(s.ranked), func(e *decide.Entry) bool { return !e.Eligible || e == s.winner })
}

// complete gives a verdict its texts and its table, and links those and the decision's
// caveats and consequences. All tests are cited before any text leads to their table.
func (s *screen) complete(v *exhibit.Verdict) {
	sentence := recommendation(s.Decision, s.gapRow)
	if !concluded(s.Decision) {
		sentence = sentence.led(s.ratioRow)
	}
	if s.Price != nil {
		s.cite(*s.Price)
	}
	v.Options = s.options()
	notes := s.notes()

	overall := cite.Figures
	if s.overall != nil {
		overall = overallTable
	}
	v.Sentence = sentence.to(s.sentenceTable(overall)).in(s.links)
	v.Objective = s.objective(overall).in(s.links)
	v.Options.Note = s.optionsNote().to(overall).in(s.links)
	for _, n := range notes {
		v.Notes = append(v.Notes, exhibit.VerdictNote{Label: n.label, Text: n.text.to(overall).in(s.links)})
	}
	for i, limit := range s.Limits {
		shown, found := s.requirement(i)
		shown.Text, shown.Detail = limit.Text, found.to(requirementsTable).in(s.links)
		v.Requirements = append(v.Requirements, shown)
	}
	for _, c := range caveats(s.Remarks, ofStudy) {
		c.text.led(func(f span) string { return s.caveatRow(c.Reason, f) }).to(cite.Figures).in(s.links)
	}
	for _, t := range consequences(s.Decision) {
		t.led(func(f span) string { return s.figureRow(s.winner, f) }).to(cite.Figures).in(s.links)
	}
}

// objective says what decides. The baseline's bar leads to the given anchor.
func (s *screen) objective(overall string) text {
	var goals []string
	if len(s.Objective) > 0 {
		for _, m := range s.Deciding {
			goals = append(goals, map[bool]string{false: "lowest ", true: "highest "}[m.Higher]+m.Name)
		}
	}
	t, cases := plain("The "+strings.Join(goals, ", then the ")), len(s.Cases)
	if s.Timings.Load != nil {
		cases = len(s.first.Cases)
	}
	switch {
	case goals == nil && len(s.Cases) > 1:
		t = plain("The most cases won on time, less those lost")
	case goals == nil:
		t = plain("The lowest time")
	case s.Weights != nil:
		var mix []text
		for _, w := range s.Weights {
			mix = append(mix, fill("{}{}", percent(w.Share), where(w.Case)))
		}
		t = fill("{}, as the mean of a mix of calls: {}", t, list(mix).to(weightsTable))
	case cases > 1:
		t = fill("{}, as the {} over {}", t, plain(s.mean(s.first)), counted(cases, "case").to(cite.Figures))
	}
	if s.baseline != nil && s.Choose == "" {
		t = fill("{}. The baseline, {}, stays unless a rival is better by {}", t, plain(s.baseline.Name), percent(*s.SwitchIf).to(overall))
	}
	return fill("{}.", t)
}

// mean names the way in which a scale makes one figure of several cases.
func (s *screen) mean(scale decide.Scale) string {
	switch {
	case scale.Geometric:
		return "geometric mean"
	case s.Weights != nil:
		return "weighted mean"
	}
	return "mean"
}

// requirement gives the winner's result on the i-th. With no winner it says who meets it, or who comes nearest.
func (s *screen) requirement(i int) (outcome exhibit.Requirement, found text) {
	if s.winner != nil {
		f := s.winner.Requirements[i]
		return exhibit.Requirement{Met: f.Met, InDoubt: f.InDoubt()}, detail(f)
	}
	var meeting []string
	for _, e := range s.ranked {
		if e.Requirements[i].Met {
			meeting = append(meeting, e.Name)
		}
	}
	if meeting != nil {
		return exhibit.Requirement{Met: true}, fill("by {}", names(meeting))
	}
	for _, e := range s.ranked {
		if f := e.Requirements[i]; f.InDoubt() {
			return exhibit.Requirement{InDoubt: true}, fill("{} may meet it: {}", plain(e.Name), detail(f))
		}
	}
	if nearest := s.byName[s.Limits[i].Nearest]; nearest != nil {
		return outcome, fill("{} comes nearest: {}", plain(nearest.Name), detail(nearest.Requirements[i]))
	}
	return outcome, plain("no candidate has this figure in every case")
}

// A note is one line below the recommendation.
type note struct {
	label string
	text  text
}

// notes gives the price of the choice, its worst case, and what would change it.
func (s *screen) notes() []note {
	if s.winner == nil || len(s.Entries) < 2 {
		return nil
	}
	notes := []note{{"Price", s.price()}}
	switch worst := s.Shortfall(); {
	case len(s.Cases) < 2:
	case worst != nil:
		notes = append(notes, note{"Worst case", fill("It {}{}.", standing(worst, true), where(*worst.At)).to(s.gapRow(worst))})
	case len(s.rivals()) > 0:
		notes = append(notes, note{"Worst case", fill("No eligible rival is shown to be {} in any case.", better(s.first.Name))})
	}
	const shown = 3
	var flips []text
	for _, f := range s.Flips[:min(len(s.Flips), shown)] {
		flips = append(flips, flip(s.Decision, f).led(func(figure span) string { return s.flipRow(f, figure) }))
	}
	if flips != nil {
		notes = append(notes, note{"What would change it", join(flips, " ")})
	}
	return notes
}

// price says, for each metric, where the winner is furthest behind an eligible rival.
func (s *screen) price() text {
	var costs []text
	for _, o := range s.Costs() {
		costs = append(costs, versus(s.Gap(o), true, s.Alpha).to(s.cite(o)))
	}
	if costs == nil {
		return plain("None was measured: no eligible rival is shown to be better overall on any metric.")
	}
	return fill("It {}.", list(costs))
}
