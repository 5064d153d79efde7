package chart

import (
	"slices"
	"strconv"
	"testing"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func TestThinningKeepsOutliersAndEverySeries(t *testing.T) {
	p := &plot{settings: &settings{Kind: "scatter"}, out: new(output)}
	for i := range 100_000 {
		p.out.Points = append(p.out.Points, point{Series: "many", X: float64(i), Y: float64(i % 7)})
	}
	p.out.Points[4321].Y, p.out.Points[8765].Y = 1e6, -1e6
	p.out.Points[500].Band = &interval{0, 1e6}
	wanted := []point{p.out.Points[4321], p.out.Points[8765], {Series: "one", Y: 3}, p.out.Points[500]}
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

func TestAScatterIsThinnedAsItIsMade(t *testing.T) {
	rows := result.Rows{Columns: []string{"x", "y"}}
	made := func() *plot {
		return &plot{settings: &settings{Kind: "scatter", LogY: true}, y: 1, statistic: stats.Median, out: new(output)}
	}
	early, late := made(), made()
	for i := range 3 * maxPoints {
		rows.Cells = append(rows.Cells, []string{strconv.Itoa(i), strconv.Itoa(i * i % 101)})
		late.out.Points = append(late.out.Points, point{X: float64(i), Y: float64(i * i % 101)})
	}
	early.rows = len(rows.Cells)
	early.scatter(point{}, rows)
	held := len(early.out.Points)
	early.thin()
	late.thin()
	if held > maxPoints || !slices.Equal(early.out.Points, late.out.Points) || !slices.Equal(early.out.Notes, late.out.Notes) {
		t.Errorf("%d points with the notes %q, want %d with %q", held, early.out.Notes, len(late.out.Points), late.out.Notes)
	}
}
