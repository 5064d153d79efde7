package timings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// presentLoad gives the charts "latency" (an open loop) or "throughput" (a closed one)
// "percentiles" and "capacities", and the tables "capacity", "table" and "processor".
func presentLoad(t *result.Timings, objective []string) []exhibit.Exhibit {
	lead, name, slo := metric.Objective(t.Load.Axis), "throughput", t.Load.SLO
	if t.Load.Axis == result.RateAxis {
		name = "latency"
		if slo != nil {
			if m, err := metric.Named(slo.Metric, nil); err == nil {
				lead = m
			}
		}
	}
	exhibits := newPlot(t, lead, t.Load.Axis).named(name)
	if slo != nil && t.Load.Axis == result.RateAxis {
		exhibits = upToCapacity(t, lead, exhibits)
	}
	for _, e := range exhibits {
		if slo == nil || t.Load.Axis != result.RateAxis {
			break
		}
		rule := exhibit.Rule{At: slo.Limit, Label: "SLO " + unit.Time(slo.Limit)}
		if e.Chart.Rows != nil {
			e.Chart.Rules = []exhibit.Rule{rule}
		}
		for i := range e.Chart.Panels {
			rule.Horizontal = true
			e.Chart.Panels[i].Rules = []exhibit.Rule{rule}
		}
	}
	if len(exhibits) == 0 { // too few operations for the tail
		lead = metric.Median
		exhibits = newPlot(t, lead, t.Load.Axis).named(name)
	}
	markMain(exhibits, t, nil)
	exhibits = slices.Concat(exhibits, percentiles(t), capacityChart(t), capacity(t))
	for _, m := range further(t, objective) {
		if !m.Is(lead) && !m.Is(metric.Capacity) {
			exhibits = append(exhibits, newPlot(t, m, t.Load.Axis).named(chartName(m))...)
		}
	}
	markMain(exhibits, t, objective)
	return slices.Concat(exhibits, []exhibit.Exhibit{loadTable(t)}, processor(t), steadiness(t), failures(t))
}

func percentiles(t *result.Timings) []exhibit.Exhibit {
	chart := &exhibit.Chart{
		Alt: "Latency of each candidate by percentile",
		X:   exhibit.Axis{Label: "Percentile", Unit: exhibit.Tail, Log: true},
		Y:   exhibit.Axis{Label: "Latency", Unit: exhibit.Nanoseconds, Log: true},
	}
	for _, g := range ByCase(t, Sampled) {
		panel := exhibit.Panel{Title: g.Label()}
		for _, s := range g.Series[:min(len(g.Series), maxLines)] {
			pool, line := metric.LatenciesOf(s.Turns...), exhibit.Series{Name: s.Candidate}
			for _, oneIn := range []float64{2, 5, 10, 20, 50, 100, 200, 500, 1000} {
				if q := 1 - 1/oneIn; pool.Count() >= metric.Needed(q) {
					line.Points = append(line.Points, exhibit.Point{X: oneIn, Y: pool.Quantile(q)})
				}
			}
			if line.Points != nil {
				panel.Series = append(panel.Series, line)
			}
		}
		if panel.Series != nil && len(chart.Panels) < maxPanels {
			chart.Panels = append(chart.Panels, panel)
		}
	}
	if chart.Panels == nil {
		return nil
	}
	return []exhibit.Exhibit{{
		Name: "percentiles", Chart: chart,
		Caption: "Latency by percentile over all rounds, on log scales. A line ends early where it has too few operations.",
	}}
}

func loadTable(t *result.Timings) exhibit.Exhibit {
	type row = result.Series
	columns := []grid.Column[row]{
		grid.Words("Case", func(s row) string { return grid.Label(s.Case) }),
		candidateColumn(),
		grid.Figure("Mean", ownTime),
		{Title: "p50", Numeric: true, Cell: median},
	}
	for _, m := range append([]metric.Metric{metric.P99, metric.P999, metric.Max}, Having(t)...) {
		if m.Is(metric.Capacity) {
			continue
		}
		columns = append(columns, grid.Column[row]{Title: m.Title, Numeric: true, Cell: func(s row) exhibit.Cell {
			if needed := m.Short(&s); needed > 0 {
				return exhibit.Cell{Text: "too few", Below: "needs " + unit.Count(needed), Tone: exhibit.Muted}
			}
			return exhibit.Cell{Text: phrase.Or(m.Of(&s), m.Unit.Format, "")}
		}})
	}
	columns = append(columns, grid.Column[row]{Title: "Operations", Numeric: true, Cell: operations})
	note := "Percentiles are of all rounds' operations together, and one that failed counts as slow. CPU time is per operation."
	if t.Load.Axis == result.RateAxis {
		note = "Latency runs from when an operation was due. " + note
	}
	shown := grid.Table("table", "Latency and other figures of each candidate under each load.", note, t.Series, columns...)
	shown.Anchor = cite.Figures
	return shown
}

func operations(s result.Series) exhibit.Cell {
	if len(s.Turns) == 0 {
		return exhibit.Cell{}
	}
	var n int64
	for _, turn := range s.Turns {
		n += turn.Operations
	}
	cell := exhibit.Cell{Text: unit.Count(n), Below: "in " + phrase.Count(len(s.Turns), "round")}
	if s.Behind() {
		cell.Tone, cell.Below = exhibit.Warning, cell.Below+"; generator behind"
	} else if s.Starved() {
		cell.Tone, cell.Below = exhibit.Warning, cell.Below+"; short of processors"
	}
	return cell
}

func processor(t *result.Timings) []exhibit.Exhibit {
	type row struct {
		*result.Series
		generator, candidate float64
	}
	var rows []row
	for i := range t.Series {
		if generator, candidate := shares(&t.Series[i], t.Load); generator+candidate > 0 {
			rows = append(rows, row{&t.Series[i], generator, candidate})
		}
	}
	if rows == nil {
		return nil
	}
	share := func(x float64) string {
		if x == 0 {
			return ""
		}
		return unit.Percent(math.Round(1000*x) / 1000)
	}
	note := ""
	if slices.ContainsFunc(rows, func(r row) bool { return r.generator == 0 }) {
		note = "A function runs in one process with its generator, so its share has both."
	}
	caption := "The share of this machine's " + phrase.Count(t.Load.Cores, "core") + " that each took during a turn."
	return []exhibit.Exhibit{grid.Table("processor", caption, note, rows,
		grid.Words("Case", func(r row) string { return grid.Label(r.Case) }),
		grid.Names("Candidate", func(r row) string { return r.Candidate }),
		grid.Figure("Its share", func(r row) string { return cmp.Or(share(r.candidate), "0%") }),
		grid.Figure("The generator's", func(r row) string { return share(r.generator) }),
	)}
}

func chartName(m metric.Metric) string { return "metric-" + strings.ReplaceAll(m.Name, ".", "-") }
