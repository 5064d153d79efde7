package say

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// maxWhy bounds the rows under one heading of the chart "why".
const maxWhy = 12

// why draws each candidate's objective as a ratio to an eligible one's: over all
// cases, and in the winner's worst. It draws nothing if there is no such ratio.
func (s *screen) why() []exhibit.Exhibit {
	ref := s.reference()
	if ref != nil && !ref.Eligible {
		ref = s.winner
	}
	if ref == nil {
		return nil
	}
	order := phrase.Distinct(slices.Concat([]*decide.Entry{cmp.Or(s.winner, ref), ref}, s.ranked))
	drawn := order[:min(len(order), maxWhy)]
	chart := &exhibit.Chart{
		X:     exhibit.Axis{Label: "Compared with " + ref.Name, Unit: exhibit.Factor, Log: true},
		Rules: []exhibit.Rule{{At: 1}},
	}
	var sides []string
	for _, m := range s.Deciding {
		if rows := s.overallRows(s.Scale(m), ref, drawn); len(rows) > 1 {
			chart.Rows = append(chart.Rows, rows...)
			sides = append(sides, map[bool]string{false: "left", true: "right"}[m.Higher]+" of the line is "+better(m.Name).String())
		}
	}
	if chart.Rows == nil {
		return nil
	}
	if w := s.WorstCase; w != nil && s.winner != nil && len(s.first.Cases) > 1 {
		chart.Rows = append(chart.Rows, s.worstRows(w, ref)...)
	}
	chart.Alt = "Each option compared with " + ref.Name
	caption := fmt.Sprintf("%s, with %s intervals: %s.", chart.Alt, phrase.Confidence(s.Alpha), phrase.List(sides))
	if len(s.Objective) == 0 && len(s.Cases) > 1 {
		caption += " The cases won decide, not this mean."
	}
	if slices.ContainsFunc(chart.Rows, func(r exhibit.Row) bool { return r.Hollow }) {
		caption += " A hollow marker means that its difference from " + ref.Name + " is not proven."
	}
	if slices.ContainsFunc(chart.Rows, func(r exhibit.Row) bool { return r.Interval == nil && r.Name != ref.Name }) {
		caption += " One without whiskers was measured too little for an interval."
	}
	if len(order) > len(drawn) {
		caption += fmt.Sprintf(" The first %d of %d candidates are drawn.", len(drawn), len(order))
	}
	return []exhibit.Exhibit{{Name: "why", Why: true, Caption: caption, Chart: chart}}
}

// overallRows has a row for the reference, and for each candidate that was tested against it.
func (s *screen) overallRows(scale decide.Scale, ref *decide.Entry, entries []*decide.Entry) (rows []exhibit.Row) {
	group := heading(scale.Metric)
	if len(scale.Cases) > 1 {
		group += ", " + s.mean(scale) + " over " + phrase.Count(len(scale.Cases), "case")
	}
	for _, e := range entries {
		row := exhibit.Row{Name: e.Name, Value: 1, Reading: "1×"}
		if e != ref {
			o := scale.Between(ref.Name, e.Name)
			if o.Ratio == nil {
				continue
			}
			row = ratioRow(o)
		}
		row.Group, row.Label = group, e.Name
		if n := len(scale.Shared(ref.Name, e.Name)); n < len(scale.Cases) {
			row.Label += fmt.Sprintf(", in %d of %d cases", n, len(scale.Cases))
		} else if x, ok := e.Metrics[scale.Name]; ok {
			row.Label += ", " + scale.Unit.Format(x)
		}
		rows = append(rows, row)
	}
	return rows
}

// worstRows sets the winner and the rival that beats it by most beside the reference, in that case.
func (s *screen) worstRows(w *result.Margin, ref *decide.Entry) (rows []exhibit.Row) {
	for _, p := range s.first.ByCase(ref.Name) {
		if p.Case == w.Case && p.Ratio != nil && (p.B == w.Rival || p.B == s.winner.Name) {
			row := ratioRow(result.Overall{B: p.B, Metric: s.first.Name, Ratio: p.Ratio, RatioLow: p.RatioLow, RatioHigh: p.RatioHigh, Verdict: p.Verdict})
			row.Group = fmt.Sprintf("%s where %s leads %s by most: %s", heading(s.first.Metric), w.Rival, s.winner.Name, grid.Label(w.Case))
			rows = append(rows, row)
		}
	}
	return rows
}

// ratioRow draws the B of a test that has a ratio.
func ratioRow(o result.Overall) exhibit.Row {
	f := newFactor(*o.Ratio, o.RatioLow, o.RatioHigh)
	row := exhibit.Row{Label: o.B, Name: o.B, Value: *o.Ratio, Reading: f.value + " " + f.direction(o.Metric), Hollow: o.Verdict == result.Undecided}
	if f.bounded {
		row.Interval = &exhibit.Range{Low: *o.RatioLow, High: *o.RatioHigh}
	}
	return row
}
