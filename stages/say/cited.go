package say

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// tables returns those that hold what the first screen cites.
func (s *screen) tables() (tables []exhibit.Exhibit) {
	interval := phrase.Confidence(s.Alpha) + " interval"
	if s.overall != nil {
		type row = result.Overall
		over := func(o row, name string) string {
			scale := s.ScaleOf(o)
			if cases := scale.Shared(o.A, o.B); len(cases) > 0 {
				return scale.Unit.Format(scale.Over(name, cases...))
			}
			return ""
		}
		tables = append(tables, grid.Table(overallTable, "The ratios over all cases that the decision quotes.",
			"Each ratio is the larger figure over the smaller, with its "+interval+". The figures are over the cases that both have.", s.overall,
			grid.Words("Metric", func(o row) string { return MetricName(o.Metric) }).Anchored(func(o row) string { return wholeRow(overallRow(o)) }),
			grid.Names("Candidate", func(o row) string { return o.B }),
			grid.Names("Against", func(o row) string { return o.A }),
			grid.Figure("Ratio", func(o row) string { return cmp.Or(inBrief(o), "none") }).Anchored(overallRow),
			grid.Words("It is", func(o row) string { return standingWord(o.Verdict) }),
			grid.Figure("Its figure", func(o row) string { return over(o, o.B) }),
			grid.Figure("The other's", func(o row) string { return over(o, o.A) }),
		))
	}
	if s.byCase != nil {
		type row = result.Pair
		ratio := func(p row) string {
			return inBrief(result.Overall{Metric: s.first.Name, Ratio: p.Ratio, RatioLow: p.RatioLow, RatioHigh: p.RatioHigh})
		}
		name := s.winner.Name
		anchor := func(p row) string { return cite.Row(byCaseTable, p.B, grid.Label(p.Case)) }
		tables = append(tables, grid.Table(byCaseTable, "The single cases that the decision quotes, and all that "+name+" loses on "+MetricName(s.first.Name)+".",
			"Each ratio has its "+interval+".", s.byCase,
			grid.Names("Rival", func(p row) string { return p.B }).Anchored(anchor),
			grid.Words("Case", func(p row) string { return grid.Label(p.Case) }).Anchored(func(p row) string { return wholeRow(anchor(p)) }),
			grid.Words("The rival is", func(p row) string { return standingWord(p.Verdict) }),
			grid.Figure("Against "+name, ratio),
			grid.Figure("The rival there", func(p row) string { return s.there(p.B, p.Case) }),
			grid.Figure(name+" there", func(p row) string { return s.there(name, p.Case) }),
		))
	}
	tables = slices.Concat(tables, s.means(), s.tallies(), s.levels())
	if s.Weights != nil {
		tables = append(tables, grid.Table(weightsTable, "The mix of calls, as the study states it.", "", s.Weights,
			grid.Words("Case", func(w result.Weight) string { return w.Label() }),
			grid.Figure("Share", func(w result.Weight) string { return unit.Percent(w.Share) }),
		))
	}
	return tables
}

// there spells a candidate's figure on the first metric in one case, or gives "" if it has none.
func (s *screen) there(name string, at result.Case) string {
	if !slices.Contains(s.first.Shared(name), at) {
		return ""
	}
	return s.first.Unit.Format(s.first.Over(name, at))
}

// standingWord says how B stands to A.
func standingWord(verdict string) string {
	return cmp.Or(map[string]string{result.AFaster: "worse", result.BFaster: "better"}[verdict], verdict)
}

