package decide

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// maxWhy bounds the rows under one heading of the chart "why".
const maxWhy = 12

// why draws each candidate's objective as a ratio to an eligible one's: over all
// cases, and in the winner's worst. It draws nothing if there is no such ratio.
func (s summary) why() []exhibit.Exhibit {
	ref := s.reference()
	if ref != nil && !ref.Eligible {
		ref = s.winner
	}
	if ref == nil {
		return nil
	}
	order := slices.Concat(s.eligible, s.excluded)
	order = phrase.Distinct(slices.Concat([]*entrant{cmp.Or(s.winner, ref), ref}, order))
	drawn := order[:min(len(order), maxWhy)]
	chart := &exhibit.Chart{
		X:     exhibit.Axis{Label: "Ratio to " + ref.Name, Unit: exhibit.Ratio, Log: true},
		Rules: []exhibit.Rule{{At: 1}},
	}
	var sides []string
	for _, m := range s.decisive() {
		if rows := s.scale(m).overallRows(ref, drawn); len(rows) > 1 {
			chart.Rows = append(chart.Rows, rows...)
			sides = append(sides, map[bool]string{false: "left", true: "right"}[m.Higher]+" is better on "+m.Name)
		}
	}
	if chart.Rows == nil {
		return nil
	}
	if w := s.WorstCase; w != nil && s.winner != nil && len(s.first().cases) > 1 {
		chart.Rows = append(chart.Rows, s.worstRows(w, ref)...)
	}
	chart.Alt = "Each candidate's objective as a ratio to that of " + ref.Name
	caption := fmt.Sprintf("%s, with %s intervals: %s.", chart.Alt, phrase.Confidence(s.comparison.Alpha), phrase.List(sides))
	if len(s.objective) == 0 && len(s.cases) > 1 {
		caption += " The cases won decide, not this mean."
	}
	if slices.ContainsFunc(chart.Rows, func(r exhibit.Row) bool { return r.Hollow }) {
		caption += " An open marker is undecided."
	}
	if len(order) > len(drawn) {
		caption += fmt.Sprintf(" The first %d of %d candidates are drawn.", len(drawn), len(order))
	}
	return []exhibit.Exhibit{{Name: "why", Why: true, Caption: caption, Chart: chart}}
}

// overallRows has a row for the reference, and for each candidate that was tested against it.
func (s *scale) overallRows(ref *entrant, entrants []*entrant) (rows []exhibit.Row) {
	group := s.Title
	if len(s.cases) > 1 {
		group += ", " + s.mean() + " over " + phrase.Count(len(s.cases), "case")
	}
	for _, e := range entrants {
		row := exhibit.Row{Name: e.Name, Value: 1}
		if e != ref {
			o := s.between(ref, e)
			if o.Ratio == nil {
				continue
			}
			row = ratioRow(e.Name, *o.Ratio, o.RatioLow, o.RatioHigh, o.Verdict)
		}
		row.Group, row.Label = group, e.Name
		if n := len(s.shared(ref, e)); n < len(s.cases) {
			row.Label += fmt.Sprintf(", in %d of %d cases", n, len(s.cases))
		} else if x, ok := e.Metrics[s.Name]; ok {
			row.Label += ", " + s.Unit.Format(x)
		}
		rows = append(rows, row)
	}
	return rows
}

// worstRows sets the winner and the rival that beats it by most beside the reference, in that case.
func (s summary) worstRows(w *result.Margin, ref *entrant) (rows []exhibit.Row) {
	for _, p := range s.first().byCase(ref) {
		if p.Case == w.Case && p.Ratio != nil && (p.B == w.Rival || p.B == s.winner.Name) {
			row := ratioRow(p.B, *p.Ratio, p.RatioLow, p.RatioHigh, p.Verdict)
			row.Group = fmt.Sprintf("%s in the worst case for %s: %s", s.first().Title, s.winner.Name, grid.Label(w.Case))
			rows = append(rows, row)
		}
	}
	return rows
}

func ratioRow(name string, ratio float64, low, high *float64, verdict string) exhibit.Row {
	interval := &exhibit.Range{Low: math.Inf(-1), High: math.Inf(1)}
	if low != nil && high != nil {
		interval = &exhibit.Range{Low: *low, High: *high}
	}
	return exhibit.Row{Label: name, Name: name, Value: ratio, Interval: interval, Hollow: verdict == result.Undecided}
}
