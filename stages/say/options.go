package say

import (
	"cmp"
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

// options returns the table of candidates against the objective, the requirements and what else sets them apart.
func (s *screen) options() *exhibit.Table {
	type row = *decide.Entry
	columns := []grid.Column[row]{
		grid.Names("Option", func(e row) string { return e.Name }),
		{Title: "Outcome", Cell: func(e row) exhibit.Cell { return outcome(s.Decision, e.Standing) }},
	}
	for _, m := range s.shownMetrics()[:len(s.Deciding)] {
		columns = append(columns, grid.Column[row]{Title: m.Title + " (objective)", Numeric: true, Cell: func(e row) exhibit.Cell { return s.objectiveCell(m, e) }})
	}
	for i, r := range s.Limits {
		columns = append(columns, grid.Column[row]{Title: limitHeading(r), Cell: func(e row) exhibit.Cell {
			cell := requirementCell(r, e.Requirements[i], e, len(s.Cases) > 1)
			if r.Fact == "" {
				cell.BelowLink = cite.Row(requirementsTable, e.Name)
			}
			return cell
		}})
	}
	for _, m := range s.differing() {
		columns = append(columns, grid.Column[row]{Title: m.Title, Numeric: true, Cell: func(e row) exhibit.Cell { return s.figureCell(m, e) }})
	}
	for _, fact := range s.differingFacts() {
		columns = append(columns, factColumn(fact))
	}
	rows := s.ranked
	if i := slices.Index(rows, s.winner); i > 0 {
		rows = slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
	}
	return grid.Table("", "", "", rows, columns...).Table
}

// maxBeside bounds the columns of metrics beside the objective and the requirements, and those of facts.
const maxBeside = 3

// differing returns the other metrics that are worth a column, those of the price first.
func (s *screen) differing() []metric.Metric {
	var costs, rest []metric.Metric
	for _, m := range s.shownMetrics()[len(s.Deciding):] {
		switch {
		case slices.ContainsFunc(s.Limits, func(r decide.Limit) bool { return r.Fact == "" && r.Metric.Is(m) }):
		case slices.ContainsFunc(s.costs, func(o result.Overall) bool { return o.Metric == m.Name }):
			costs = append(costs, m)
		case s.Differs(m):
			rest = append(rest, m)
		}
	}
	all := slices.Concat(costs, rest)
	return all[:min(len(all), maxBeside)]
}

// differingFacts returns those on which the candidates differ, unless a requirement shows them.
func (s *screen) differingFacts() []string {
	facts := slices.DeleteFunc(s.facts(), func(fact string) bool {
		required := slices.ContainsFunc(s.Limits, func(r decide.Limit) bool { return r.Fact == fact })
		return required || !slices.ContainsFunc(s.Entries, func(e *decide.Entry) bool { return e.Facts[fact] != s.Entries[0].Facts[fact] })
	})
	return facts[:min(len(facts), maxBeside)]
}

func factColumn(fact string) grid.Column[*decide.Entry] {
	return grid.Words(fact+" (stated)", func(e *decide.Entry) string { return e.Facts[fact] })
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
	if ref := s.reference(); ref != nil && len(s.Entries) > 1 {
		var brackets text
		if slices.ContainsFunc(s.Overall, func(o result.Overall) bool { return strings.HasSuffix(inBrief(o), ")") && o.RatioLow != nil }) {
			brackets = plain(", with its " + phrase.Confidence(s.Alpha) + " interval in brackets")
		}
		notes = append(notes, fill("Each ratio is against {}{}.", called(ref.Name), brackets))
		if s.Timings.Design.Interleaved() && s.ratiosStray(ref) {
			notes = append(notes, plain("Ratios compare runs made side by side, which cancels noise, so dividing two figures can give a slightly different number."))
		}
	}
	if len(s.Cases) > 1 {
		words := "Figures are " + s.averages() + " over the cases"
		if slices.ContainsFunc(slices.Concat(s.Deciding, s.differing()), metric.Metric.IsPeak) {
			words += ", but a peak is the highest of them"
		}
		notes = append(notes, plain(words+"."))
		if s.first.Geometric {
			notes = append(notes, plain("A geometric mean is an average in which a doubling counts the same in a small case as in a large one."))
		}
	}
	if slices.ContainsFunc(s.Entries, func(e *decide.Entry) bool { return e.Metrics[metric.ErrorRate.Name] > 0 }) {
		notes = append(notes, plain("An operation that fails has the timeout as its latency."))
	}
	if facts := s.facts(); facts != nil {
		notes = append(notes, plain("Stated by the author, and not measured: "+phrase.List(facts)+"."))
	}
	if len(s.Deciding)+len(s.differing()) < len(s.shownMetrics()) {
		notes = append(notes, fill("See {}.", figure("all metrics").to(meansTable)))
	}
	return join(notes, " ")
}

// averages names the kind of the table's figures.
func (s *screen) averages() string {
	var kinds []string
	for _, m := range slices.Concat(s.Deciding, s.differing()) {
		if !m.IsPeak() {
			kinds = append(kinds, s.mean(s.Scale(m))+"s")
		}
	}
	if kinds = phrase.Distinct(kinds); len(kinds) > 1 {
		return "geometric means (ordinary means for a metric that is zero somewhere)"
	}
	return append(kinds, "averages")[0]
}

// ratiosStray reports that a reader who divides two figures of the table would not get the ratio beside them.
func (s *screen) ratiosStray(ref *decide.Entry) bool {
	for _, m := range s.Deciding {
		for _, e := range s.Entries {
			ratio, own, other := s.Scale(m).Between(ref.Name, e.Name).Ratio, e.Metrics[m.Name], ref.Metrics[m.Name]
			if ratio != nil && strays(*ratio, own, other) {
				return true
			}
		}
	}
	return false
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

// outcome says what a decision made of a candidate, and below that the roles that it has.
func outcome(d *result.Decision, s result.Standing) exhibit.Cell {
	chosen := d.Winner != nil && *d.Winner == s.Name
	var roles []string
	if s.Name == d.Baseline {
		roles = append(roles, "baseline")
	}
	if chosen && d.Basis == result.Chosen {
		roles = append(roles, "the team's choice")
	}
	if d.Best != nil && *d.Best == s.Name && !chosen {
		roles = append(roles, "best measured")
	}
	cell := exhibit.Cell{Text: "Eligible", Below: strings.Join(roles, ", ")}
	if !s.Eligible {
		cell.Text, cell.Tone = "Ruled out", exhibit.Bad
	} else if chosen {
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
		cell.Below, cell.BelowLink = inBrief(o), s.cite(o)
	}
	return cell
}

const cannotTell = "Cannot tell"

// requirementCell gives a result with its figure. That of several cases is named the worst, since averages stand beside it.
func requirementCell(r decide.Limit, f result.Finding, e *decide.Entry, several bool) exhibit.Cell {
	cell := exhibit.Cell{Text: "Missed", Tone: exhibit.Bad, Below: f.Detail}
	if f.Met {
		cell.Text, cell.Tone = "Met", exhibit.Good
	} else if f.InDoubt() {
		cell.Text, cell.Tone = cannotTell, exhibit.Warning
	}
	switch {
	case r.Fact != "":
		cell.Below = cmp.Or(e.Facts[r.Fact], "not stated")
	case f.Worst != nil:
		cell.Below = r.Metric.Unit.Format(*f.Worst)
		if several {
			cell.Below += " in the worst case"
		}
		if r.Relative && f.Limit != nil {
			cell.Below += ", " + relativeLimit(r, f)
		}
	case r.Relative && f.Met:
		return exhibit.Cell{Text: "sets the limit", Tone: exhibit.Muted}
	case e.Wrong:
		return exhibit.Cell{Text: f.Detail, Tone: exhibit.Muted}
	}
	return cell
}

// relativeLimit gives the figure that a limit comes to or, where that would belie the answer, the ratio that was judged.
func relativeLimit(r decide.Limit, f result.Finding) string {
	if j := f.Judged; j != nil && j.Relative && j.Estimate != nil && strays(*j.Estimate/j.Limit, *f.Worst, *f.Limit) {
		return "run by run " + Times(*j.Estimate) + " the baseline's"
	}
	return "limit " + r.Metric.Unit.Format(*f.Limit)
}