// means sets each figure over all cases beside the range of those that it comes from.
func (s *screen) means() []exhibit.Exhibit {
	if len(s.Cases) == 1 && len(s.shownMetrics()) == 1 && s.first.Is(metric.Time) && s.facts() == nil {
		return nil
	}
	type row = *decide.Entry
	columns := []grid.Column[row]{
		grid.Names("Candidate", func(e row) string { return e.Name }),
	}
	for _, m := range s.shownMetrics() {
		columns = append(columns, grid.Column[row]{Title: m.Title, Numeric: true, Cell: func(e row) exhibit.Cell {
			cell, scale := s.figureCell(m, e), s.Scale(m)
			var figures []float64
			for _, c := range scale.Shared(e.Name) {
				figures = append(figures, scale.Over(e.Name, c))
			}
			cell.Link, cell.Anchor = "", meanCell(m, e)
			if len(figures) > 1 {
				cell.Below, cell.BelowLink = m.Unit.Format(slices.Min(figures))+" to "+m.Unit.Format(slices.Max(figures)), cite.Figures
			}
			return cell
		}})
	}
	for _, fact := range s.facts() {
		columns = append(columns, factColumn(fact))
	}
	caption := "Every metric of each option."
	if len(s.Cases) > 1 {
		caption = "Every metric of each option over all cases, with its lowest and its highest case."
	}
	return []exhibit.Exhibit{grid.Table(meansTable, caption, "", s.Entries, columns...)}
}

// shownMetrics returns all that were measured, the deciding ones first, each titled in words.
func (s *screen) shownMetrics() []metric.Metric {
	shown := slices.Clone(s.Deciding)
	for _, m := range s.Measured {
		if !slices.ContainsFunc(s.Deciding, m.Is) {
			shown = append(shown, m)
		}
	}
	for i, m := range shown {
		shown[i].Title = heading(m)
		switch underLoad := s.Timings.Load != nil; {
		case m.Is(metric.Time) && underLoad:
			shown[i].Title = "Mean latency"
		case m.Is(metric.Time), m.Is(metric.CPUTime):
			shown[i].Title += per(m, underLoad)
		}
	}
	return shown
}

// tallies counts the winner's cases against each rival, where counting decides.
func (s *screen) tallies() []exhibit.Exhibit {
	if s.winner == nil || len(s.Objective) > 0 || len(s.Cases) == 1 || len(s.rivals()) == 0 {
		return nil
	}
	type row = *decide.Entry
	verdicts := map[string][]string{}
	for _, p := range s.first.ByCase(s.winner.Name) {
		verdicts[p.B] = append(verdicts[p.B], p.Verdict)
	}
	tally := func(title, verdict string) grid.Column[row] {
		return grid.Figure(title, func(e row) string {
			return strconv.Itoa(len(slices.DeleteFunc(slices.Clone(verdicts[e.Name]), func(v string) bool { return v != verdict })))
		})
	}
	return []exhibit.Exhibit{grid.Table(talliesTable, "The cases of "+s.winner.Name+" against each eligible rival.", "", s.rivals(),
		grid.Names("Rival", func(e row) string { return e.Name }),
		grid.Figure("Cases", func(e row) string { return strconv.Itoa(len(verdicts[e.Name])) }),
		tally("Faster", result.AFaster), tally("Slower", result.BFaster), tally("Equivalent", result.Equivalent), tally("Undecided", result.Undecided),
	)}
}

func levelRow(f result.Flip) string { return cite.Row(levelTable, f.Rival, grid.Label(f.Case)) }

// levels shows the shares of the calls at which a rival would draw level.
func (s *screen) levels() []exhibit.Exhibit {
	type row = result.Flip
	rows := slices.DeleteFunc(slices.Clone(s.Flips), func(f row) bool { return f.Kind != result.FlipWeight })
	if len(rows) == 0 {
		return nil
	}
	return []exhibit.Exhibit{grid.Table(levelTable, "The mixes of calls at which a rival draws level.", "The other cases keep their proportions.", rows,
		grid.Names("Rival", func(f row) string { return f.Rival }).Anchored(levelRow),
		grid.Words("Case", func(f row) string { return grid.Label(f.Case) }),
		grid.Figure("Level at", func(f row) string { return unit.Percent(phrase.Roughly(*f.Weight)) }),
		grid.Figure("Share now", func(f row) string {
			if s.Weights == nil {
				return ""
			}
			return unit.Percent(shareOf(s.Decision, f.Case))
		}),
		grid.Figure("The rival there", func(f row) string { return s.there(f.Rival, f.Case) }),
		grid.Figure(s.winner.Name+" there", func(f row) string { return s.there(s.winner.Name, f.Case) }),
	)}
}
