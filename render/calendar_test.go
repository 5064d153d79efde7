package render_test

import (
	"math"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/render/exhibit"
)

func TestTimeAxis(t *testing.T) {
	const hour, day = 3600, 24 * 3600
	start := float64(time.Date(2024, 12, 30, 0, 0, 0, 0, time.UTC).Unix())
	for _, c := range []struct {
		unit        exhibit.Unit
		first, span float64
		want        []string
	}{
		{exhibit.Date, start, 0, []string{"30 Dec 2024"}},
		{exhibit.Date, start + hour, 40, []string{"30 Dec 2024 01:00:00", "01:00:30"}},
		{exhibit.Date, start + 18*hour, 12 * hour, []string{"30 Dec 2024 18:00", "31 Dec", "06:00"}},
		{exhibit.Date, start, 3 * day, []string{"30 Dec 2024", "31 Dec", "1 Jan 2025", "2 Jan"}},
		{exhibit.Date, start, 200 * day, []string{"Jan 2025", "Mar"}},
		{exhibit.Date, start, 3650 * day, []string{"2026", "2030"}},
		{exhibit.TimeOfDay, 0, 23 * hour, []string{"00:00", "12:00"}},
		{exhibit.Date, 0, 1e200, nil},
	} {
		series := exhibit.Series{Points: []exhibit.Point{{X: c.first, Y: 1}, {X: c.first + c.span, Y: 2}}}
		got := drawn(t, exhibit.Chart{X: exhibit.Axis{Unit: c.unit}, Panels: []exhibit.Panel{{Series: []exhibit.Series{series}}}}).Texts
		for _, want := range c.want {
			if !slices.Contains(got, want) {
				t.Errorf("over %v s: no tick %q in %q", c.span, want, got)
			}
		}
	}
}

func TestStacksAndBinsStayInThePicture(t *testing.T) {
	wild := regexp.MustCompile(`\d{5}|NaN|Inf`)
	parts := []exhibit.Part{{Name: "a", Value: 5}, {Name: "b", Value: -4}, {Name: "c", Value: 3}, {Name: "d", Value: math.NaN()}}
	bins := exhibit.Series{Name: "a", Mark: exhibit.Bins, Points: []exhibit.Point{{X: 1, Y: 3, Span: &exhibit.Range{Low: 1, High: 10}}, {X: 10, Y: 1}}}
	for title, c := range map[string]exhibit.Chart{
		"b: -4":             {Rows: []exhibit.Row{{Label: "all", Value: 4, Bar: true, Parts: parts}}},
		"a from 1 to 10: 3": {X: exhibit.Axis{Log: true}, Y: exhibit.Axis{Log: true}, Panels: []exhibit.Panel{{Series: []exhibit.Series{bins}}}},
	} {
		p := drawn(t, c)
		if _, ok := p.titled()[title]; !ok || slices.ContainsFunc(p.Paths, func(e element) bool { return wild.MatchString(e.D) }) {
			t.Errorf("no bar %q, or a path leaves the picture: %v", title, p.Paths)
		}
	}
}
