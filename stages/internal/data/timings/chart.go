package timings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Past these a chart cannot be read, and the table has the rest.
const (
	maxPanels = 12
	maxLines  = 16
	maxPoints = 200
	maxBars   = 60
)

// maxFurther bounds the charts of metrics beside time.
const maxFurther = 6

// Present returns the exhibits of timings: "scaling", "times" and "quality" are
// charts, "table" has every figure, and "failures" says what went wrong. Each
// metric of the objective, and each declared one, has a chart "metric-NAME".
func Present(t *result.Timings, objective ...string) []exhibit.Exhibit {
	if len(t.Series) == 0 {
		return []exhibit.Exhibit{{Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Warning, Body: "No candidate was timed."}}}
	}
	if t.Load != nil {
		return presentLoad(t, objective)
	}
	axis := DefaultAxis(t)
	exhibits := newPlot(t, metric.Time, axis).charts("scaling", "times")
	for _, m := range further(t, objective) {
		exhibits = append(exhibits, newPlot(t, m, axis).named(chartName(m))...)
	}
	markMain(exhibits, t, objective)
	return slices.Concat(exhibits, quality(t), []exhibit.Exhibit{table(t)}, steadiness(t), failures(t))
}

// markMain marks the chart of the objective's first metric, or else the first chart.
func markMain(exhibits []exhibit.Exhibit, t *result.Timings, objective []string) {
	main := slices.IndexFunc(exhibits, func(e exhibit.Exhibit) bool { return e.Chart != nil })
	if len(objective) > 0 {
		m, _ := metric.Named(strings.TrimSpace(objective[0]), t.Metrics) // an unknown one has no chart
		if own := slices.IndexFunc(exhibits, func(e exhibit.Exhibit) bool { return e.Name == chartName(m) }); own >= 0 {
			main = own
		}
	}
	if main >= 0 {
		exhibits[main].Main = true
	}
}

// further lists the metrics to draw beside time and quality, which have their charts.
func further(t *result.Timings, objective []string) []metric.Metric {
	names := slices.Clone(objective)
	for _, m := range t.Metrics {
		names = append(names, m.Name)
	}
	all := []metric.Metric{metric.Time, metric.Quality}
	for _, name := range names {
		// An objective may also name a fact, which no case has.
		if m, err := metric.Named(strings.TrimSpace(name), t.Metrics); err == nil && !slices.ContainsFunc(all, m.Is) {
			all = append(all, m)
		}
	}
	return all[2:min(len(all), 2+maxFurther)]
}

// A plot draws one metric of some timings along one axis.
type plot struct {
	metric.Metric
	timings      *result.Timings
	axis         string
	title, label string // of the charts, and of the metric's own axis
}

func newPlot(t *result.Timings, m metric.Metric, axis string) plot {
	p := plot{Metric: m, timings: t, axis: axis, title: m.Title, label: m.Title}
	if m.Is(metric.Time) {
		p.title, p.label = "Time per call", "Time per call"
	} else if m.Higher {
		p.title += " (higher is better)"
	}
	return p
}

// named is charts, of which the first has the name.
func (p plot) named(name string) []exhibit.Exhibit {
	charts := p.charts(name, name+"-cases")
	if len(charts) > 0 {
		charts[0].Name = name
	}
	return charts
}

// charts draws lines where it can, and bars for the cases that are left.
func (p plot) charts(linesName, barsName string) (exhibits []exhibit.Exhibit) {
	chart, drawn := p.lines()
	if chart != nil {
		caption := p.title + " against " + p.axis + ", on log scales."
		if !chart.Y.Log {
			caption = p.title + " against " + p.axis + "."
		}
		for s := range drawn {
			if p.middle(s) != nil {
				caption += p.spread("A band holds")
				break
			}
		}
		exhibits = append(exhibits, exhibit.Exhibit{Name: linesName, Chart: chart, Caption: caption})
	}
	rest := ByCase(p.timings, func(s *result.Series) bool { return Timed(s) && !drawn[s] && p.Of(s) != nil })
	return append(exhibits, p.bars(barsName, rest)...)
}

func (p plot) spread(subject string) string {
	return " " + subject + " the middle half of the rounds."
}

// middle returns the quartiles of what a series' figure is the median of, or nil.
func (p plot) middle(s *result.Series) *exhibit.Range {
	units := p.Units(s)
	if len(units) < 2 || p.OfSamples() && !p.Is(metric.Time) && !p.OfLatencies(s) {
		return nil
	}
	q := stats.Quantiles(units, 0.25, 0.75)
	return &exhibit.Range{Low: q[0], High: q[1]}
}

func quartiles(s *result.Series) *exhibit.Range {
	if s.Q1 == nil || s.Q3 == nil {
		return nil
	}
	return &exhibit.Range{Low: *s.Q1, High: *s.Q3}
}

// Scaling returns the log-log chart of time against an axis, with a panel titled
// by what each sweep's cases share, or nil if no candidate was timed at two values.
func Scaling(t *result.Timings, axis string) *exhibit.Chart {
	chart, _ := newPlot(t, metric.Time, axis).lines()
	return chart
}

