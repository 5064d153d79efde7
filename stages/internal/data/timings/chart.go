package timings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/result"
)

// Past these a chart cannot be read, and the table has the rest.
const (
	maxPanels = 12
	maxLines  = 16
	maxPoints = 200
	maxBars   = 60
)

// Present returns the exhibits of timings: "scaling", "times" and "quality" are
// charts, "table" has every figure, and "failures" says what went wrong.
func Present(t *result.Timings) []exhibit.Exhibit {
	if len(t.Series) == 0 {
		return []exhibit.Exhibit{{Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Warning, Body: "No candidate was timed."}}}
	}
	var exhibits []exhibit.Exhibit
	chart, drawn := scaling(t)
	if chart != nil {
		exhibits = append(exhibits, exhibit.Exhibit{
			Name: "scaling", Chart: chart,
			Caption: "Median time per call against size, on log scales. A band holds the middle half of the samples.",
		})
	}
	rest := ByCase(t, func(s *result.Series) bool { return Timed(s) && !drawn[s] })
	return slices.Concat(exhibits, bars(rest), quality(t), []exhibit.Exhibit{table(t)}, failures(t))
}

// Scaling returns the log-log chart of time against size, with a panel titled
// by each distribution, or nil if no candidate was timed at two sizes.
func Scaling(t *result.Timings) *exhibit.Chart {
	chart, _ := scaling(t)
	return chart
}

func scaling(t *result.Timings) (*exhibit.Chart, map[*result.Series]bool) {
	chart := &exhibit.Chart{
		Alt: "Median time of each candidate against input size",
		X:   exhibit.Axis{Label: "Size", Log: true},
		Y:   exhibit.Axis{Label: "Time per call", Unit: exhibit.Nanoseconds, Log: true},
	}
	drawn := map[*result.Series]bool{}
	for _, curves := range Curves(t) {
		panel := exhibit.Panel{Title: curves[0].Distribution}
		var shown []*result.Series
		for _, c := range curves[:min(len(curves), maxLines)] {
			series := slices.DeleteFunc(c.Series, func(s *result.Series) bool { return s.Size <= 0 || *s.Median <= 0 })
			if len(series) > 0 {
				panel.Series, shown = append(panel.Series, line(c.Candidate, series)), append(shown, series...)
			}
		}
		if len(shown) == len(panel.Series) || len(chart.Panels) == maxPanels {
			continue
		}
		chart.Panels = append(chart.Panels, panel)
		for _, s := range shown {
			drawn[s] = true
		}
	}
	if chart.Panels == nil {
		return nil, nil
	}
	return chart, drawn
}

func line(name string, series []*result.Series) exhibit.Series {
	line := exhibit.Series{Name: name}
	if len(series) > 30 {
		line.Mark = exhibit.Line
	}
	step := 1 + (len(series)-1)/maxPoints
	for i, s := range series {
		if i%step == 0 || i == len(series)-1 {
			line.Points = append(line.Points, exhibit.Point{X: float64(s.Size), Y: *s.Median, Band: quartiles(s)})
		}
	}
	return line
}

func quartiles(s *result.Series) *exhibit.Range {
	if s.Q1 == nil || s.Q3 == nil {
		return nil
	}
	return &exhibit.Range{Low: *s.Q1, High: *s.Q3}
}

