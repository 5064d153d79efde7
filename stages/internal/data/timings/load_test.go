package timings_test

import (
	"slices"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
)

func TestExhibitsOfLoad(t *testing.T) {
	for axis, lead := range map[string]string{result.RateAxis: "latency", result.ClientsAxis: "throughput"} {
		var series []result.Series
		for _, value := range []string{"10", "20"} {
			at := result.Case{Axes: result.NewAxes(result.Value{Axis: axis, Text: value, Bare: true})}
			s := simulate.Turns("a", at, 6, 200, func(int, int) float64 { return 1e6 })
			s.Readings["capacity"] = result.Readings{Values: []float64{700, 800, 800, 800, 800, 900}, Rounds: s.Rounds}
			series = append(series, s, result.Series{Candidate: "b", Case: at, Status: result.Failed, Failure: &result.Failure{Message: "exit code 1"}})
		}
		loaded := simulate.Loaded(axis, series...)
		loaded.Load.SLO = &result.SLO{Metric: "p99", Limit: 2e7}
		shown := map[string]exhibit.Exhibit{}
		for _, e := range timings.Present(loaded) {
			shown[e.Name] = e
		}
		if rules := shown[lead].Chart.Panels[0].Rules; (len(rules) == 1 && rules[0].At == 2e7) != (axis == result.RateAxis) {
			t.Errorf("%s has the rules %v", lead, rules)
		}
		line := shown[lead].Chart.Panels[0].Series[0].Points
		if crosses := line[len(line)-1] == (exhibit.Point{X: 800, Y: 2e7}); crosses != (axis == result.RateAxis) {
			t.Errorf("%s has the line %v", lead, line)
		}
		if bars := shown["capacities"]; !bars.Main || !shown[lead].Main || bars.Chart.Rows[0].Value != 800 {
			t.Errorf("the main charts are %+v and %+v", bars, shown[lead])
		}
		if points := shown["percentiles"].Chart.Panels[0].Series[0].Points; points[len(points)-1].X != 100 {
			t.Errorf("1,200 operations reach p99 and no further, but gave %v", points)
		}
		if rows := shown["capacity"].Table.Rows; len(rows) != 1 {
			t.Errorf("one search along %s has the rows %v", axis, rows)
		}
		for name, want := range map[string]string{"capacity": "700/s to 900/s", "processor": "25%", "table": "too few", "failures": "exit code 1"} {
			if row := shown[name].Table.Rows[0]; !slices.ContainsFunc(row, func(c exhibit.Cell) bool { return c.Text == want }) {
				t.Errorf("%s lacks %q: %v", name, want, row)
			}
		}
		if rows := loaded.Rows(); rows.Cells[0][slices.Index(rows.Columns, "p99_ns")] != result.Cell(new(loaded.Series[0].Metrics["p99"])) {
			t.Errorf("the first row is %v", rows.Cells[0])
		}
	}
}

func TestLatencyIsDrawnWithoutItsTail(t *testing.T) {
	at := result.Case{Axes: result.NewAxes(result.Value{Axis: result.RateAxis, Text: "10", Bare: true})}
	loaded := simulate.Loaded(result.RateAxis, simulate.Turns("a", at, 6, 20, func(int, int) float64 { return 1e6 }))
	if first := timings.Present(loaded)[0]; first.Name != "latency" {
		t.Errorf("120 operations lead with %q", first.Name)
	}
}