func (p plot) lines() (*exhibit.Chart, map[*result.Series]bool) {
	// Zero is a figure like any other, except for a time.
	log := p.Is(metric.Time) || p.Unit.Ticks != exhibit.Share && !slices.ContainsFunc(p.timings.Series, func(s result.Series) bool {
		return Timed(&s) && p.Of(&s) != nil && *p.Of(&s) <= 0
	})
	chart := &exhibit.Chart{
		Alt: p.title + " of each candidate against " + p.axis,
		X:   exhibit.Axis{Label: p.axis, Log: true},
		Y:   exhibit.Axis{Label: p.label, Unit: p.Unit.Ticks, Log: log, Zero: !log},
	}
	if p.axis == result.SizeAxis {
		chart.X.Label = "Size"
	} else if p.timings.Load != nil {
		chart.X.Label = map[string]string{result.RateAxis: "Operations a second", result.ClientsAxis: "Clients"}[p.axis]
	}
	drawn := map[*result.Series]bool{}
	for _, curves := range Curves(p.timings, p.axis) {
		panel := exhibit.Panel{Title: curves[0].Shared()}
		var shown []Point
		for _, c := range curves[:min(len(curves), maxLines)] {
			points := slices.DeleteFunc(c.Series, func(s Point) bool {
				y := p.Of(s.Series)
				return s.X <= 0 || y == nil || log && *y <= 0
			})
			if len(points) > 0 {
				panel.Series, shown = append(panel.Series, p.line(c.Candidate, points)), append(shown, points...)
			}
		}
		if len(shown) == len(panel.Series) || len(chart.Panels) == maxPanels {
			continue
		}
		chart.Panels = append(chart.Panels, panel)
		for _, s := range shown {
			drawn[s.Series] = true
		}
	}
	if chart.Panels == nil {
		return nil, nil
	}
	return chart, drawn
}

func (p plot) line(name string, points []Point) exhibit.Series {
	line := exhibit.Series{Name: name}
	if len(points) > 30 {
		line.Mark = exhibit.Line
	}
	step := 1 + (len(points)-1)/maxPoints
	for i, s := range points {
		if i%step == 0 || i == len(points)-1 {
			line.Points = append(line.Points, exhibit.Point{X: s.X, Y: *p.Of(s.Series), Band: p.middle(s.Series)})
		}
	}
	return line
}

// bars draws the cases that have no place on a line. Bars start at zero; where
// that would leave some too short to see, boxes on a log scale stand in.
func (p plot) bars(name string, groups []Group) []exhibit.Exhibit {
	var rows []exhibit.Row
	for _, g := range groups {
		for _, s := range g.Series {
			rows = append(rows, exhibit.Row{
				Group: grid.Label(g.Case), Label: s.Candidate, Name: s.Candidate, Value: *p.Of(s), Interval: p.middle(s), Bar: true,
			})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	chart := &exhibit.Chart{
		Alt:  p.title + " of each candidate",
		X:    exhibit.Axis{Label: p.label, Unit: p.Unit.Ticks, Zero: true},
		Rows: rows[:min(len(rows), maxBars)],
	}
	caption, mark := p.title+".", "Whiskers hold"
	spreads := slices.ContainsFunc(chart.Rows, func(r exhibit.Row) bool { return r.Interval != nil })
	byValue := func(a, b exhibit.Row) int { return cmp.Compare(a.Value, b.Value) }
	if least := slices.MinFunc(chart.Rows, byValue).Value; least > 0 && slices.MaxFunc(chart.Rows, byValue).Value > 100*least {
		chart.X.Log, chart.X.Zero = true, false
		caption, mark = p.title+", on a log scale.", "A box holds"
		for i := range chart.Rows {
			row := &chart.Rows[i]
			row.Bar, row.Box, row.Interval = false, row.Interval, nil
		}
	}
	if spreads {
		caption += p.spread(mark)
	}
	if len(rows) > maxBars {
		caption += fmt.Sprintf(" The first %d of %s are drawn.", maxBars, unit.Count(len(rows)))
	}
	return []exhibit.Exhibit{{Name: name, Caption: caption, Chart: chart}}
}

// quality plots quality against time in each case that has a quality figure,
// or, when those are many, in each such fixed case and at the largest size.
func quality(t *result.Timings) []exhibit.Exhibit {
	approximate := map[string]bool{}
	for _, s := range t.Series {
		approximate[s.Candidate] = approximate[s.Candidate] || s.Quality != nil
	}
	groups := ByCase(t, func(s *result.Series) bool {
		return Timed(s) && timeOf(s) > 0 && (s.Quality != nil || !approximate[s.Candidate])
	})
	groups = slices.DeleteFunc(groups, func(g Group) bool {
		return !slices.ContainsFunc(g.Series, func(s *result.Series) bool { return s.Quality != nil })
	})
	if len(groups) == 0 {
		return nil
	}
	if len(groups) > 3 {
		largest := map[result.Case]int{}
		for _, g := range groups {
			if g.Name == "" {
				largest[g.Without(result.SizeAxis)] = max(largest[g.Without(result.SizeAxis)], g.Size)
			}
		}
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.Name == "" && g.Size < largest[g.Without(result.SizeAxis)] })
	}
	chart := &exhibit.Chart{
		Alt: "Quality of each candidate against its time",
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
		p := exhibit.Point{X: timeOf(s), Y: 1}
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
