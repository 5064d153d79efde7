package say

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// reference returns the candidate that ratios refer to, or nil.
func (s *screen) reference() *decide.Entry {
	if s.baseline != nil && len(s.first.Shared(s.baseline.Name)) > 0 {
		return s.baseline
	}
	if s.winner == nil && s.ranked[0].Eligible {
		return s.ranked[0]
	}
	return s.winner
}

// options returns the table of candidates against criteria.
func (s *screen) options() *exhibit.Table {
	type row = *decide.Entry
	columns := []grid.Column[row]{{Title: "Option", Cell: func(e row) exhibit.Cell { return exhibit.Cell{Text: e.Name, Named: true} }}, {Title: "Outcome", Cell: s.outcome}}
	for _, m := range s.Deciding {
		columns = append(columns, grid.Column[row]{Title: m.Title + " (objective)", Numeric: true, Cell: func(e row) exhibit.Cell { return s.objectiveCell(m, e) }})
	}
	for i, r := range s.Limits {
		columns = append(columns, grid.Column[row]{Title: r.Text, Cell: func(e row) exhibit.Cell {
			cell := requirementCell(r, e.Requirements[i], e.Wrong)
			cell.BelowLink = cite.Row(requirementsTable, e.Name)
			return cell
		}})
	}
	for _, m := range s.shownMetrics()[len(s.Deciding):] {
		columns = append(columns, grid.Column[row]{Title: m.Title, Numeric: true, Cell: func(e row) exhibit.Cell { return s.figureCell(m, e) }})
	}
	for _, fact := range s.facts() {
		columns = append(columns, grid.Words(fact+" (stated)", func(e row) string { return e.Facts[fact] }))
	}
	rows := s.ranked
	if i := slices.Index(rows, s.winner); i > 0 {
		rows = slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
	}
	return grid.Table("", "", "", rows, columns...).Table
}

// facts names all that any candidate states.
func (s *screen) facts() (facts []string) {
	for _, e := range s.Entries {
		facts = slices.AppendSeq(facts, maps.Keys(e.Facts))
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// optionsNote says how to read the table of options.
func (s *screen) optionsNote() text {
	var notes []text
	if len(s.Cases) > 1 {
		notes = append(notes, plain("A figure is the "+s.mean(s.first)+" over the cases, and a requirement shows the worst case."))
		if slices.ContainsFunc(s.Measured, metric.PeakRSS.Is) {
			notes = append(notes, plain("A peak of memory is such a mean too, not the highest."))
		}
		if s.Weights == nil && slices.ContainsFunc(s.Measured, s.reachesZero) {
			notes = append(notes, plain("A metric with a figure of zero or less takes the plain mean, and the others the geometric."))
		}
	}
	if ref := s.reference(); ref != nil && len(s.Entries) > 1 {
		taken := "round by round"
		if !s.Timings.Design.Interleaved() {
			taken = "from all pairs of values"
		}
		notes = append(notes, fill("Ratios are to {}, with their {} intervals; they are taken {}, so noise can part them from the figures.",
			plain(ref.Name), figure(phrase.Confidence(s.Alpha)), plain(taken)))
	}
	if len(s.facts()) > 0 {
		notes = append(notes, plain("Facts are as the author stated them, not measured."))
	}
	return join(notes, " ")
}

// reachesZero reports that a candidate has a figure of zero or less on a metric beside time.
func (s *screen) reachesZero(m metric.Metric) bool {
	return !m.Is(metric.Time) && slices.ContainsFunc(s.Entries, func(e *decide.Entry) bool { return !s.Scale(m).Positive(e.Name) })
}

// figureCell gives a candidate's figure over all cases, or says how many it has if not all.
func (s *screen) figureCell(m metric.Metric, e *decide.Entry) exhibit.Cell {
	if x, ok := e.Metrics[m.Name]; ok {
		return exhibit.Cell{Text: m.Unit.Format(x), Link: s.overallFigureRow(m, e)}
	}
	if own := s.Scale(m).Shared(e.Name); len(own) > 0 {
		return exhibit.Cell{Text: fmt.Sprintf("%d of %d cases", len(own), len(s.Scale(m).Cases)), Tone: exhibit.Muted, Link: s.overallFigureRow(m, e)}
	}
	return exhibit.Cell{}
}

func (s *screen) outcome(e *decide.Entry) exhibit.Cell {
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

func (s *screen) objectiveCell(m metric.Metric, e *decide.Entry) exhibit.Cell {
	cell := s.figureCell(m, e)
	if cell.Text == "" {
		return exhibit.Cell{Text: "not measured", Tone: exhibit.Muted}
	}
	if ref := s.reference(); ref != nil && ref != e {
		o := s.Scale(m).Between(ref.Name, e.Name)
		cell.Below, cell.BelowLink = phrase.RatioWithin(o.Ratio, o.RatioLow, o.RatioHigh), s.cite(o)
	}
	return cell
}

const cannotTell = "Cannot tell"

func requirementCell(r decide.Limit, f result.Finding, wrong bool) exhibit.Cell {
	cell := exhibit.Cell{Text: "Missed", Tone: exhibit.Bad, Below: f.Detail}
	if f.Met {
		cell.Text, cell.Tone = "Met", exhibit.Good
	} else if f.InDoubt() {
		cell.Text, cell.Tone = cannotTell, exhibit.Warning
	}
	switch {
	case r.OnFact && f.Met:
		cell.Below = "" // the fact has a column of its own
	case r.OnFact:
	case f.Worst != nil:
		cell.Below = r.Metric.Unit.Format(*f.Worst)
	case r.Relative && f.Met:
		return exhibit.Cell{Text: "does not apply", Tone: exhibit.Muted}
	case wrong:
		return exhibit.Cell{Text: f.Detail, Tone: exhibit.Muted}
	}
	return cell
}