// bars draws the cases that have no place on the scaling chart. Bars start at
// zero; where that would leave some too short to see, boxes on a log scale stand in.
func bars(groups []Group) []exhibit.Exhibit {
	var rows []exhibit.Row
	for _, g := range groups {
		for _, s := range g.Series {
			rows = append(rows, exhibit.Row{
				Group: grid.Label(g.Case), Label: s.Candidate, Name: s.Candidate, Value: *s.Median, Interval: quartiles(s), Bar: true,
			})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	chart := &exhibit.Chart{
		Alt:  "Median time of each candidate",
		X:    exhibit.Axis{Label: "Time per call", Unit: exhibit.Nanoseconds, Zero: true},
		Rows: rows[:min(len(rows), maxBars)],
	}
	caption := "Median time per call. Whiskers hold the middle half of the samples."
	byValue := func(a, b exhibit.Row) int { return cmp.Compare(a.Value, b.Value) }
	if least := slices.MinFunc(chart.Rows, byValue).Value; least > 0 && slices.MaxFunc(chart.Rows, byValue).Value > 100*least {
		chart.X.Log, chart.X.Zero = true, false
		caption = "Median time per call, on a log scale. A box holds the middle half of the samples."
		for i := range chart.Rows {
			row := &chart.Rows[i]
			row.Bar, row.Box, row.Interval = false, row.Interval, nil
		}
	}
	if len(rows) > maxBars {
		caption += fmt.Sprintf(" The first %d of %s are drawn.", maxBars, unit.Count(len(rows)))
	}
	return []exhibit.Exhibit{{Name: "times", Caption: caption, Chart: chart}}
}

// quality plots quality against time in each case that has a quality figure,
// or, when those are many, in each such fixed case and at the largest size.
func quality(t *result.Timings) []exhibit.Exhibit {
	approximate := map[string]bool{}
	for _, s := range t.Series {
		approximate[s.Candidate] = approximate[s.Candidate] || s.Quality != nil
	}
	groups := ByCase(t, func(s *result.Series) bool {
		return Timed(s) && *s.Median > 0 && (s.Quality != nil || !approximate[s.Candidate])
	})
	groups = slices.DeleteFunc(groups, func(g Group) bool {
		return !slices.ContainsFunc(g.Series, func(s *result.Series) bool { return s.Quality != nil })
	})
	if len(groups) == 0 {
		return nil
	}
	if len(groups) > 3 {
		largest := map[string]int{}
		for _, g := range groups {
			if g.Name == "" {
				largest[g.Distribution] = max(largest[g.Distribution], g.Size)
			}
		}
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.Name == "" && g.Size < largest[g.Distribution] })
	}
	chart := &exhibit.Chart{
		Alt: "Quality of each candidate against its median time",
		X:   exhibit.Axis{Label: "Time per call", Unit: exhibit.Nanoseconds, Log: true, Free: true},
		Y:   exhibit.Axis{Label: "Quality", Unit: exhibit.Share, Zero: true},
	}
	for _, g := range groups[:min(len(groups), maxPanels)] {
		chart.Panels = append(chart.Panels, tradeOff(g))
	}
	return []exhibit.Exhibit{{
		Name: "quality", Chart: chart,
		Caption: "Quality against time; exact candidates count as 100%. Nothing is both faster and better than a candidate on the dashed line, the Pareto front.",
	}}
}

func tradeOff(g Group) exhibit.Panel {
	panel := exhibit.Panel{Title: g.Label()}
	var points []exhibit.Point
	for _, s := range g.Series[:min(len(g.Series), maxLines)] {
		p := exhibit.Point{X: *s.Median, Y: 1}
		if s.Quality != nil {
			p.Y = *s.Quality
		}
		points = append(points, p)
		panel.Series = append(panel.Series, exhibit.Series{Name: s.Candidate, Mark: exhibit.Points, Points: []exhibit.Point{p}})
	}
	panel.Series = append(panel.Series, exhibit.Series{Name: "Pareto front", Mark: exhibit.Guide, Points: front(points)})
	return panel
}

// front returns the staircase of the best quality to be had for each time.
func front(points []exhibit.Point) []exhibit.Point {
	slices.SortFunc(points, func(a, b exhibit.Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(b.Y, a.Y)) })
	stairs := []exhibit.Point{points[0]}
	for _, p := range points[1:] {
		if best := stairs[len(stairs)-1].Y; p.Y > best {
			stairs = append(stairs, exhibit.Point{X: p.X, Y: best}, p)
		}
	}
	return stairs
}
