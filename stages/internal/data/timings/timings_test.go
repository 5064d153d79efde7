package timings_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

func TestOrdinaryRunsAreNotWarnedOf(t *testing.T) {
	m, warned := simulate.Quiet(1), 0
	m.Input, m.Process, m.Sample = 0.3, 0.08, 0.08
	for i := range 300 {
		m.Rounds, m.PerRound = []int{10, 20, 64}[i%3], []int{1, 5, 20, 3}[i%4]
		study := simulate.Timings(result.Paired, m.Case(10, 1e3, 2e3, 3e3), m.Case(100, 1e4, 2e4, 3e4), m.Case(1000, 1e5, 2e5, 3e5))
		if w := timings.Warnings(study); w != nil {
			warned++
			t.Log(w)
		}
	}
	if warned > 6 {
		t.Errorf("%d of 300 ordinary studies got a warning", warned)
	}
}

func TestEachFaultGetsOneWarning(t *testing.T) {
	for _, c := range []struct {
		want   string
		tune   func(*simulate.Machine)
		sample func(i int, ns float64) float64
	}{
		{want: "noisy", tune: func(m *simulate.Machine) { m.Sample = 0.6 }},
		{want: "noisy", tune: func(m *simulate.Machine) { m.Process, m.PerRound = 0.4, 1 }},
		{want: "drifted", tune: func(m *simulate.Machine) { m.Drift = 0.02 }},
		{want: "a fast and a slow group", tune: func(m *simulate.Machine) { m.Input = 0.3 }, sample: func(i int, ns float64) float64 { return ns * (1 + 0.33*float64(i%2)) }},
		{want: "a fast and a slow group", sample: func(i int, ns float64) float64 { return ns * float64(1+i/5%4/3) }},
		{want: "resolution", tune: func(m *simulate.Machine) { m.Sample = 0.2 }, sample: func(_ int, ns float64) float64 { return 1e3 * math.Round(ns/1e3) }},
		{want: "resolution", sample: func(int, float64) float64 { return 0 }},
	} {
		m := simulate.Quiet(2)
		if c.tune != nil {
			c.tune(&m)
		}
		study := simulate.Timings(result.Paired, m.Case(10, 1e3, 2e3), m.Case(100, 2e3, 3e3))
		for _, s := range study.Series {
			for i := range s.Samples {
				if c.sample != nil {
					s.Samples[i] = c.sample(i, s.Samples[i])
				}
			}
		}
		if w := timings.Warnings(study); len(w) != 1 || !strings.Contains(say.Words(w[0]), c.want) {
			t.Errorf("want one warning with %q, got %v", c.want, w)
		}
	}
}

func named(t *testing.T, study *result.Timings, name string) exhibit.Exhibit {
	t.Helper()
	all := timings.Present(study)
	i := slices.IndexFunc(all, func(e exhibit.Exhibit) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("there is no exhibit %q", name)
	}
	return all[i]
}

func TestEveryCaseIsDrawn(t *testing.T) {
	m := simulate.Quiet(3)
	study := simulate.Timings(result.Paired, m.Case(100, 2e3, 3e3), m.Case(10, 1e3, 2e3), m.Case(0, 100e6, 101e6))
	line := named(t, study, "scaling").Chart.Panels[0].Series[1]
	if line.Name != "b" || len(line.Points) != 2 || line.Points[0].X != 10 || line.Points[0].Band == nil {
		t.Errorf("line = %+v", line)
	}
	if rows := named(t, study, "times").Chart.Rows; len(rows) != 2 || !rows[0].Bar {
		t.Errorf("size 0 has no place on a log axis and should be bars: %+v", rows)
	}
}

func TestFailuresAndSummariesAreShown(t *testing.T) {
	study := simulate.Timings(result.Paired, simulate.Quiet(4).Case(60, 1e3), []result.Series{
		{Candidate: "slow", Status: result.Timeout, Failure: &result.Failure{Cause: result.TimedOut, Message: "> 1 s"}},
		{Candidate: "bad", Status: result.Failed, Failure: &result.Failure{Cause: result.Crashed, Message: "exit code 2", Run: 7, ExitCode: new(2), Stderr: "boom"}},
		{Candidate: "brief", Status: result.OK, Median: new(5.0)},
	})
	table := fmt.Sprint(*named(t, study, "table").Table)
	for text, want := range map[string]bool{"> 1 s": true, "summary only": true, "Unavailable": true, "100 in 20 rounds": true, "Quality": false} {
		if strings.Contains(table, text) != want {
			t.Errorf("%q in the table should be %v: %s", text, want, table)
		}
	}
	all := timings.Present(study)
	if row := named(t, study, "failures").Table.Rows[1]; row[0].Text != "bad" || row[1].Text != "7" || row[2].Text != "2" || all[len(all)-1].Text.Body != "boom" {
		t.Errorf("failure = %v", row)
	}
}

func TestParetoFrontSkipsTheDominated(t *testing.T) {
	study := simulate.Timings(result.Paired, simulate.Quiet(5).Case(10, 900, 100, 300))
	study.Series[1].Quality, study.Series[2].Quality = new(0.8), new(0.5)
	series := named(t, study, "quality").Chart.Panels[0].Series
	var heights []float64
	for _, p := range series[3].Points {
		heights = append(heights, p.Y)
	}
	if !slices.Equal(heights, []float64{0.8, 0.8, 1}) {
		t.Errorf("front = %v", series[3].Points)
	}
}

func TestExportKeepsEveryDigit(t *testing.T) {
	study := result.Timings{Series: []result.Series{{Status: result.OK, Samples: []float64{12766912345678}}}}
	if row := study.Rows().Cells[0]; !slices.Contains(row, "12766912345678") {
		t.Errorf("row = %q", row)
	}
}
