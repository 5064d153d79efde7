package decide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A summary draws the first screen of a decision on timings.
type summary struct {
	*contest
	*result.Decision
	cited *citations
}

// Reference names the candidate that an earlier stage's ratios should refer to, or is "".
func (s *Settings) Reference() string { return s.Baseline }

// objectiveSentence says what decides.
func (s summary) objectiveSentence() string {
	var goals []string
	for _, m := range s.objective {
		goals = append(goals, map[bool]string{false: "the lowest ", true: "the highest "}[m.Higher]+m.Name)
	}
	text := strings.Join(goals, ", then ")
	switch {
	case goals == nil && len(s.cases) > 1:
		text = "the most cases won on time, less those lost"
	case goals == nil:
		text = "the lowest time"
	case s.shares != nil:
		var mix []string
		for _, w := range s.Weights {
			mix = append(mix, unit.Percent(w.Share)+phrase.At(w.Case))
		}
		text += ", as the mean of a mix of calls: " + phrase.List(mix)
	case s.timings.Load != nil && len(s.first().cases) > 1:
		text += ", as the " + s.first().mean() + " over " + phrase.Count(len(s.first().cases), "case")
	case s.timings.Load == nil && len(s.cases) > 1:
		text += ", as the " + s.first().mean() + " over " + phrase.Count(len(s.cases), "case")
	}
	if s.baseline != nil && s.Choose == "" {
		text += fmt.Sprintf(". The baseline, %s, stays unless a rival is better by %s", s.baseline.Name, unit.Percent(*s.SwitchIf))
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func (s *scale) mean() string {
	switch {
	case s.geometric:
		return "geometric mean"
	case s.shares != nil:
		return "weighted mean"
	}
	return "mean"
}

// reference returns the candidate that ratios refer to, or nil.
func (s summary) reference() *entrant {
	if s.baseline != nil && len(s.first().shared(s.baseline)) > 0 {
		return s.baseline
	}
	if s.winner == nil && len(s.eligible) > 0 {
		return s.eligible[0]
	}
	return s.winner
}

// options returns the table of candidates against criteria.
func (s summary) options() *exhibit.Table {
	type row = *entrant
	columns := []grid.Column[row]{{Title: "Option", Cell: func(e row) exhibit.Cell { return exhibit.Cell{Text: e.Name, Named: true} }}, {Title: "Outcome", Cell: s.outcome}}
	for _, m := range s.decisive() {
		columns = append(columns, grid.Column[row]{Title: m.Title + " (objective)", Numeric: true, Cell: func(e row) exhibit.Cell { return s.objectiveCell(m, e) }})
	}
	for i, r := range s.requirements {
		columns = append(columns, grid.Column[row]{Title: r.text, Cell: func(e row) exhibit.Cell {
			cell := r.cell(e.Requirements[i], e.wrong())
			cell.BelowLink = cite.Row(requirementsTable, e.Name)
			return cell
		}})
	}
	for _, m := range s.shownMetrics()[len(s.decisive()):] {
		columns = append(columns, grid.Column[row]{Title: m.Title, Numeric: true, Cell: func(e row) exhibit.Cell { return s.figureCell(m, e) }})
	}
	var facts []string
	for _, e := range s.entrants {
		facts = slices.AppendSeq(facts, maps.Keys(e.facts()))
	}
	for _, fact := range slices.Compact(slices.Sorted(slices.Values(facts))) {
		columns = append(columns, grid.Words(fact+" (stated)", func(e row) string { return factValue(e.facts()[fact]).Text }))
	}
	var notes []string
	if len(s.cases) > 1 {
		notes = append(notes, "A figure is the "+s.first().mean()+" over the cases, and a requirement shows the worst case.")
		if slices.ContainsFunc(timings.Having(s.timings), metric.PeakRSS.Is) {
			notes = append(notes, "A peak of memory is such a mean too, not the highest.")
		}
		if s.shares == nil && slices.ContainsFunc(timings.Having(s.timings), func(m metric.Metric) bool {
			return slices.ContainsFunc(s.entrants, func(e row) bool { return !s.scale(m).positive(e) })
		}) {
			notes = append(notes, "A metric with a figure of zero or less takes the plain mean, and the others the geometric.")
		}
	}
	if ref := s.reference(); ref != nil && len(s.entrants) > 1 {
		taken := "round by round"
		if !s.timings.Design.Interleaved() {
			taken = "from all pairs of values"
		}
		notes = append(notes, fmt.Sprintf("Ratios are to %s, with their %s intervals; they are taken %s, so noise can part them from the figures.", ref.Name, phrase.Confidence(s.comparison.Alpha), taken))
	}
	if facts != nil {
		notes = append(notes, "Facts are as the author stated them, not measured.")
	}
	rows := slices.Concat(s.eligible, s.excluded)
	if i := slices.Index(rows, s.winner); i > 0 {
		rows = slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
	}
	return grid.Table("", "", strings.Join(notes, " "), rows, columns...).Table
}

// figureCell gives a candidate's figure over all cases, or says how many it has if not all.
func (s summary) figureCell(m metric.Metric, e *entrant) exhibit.Cell {
	if x, ok := e.Metrics[m.Name]; ok {
		return exhibit.Cell{Text: m.Unit.Format(x), Link: s.figureOf(m, e)}
	}
	if own := s.scale(m).shared(e); len(own) > 0 {
		return exhibit.Cell{Text: fmt.Sprintf("%d of %d cases", len(own), len(s.scale(m).cases)), Tone: exhibit.Muted, Link: s.figureOf(m, e)}
	}
	return exhibit.Cell{}
}

func (s summary) outcome(e *entrant) exhibit.Cell {
	var roles []string
	if e == s.baseline {
		roles = append(roles, "baseline")
	}
	if e.Name == s.Choose {
		roles = append(roles, "the team's choice")
	}
	if s.Best != nil && *s.Best == e.Name && e != s.winner {
		roles = append(roles, "best measured")
	}
	cell := exhibit.Cell{Text: "Eligible", Below: strings.Join(roles, ", ")}
	if !e.Eligible {
		cell.Text, cell.Tone = "Ruled out", exhibit.Bad
	} else if e == s.winner {
		cell.Text, cell.Tone = "Chosen", exhibit.Good
	}
	return cell
}

func (s summary) objectiveCell(m metric.Metric, e *entrant) exhibit.Cell {
	cell := s.figureCell(m, e)
	if cell.Text == "" {
		return exhibit.Cell{Text: "not measured", Tone: exhibit.Muted}
	}
	if ref := s.reference(); ref != nil && ref != e {
		o := s.scale(m).between(ref, e)
		cell.Below, cell.BelowLink = phrase.RatioWithin(o.Ratio, o.RatioLow, o.RatioHigh), s.cited.cite(o)
	}
	return cell
}

func (r requirement) cell(f result.Finding, wrong bool) exhibit.Cell {
	cell := exhibit.Cell{Text: "Missed", Tone: exhibit.Bad, Below: f.Detail}
	if f.Met {
		cell.Text, cell.Tone = "Met", exhibit.Good
	}
	switch {
	case r.fact != "" && f.Met:
		cell.Below = "" // the fact has a column of its own
	case r.fact != "":
	case f.Worst != nil:
		cell.Below = r.Unit.Format(*f.Worst)
	case r.relative && f.Met:
		return exhibit.Cell{Text: "does not apply", Tone: exhibit.Muted}
	case wrong:
		return exhibit.Cell{Text: f.Detail, Tone: exhibit.Muted}
	}
	return cell
}

// notes gives the price of the choice, its worst case, and what would change it.
func (s summary) notes() (notes []exhibit.VerdictNote) {
	if s.winner == nil || len(s.entrants) < 2 {
		return nil
	}
	notes = append(notes, exhibit.VerdictNote{Label: "Price", Text: s.priceNote()})
	if w := s.WorstCase; w != nil && len(s.cases) > 1 {
		notes = append(notes, exhibit.VerdictNote{Label: "Worst case", Text: fmt.Sprintf("It %s%s.", s.shortfall(w), phrase.At(w.Case))})
	} else if len(s.cases) > 1 && len(s.eligible) > 1 {
		notes = append(notes, exhibit.VerdictNote{Label: "Worst case", Text: "No eligible rival is shown to be " + better(s.first().Metric) + " in any case."})
	}
	const shown = 3
	var flips []string
	for _, f := range s.Flips[:min(len(s.Flips), shown)] {
		flips = append(flips, f.Text)
	}
	if flips != nil {
		notes = append(notes, exhibit.VerdictNote{Label: "What would change it", Text: strings.Join(flips, " ")})
	}
	return notes
}

// priceNote says, for each metric, where the winner is furthest behind an eligible rival.
func (s summary) priceNote() string {
	var costs []string
	if s.Price != nil {
		costs = append(costs, s.versus(*s.Price, true))
	}
	for _, m := range append([]metric.Metric{metric.Time}, timings.Having(s.timings)...) {
		scale := s.scale(m)
		var leader *entrant
		for _, rival := range s.rivals() {
			if x, ok := rival.Metrics[m.Name]; ok && (leader == nil || m.Better(x, leader.Metrics[m.Name])) {
				leader = rival
			}
		}
		if leader == nil || s.Price != nil && s.Price.Metric == m.Name {
			continue
		}
		if scale.tests == nil {
			scale.testAll([][2]*entrant{{leader, s.winner}})
		}
		if o := scale.between(leader, s.winner); o.Verdict == result.AFaster {
			costs = append(costs, s.cited.quoted(s.versus(o, true), o))
		}
	}
	if costs == nil {
		return "None was measured: no eligible rival is shown to be better overall on any metric."
	}
	return "It " + phrase.List(costs) + "."
}
