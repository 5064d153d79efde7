package chart

import (
	"slices"
	"testing"
)

func TestThinningKeepsOutliersAndEverySeries(t *testing.T) {
	p := &plot{settings: &settings{Kind: "scatter"}, out: new(output)}
	for i := range 100_000 {
		p.out.Points = append(p.out.Points, point{Series: "many", X: float64(i), Y: float64(i % 7)})
	}
	p.out.Points[4321].Y, p.out.Points[8765].Y = 1e6, -1e6
	wanted := []point{p.out.Points[4321], p.out.Points[8765], {Series: "one", Y: 3}}
	p.out.Points = append(p.out.Points, wanted[2])
	p.thin()
	if n := len(p.out.Points); n > maxPoints || len(p.out.Notes) != 1 {
		t.Errorf("%d points, with the notes %q", n, p.out.Notes)
	}
	for _, pt := range wanted {
		if !slices.Contains(p.out.Points, pt) {
			t.Errorf("%+v is lost", pt)
		}
	}
}
