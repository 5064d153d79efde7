package say

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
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
	byCase  []result.Pair   // A is the winner
	rows    map[string]bool // the anchors that exist in the table of timings and in byCase
}

func overallRow(o result.Overall) string { return cite.Row(overallTable, o.Metric, o.A, o.B) }

// wholeRow returns the anchor of the row in which a gap's anchor is one cell.
func wholeRow(anchor string) string { return anchor + " row" }

// cite puts a test in the table, and returns the anchor of its row.
func (c *citations) cite(o result.Overall) string {
	if !slices.ContainsFunc(c.overall, func(known result.Overall) bool { return overallRow(known) == overallRow(o) }) {
		c.overall = append(c.overall, o)
	}
	return overallRow(o)
}

// row returns the anchor of a candidate's row for a case in a table, or "" if it has none.
func (c *citations) row(table, candidate string, at result.Case) string {
	if row := cite.Row(table, candidate, grid.Label(at)); c.rows[row] {
		return row
	}
	return ""
}

func (c *citations) seriesRow(candidate string, at result.Case) string {
	return c.row(cite.Figures, candidate, at)
}

// citeRows notes the rows of the table of timings. It cites each case that the winner
// loses or seems to lose by most, and the one that its margin is from.
func (s *screen) citeRows() {
	s.rows = map[string]bool{}
	for _, series := range s.Timings.Series[:min(len(s.Timings.Series), grid.MaxRows)] {
		s.rows[cite.Row(cite.Figures, series.Candidate, grid.Label(series.Case))] = true
	}
	if s.winner == nil {
		return
	}
	suspect := s.Suspect()
	for _, p := range s.first.ByCase(s.winner.Name) {
		isSuspect := suspect != nil && suspect.Against == p.B && *suspect.At == p.Case
		isMargin := len(s.Objective) == 0 && s.Margin != nil && s.Margin.Rival == p.B && s.Margin.Case == p.Case
		if (isMargin || isSuspect || p.Verdict == result.BFaster) && len(s.byCase) < grid.MaxRows {
			s.byCase = append(s.byCase, p)
			s.rows[cite.Row(byCaseTable, p.B, grid.Label(p.Case))] = true
		}
	}
}

// gapRow returns the anchor of the row that shows a gap between the winner and a rival.
func (s *screen) gapRow(g *result.Gap) string {
	if g.At == nil {
		return s.cite(s.Scale(metricOf(g.Metric)).Between(g.Against, g.Of))
	}
	rival := g.Of
	if rival == s.winner.Name {
		rival = g.Against
	}
	return cmp.Or(s.row(byCaseTable, rival, *g.At), cite.Figures)
}

// ratioRow returns the anchor for a ratio in a recommendation that was stored with no
// conclusion, or "". It is that of the decision's comparison that has the same digits.
func (s *screen) ratioRow(f span) string {
	if !f.ratio || s.winner == nil {
		return ""
	}
	gaps := []*result.Gap{s.Shortfall()}
	if s.Price != nil {
		gaps = append(gaps, s.Gap(*s.Price))
	}
	switch m := s.Margin; {
	case m == nil:
	case len(s.Objective) == 0:
		gaps = append(gaps, s.Lead())
	default:
		for _, deciding := range s.Deciding {
			gaps = append(gaps, s.Gap(s.Scale(deciding).Between(s.winner.Name, m.Rival)))
		}
	}
	shows := func(x *float64) bool { return phrase.Or(x, phrase.Ratio, "") == f.words }
	for _, g := range gaps {
		if g != nil && (shows(g.Ratio) || shows(g.RatioLow) || shows(g.RatioHigh)) {
			return s.gapRow(g)
		}
	}
	return ""
}

// figureRow returns the anchor of a candidate's timings in the case of a figure, or "".
func (s *screen) figureRow(e *decide.Entry, f span) string {
	if e != nil && f.metric == metric.Capacity.Name {
		return cite.Row(cite.Capacity, e.Name)
	}
	if e == nil || f.at == nil {
		return ""
	}
	return s.seriesRow(e.Name, *f.at)
}

// overallFigureRow returns the anchor of the row that has a candidate's figure over all cases.
func (s *screen) overallFigureRow(m metric.Metric, e *decide.Entry) string {
	switch {
	case s.Timings.Load != nil && m.Is(metric.Capacity):
		if len(s.Scale(m).Cases) == 1 {
			return cite.Row(cite.Capacity, e.Name)
		}
	case len(s.Cases) == 1 && m.Is(metric.Time):
		return cmp.Or(s.seriesRow(e.Name, s.Cases[0]), cite.Figures)
	}
	return meanCell(m, e)
}

func meanCell(m metric.Metric, e *decide.Entry) string { return cite.Row(meansTable, e.Name, m.Name) }

// sentenceTable returns where the recommendation's figures lead that are of no gap.
func (s *screen) sentenceTable(overall string) string {
	tooFew := s.Conclusion != nil && s.Conclusion.Ground.Kind == reason.TooFewTimed.Kind
	switch {
	case s.winner == nil && len(s.Limits) > 0 && !tooFew:
		return requirementsTable
	case s.tallies() != nil:
		return talliesTable
	case s.winner == nil || len(s.Objective) == 0:
		return scoreboardTable
	}
	return overall
}

// flipRow returns the anchor for a figure of a flip, or "".
func (s *screen) flipRow(flip result.Flip, f span) string {
	if row := s.figureRow(s.byName[flip.Rival], f); f.place && row != "" {
		return row
	}
	switch flip.Kind {
	case result.FlipRequirement:
		return cite.Row(requirementsTable, flip.Rival)
	case result.FlipWeight:
		return levelRow(flip)
	}
	return ""
}

// caveatRow returns the anchor for a figure of a caveat on a candidate, or "".
func (s *screen) caveatRow(r result.Reason, f span) string {
	if len(r.Candidates) == 0 || s.byName[r.Candidates[0]] == nil {
		return ""
	}
	e := s.byName[r.Candidates[0]]
	timed := s.figureRow(e, f)
	switch {
	case r.Kind == reason.RequirementInDoubt.Kind && (!f.place || timed == ""):
		return cite.Row(requirementsTable, e.Name)
	case f.ground == nil || r.Kind != reason.RuledOut.Kind:
		if f.at == nil {
			return ""
		}
		return cmp.Or(s.row(byCaseTable, e.Name, *f.at), timed)
	case f.ground.Kind == reason.Misses.Kind && (!f.place || timed == ""):
		return cite.Row(requirementsTable, e.Name)
	case e.Wrong && s.Verified:
		return cmp.Or(timed, cite.Row(cite.Checks, e.Name))
	}
	return cmp.Or(timed, cite.Row(scoreboardTable, e.Name))
}
