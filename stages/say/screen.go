package say

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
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

	costs []result.Overall // of the winner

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
		s.costs = b.Costs()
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
	notes := s.notes()
	v.Options = s.options()

	overall := cite.Figures
	if s.overall != nil {
		overall = overallTable
	}
	v.Sentence = sentence.to(s.sentenceTable(overall)).in(s.links)
	v.Objective = s.objective().in(s.links)
	v.Options.Note = s.optionsNote().in(s.links)
	for _, n := range notes {
		v.Notes = append(v.Notes, exhibit.VerdictNote{Label: n.label, Text: n.text.to(overall).in(s.links)})
	}
	addLegend(v, s.Decision)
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

// objective says what decides. It is all settings, so it has no links.
func (s *screen) objective() text {
	var goals []string
	for _, m := range s.Deciding {
		goals = append(goals, map[bool]string{false: "lowest ", true: "highest "}[m.Higher]+MetricName(m.Name))
	}
	words, cases := "The "+strings.Join(goals, ", then the "), len(s.Cases)
	if s.Timings.Load != nil {
		cases = len(s.first.Cases)
	}
	switch {
	case len(s.Objective) == 0 && len(s.Cases) > 1:
		words = "The most cases won on time, less those lost"
	case s.first.IsPeak() && cases > 1:
		words += ", in the case in which it is highest"
	case s.Weights != nil:
		var mix []string
		for _, w := range s.Weights {
			mix = append(mix, setting(w.Share)+phrase.At(w.Case))
		}
		words += ", averaged over this mix of calls: " + phrase.List(mix)
	case cases > 1:
		words += ", as the " + s.mean(s.first) + " over " + phrase.Count(cases, "case")
	}
	if s.baseline == nil || !s.baseline.Eligible || s.Choose != "" {
		return plain(words + ".")
	}
	return fill("{}. To replace {}, an option must show {}.", plain(words), called(s.baseline.Name), plain(s.needed()))
}

// needed words the gain that a switch needs, and the figure that it comes to.
func (s *screen) needed() string {
	share := *s.SwitchIf
	if len(s.Deciding) > 1 {
		return "a gain of " + setting(share)
	}
	words, today := gain(s.first.Metric, share), s.baseline.Metrics[s.first.Name]
	switch {
	case today <= 0 || share == 0:
		return words
	case s.first.Higher:
		return words + ", which is about " + s.first.Unit.Format(today*(1+share)) + " or more"
	case share < 1:
		return words + ", which is about " + s.first.Unit.Format(today*(1-share)) + " or less"
	}
	return words
}

// mean names the way in which a scale makes one figure of several cases.
func (s *screen) mean(scale decide.Scale) string {
	switch {
	case scale.IsPeak():
		return "highest"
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
			return exhibit.Requirement{InDoubt: true}, fill("{} may meet it: {}", called(e.Name), detail(f))
		}
	}
	if nearest := s.byName[s.Limits[i].Nearest]; nearest != nil {
		return outcome, fill("{} comes nearest: {}", called(nearest.Name), detail(nearest.Requirements[i]))
	}
	return outcome, plain("no candidate has this figure in every case")
}

// A note is one line below the recommendation.
type note struct {
	label string
	text  text
}

// notes says how sure the choice is, what it costs, and what would change it.
func (s *screen) notes() []note {
	if s.winner == nil || len(s.Entries) < 2 {
		return nil
	}
	notes := []note{{sureLabel, s.sure()}}
	if len(s.costs) > 0 || len(s.rivals()) > 0 || s.baseline != nil && s.baseline != s.winner {
		notes = append(notes, note{priceLabel, s.price()})
	}
	if flips := s.flips(); flips != nil {
		notes = append(notes, note{"What would change it", flips})
	}
	return notes
}

// flips words the first few things that would change the decision. Of the mixes of calls it has only the nearest.
func (s *screen) flips() text {
	const most = 3
	var shown []text
	isMix := func(f result.Flip) bool { return f.Kind == result.FlipWeight && f.Weight != nil }
	shift := func(f result.Flip) float64 { return math.Abs(*f.Weight - shareOf(s.Decision, f.Case)) }
	nearest := -1
	for i, f := range s.Flips {
		if isMix(f) && (nearest < 0 || shift(f) < shift(s.Flips[nearest])) {
			nearest = i
		}
	}
	for i, f := range s.Flips {
		if len(shown) == most || isMix(f) && i != nearest {
			continue
		}
		if j := slices.IndexFunc(s.Limits, func(r decide.Limit) bool { return r.Text == f.Requirement }); j >= 0 {
			f.Requirement = limitWords(s.Limits[j])
		}
		shown = append(shown, flip(s.Decision, f).led(func(figure span) string { return s.flipRow(f, figure) }))
	}
	return join(shown, " ")
}
