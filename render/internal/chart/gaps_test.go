package chart

import (
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/assay/assay/render/exhibit"
)

func TestALineInTimeStopsAtAGap(t *testing.T) {
	for name, c := range map[string]struct {
		unit    exhibit.Unit
		missing func(day int) bool
		want    int
	}{
		"outage":   {exhibit.Date, func(day int) bool { return day > 20 && day < 30 }, 2},
		"weekends": {exhibit.Date, func(day int) bool { return day%7 > 4 }, 1},
		"sizes":    {exhibit.Number, func(day int) bool { return day > 20 && day < 30 }, 1},
	} {
		var s series
		x := &scale{Axis: exhibit.Axis{Unit: c.unit}, high: 60 * secondsADay}
		for day := range 60 {
			if !c.missing(day) {
				s.points = append(s.points, exhibit.Point{X: float64(day * secondsADay)})
			}
		}
		if got := len(s.stretches(x, x, vg.Point{X: 800})); got != c.want {
			t.Errorf("%s: %d stretches, want %d", name, got, c.want)
		}
	}
}

func TestThinningKeepsASpikeOfTheBand(t *testing.T) {
	var points []exhibit.Point
	for i := range 100 {
		points = append(points, exhibit.Point{X: float64(i), Y: float64(i), Band: &exhibit.Range{High: 100}})
	}
	points[44].Band.High = 1e4
	if kept := thinLine(points, func(x float64) float64 { return x + 9 }); !slices.Contains(kept, points[44]) || len(kept) > 30 {
		t.Errorf("kept %v", kept)
	}
}
