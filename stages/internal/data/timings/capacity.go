package timings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

const capacityAlpha = 0.05

// capacities returns a series for each candidate and case that has a capacity, with no level of load in its case.
func capacities(t *result.Timings) (found []result.Series) {
	for _, s := range t.Series {
		s.Case = Unloaded(t, s.Case)
		if s.Sizeless && s.Qualifier() == "" { // it needs no label
			s.Case = result.Case{}
		}
		known := slices.ContainsFunc(found, func(r result.Series) bool { return r.Candidate == s.Candidate && r.Case == s.Case })
		if t.Load.SLO != nil && s.Status == result.OK && metric.Capacity.Of(&s) != nil && !known {
			found = append(found, s)
		}
	}
	return found
}

func capacityCaption(slo *result.SLO) string {
	return fmt.Sprintf("Capacity: the highest rate that keeps %s within %s, with under 0.1%% errors.", slo.Metric, unit.Time(slo.Limit))
}

func capacity(t *result.Timings) []exhibit.Exhibit {
	rows := capacities(t)
	if rows == nil {
		return nil
	}
	type row = result.Series
	format := metric.Capacity.Unit.Format
	// A candidate's anchor is on its least capacity, which is the one that a decision quotes.
	anchor := func(s row) string {
		if slices.ContainsFunc(rows, func(r row) bool {
			return r.Candidate == s.Candidate && *metric.Capacity.Of(&r) < *metric.Capacity.Of(&s)
		}) {
			return ""
		}
		return cite.Row(cite.Capacity, s.Candidate)
	}
	const note = "Each round searches anew. The figure is the median of the rounds, and the interval is that median's."
	shown := grid.Table("capacity", capacityCaption(t.Load.SLO), note, rows,
		grid.Words("Case", func(s row) string { return grid.Label(s.Case) }),
		grid.Names("Candidate", func(s row) string { return s.Candidate }),
		grid.Figure("Capacity", func(s row) string { return format(*metric.Capacity.Of(&s)) }).Anchored(anchor),
		grid.Figure(phrase.Confidence(capacityAlpha)+" interval", func(s row) string {
			low, high, ok := stats.MedianInterval(metric.Capacity.Units(&s), capacityAlpha)
			if !ok {
				return "too few rounds"
			}
			return format(low) + " to " + format(high)
		}),
		grid.Figure("Rounds", func(s row) string { return unit.Count(len(metric.Capacity.Units(&s))) }),
	)
	shown.Anchor = cite.Capacity
	return []exhibit.Exhibit{shown}
}

func capacityChart(t *result.Timings) []exhibit.Exhibit {
	found := capacities(t)
	if found == nil {
		return nil
	}
	chart := &exhibit.Chart{Alt: "Capacity of each candidate", X: exhibit.Axis{Label: "Operations a second", Zero: true}}
	caption, whiskers := capacityCaption(t.Load.SLO), ""
	for _, s := range found[:min(len(found), maxBars)] {
		rate := *metric.Capacity.Of(&s)
		row := exhibit.Row{Group: grid.Label(s.Case), Label: s.Candidate, Name: s.Candidate, Value: rate, Reading: metric.Capacity.Unit.Format(rate), Bar: true}
		if low, high, ok := stats.MedianInterval(metric.Capacity.Units(&s), capacityAlpha); ok {
			row.Interval, whiskers = &exhibit.Range{Low: low, High: high}, " Whiskers show the "+phrase.Confidence(capacityAlpha)+" interval."
		}
		chart.Rows = append(chart.Rows, row)
	}
	return []exhibit.Exhibit{{Name: "capacities", Main: true, Caption: caption + whiskers, Chart: chart}}
}

// upToCapacity carries each line of latency against rate on to the SLO, which it meets at the candidate's
// capacity. Where the generator gave out first, that place is not known. With no such place it returns the charts as they are.
func upToCapacity(t *result.Timings, m metric.Metric, charts []exhibit.Exhibit) []exhibit.Exhibit {
	p := newPlot(t, m, result.RateAxis)
	chart := &exhibit.Chart{
		Alt: p.title + " of each candidate against the rate, up to its capacity",
		X:   exhibit.Axis{Label: "Operations a second", Log: true},
		Y:   exhibit.Axis{Label: p.label, Unit: m.Unit.Ticks, Log: true},
	}
	crosses := false
	all := Curves(t, result.RateAxis)
	for _, curves := range all[:min(len(all), maxPanels)] {
		panel := exhibit.Panel{Title: curves[0].Shared()}
		for _, c := range curves[:min(len(curves), maxLines)] {
			points := slices.DeleteFunc(c.Series, func(s Point) bool { return m.Of(s.Series) == nil })
			if len(points) == 0 {
				continue
			}
			line, first := p.line(c.Candidate, points), points[0].Series
			for i := range line.Points { // a band would run on to the capacity, where nothing was measured of it
				line.Points[i].Band = nil
			}
			if rate := metric.Capacity.Of(first); rate != nil && *rate > 0 && !slices.Contains(t.Load.Capped, first.Without(result.RateAxis)) {
				line.Points, crosses = append(line.Points, exhibit.Point{X: *rate, Y: t.Load.SLO.Limit}), true
				slices.SortStableFunc(line.Points, func(a, b exhibit.Point) int { return cmp.Compare(a.X, b.X) })
			}
			panel.Series = append(panel.Series, line)
		}
		if panel.Series != nil {
			chart.Panels = append(chart.Panels, panel)
		}
	}
	if !crosses {
		return charts
	}
	caption := p.title + " against rate, on log scales. A point on the SLO is the capacity that the search found; between points the line is only a guide."
	return []exhibit.Exhibit{{Name: "latency", Caption: caption, Chart: chart}}
}
