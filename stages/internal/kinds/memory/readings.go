package memory

import (
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Readings gives each method's mean, over the cases, of the metrics that were read while it was timed.
func (v View) Readings() []exhibit.Exhibit {
	if v.Timings == nil {
		return nil
	}
	columns := []grid.Column[*entry]{methodColumn()}
	for _, m := range timings.Having(v.Timings) {
		if slices.ContainsFunc(v.Timings.Series, func(s result.Series) bool { return len(s.Readings[m.Name].Values) > 0 }) {
			columns = append(columns, grid.Figure(m.Title, func(e *entry) string { return v.meanOf(m, e.Name) }))
		}
	}
	if len(columns) == 1 {
		return nil
	}
	return []exhibit.Exhibit{grid.Table("readings", "Other Metrics (Mean over the Cases)", "", v.entries(), columns...)}
}

// meanOf gives no mean that lacks a case, which would flatter the method.
func (v View) meanOf(m metric.Metric, name string) string {
	var figures []float64
	for _, s := range v.Timings.Series {
		if s.Candidate != name {
			continue
		}
		x := m.Of(&s)
		if x == nil || s.Status != result.OK {
			return missing
		}
		figures = append(figures, *x)
	}
	if figures == nil {
		return missing
	}
	return m.Unit.Format(stats.Mean(figures))
}
