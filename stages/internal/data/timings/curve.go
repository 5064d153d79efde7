package timings

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Curve is one candidate's timed series in cases that differ on one axis alone.
type Curve struct {
	Candidate string
	result.Sweep
	Series []Point // by rising X
}

// A Point is a series, with its place on the curve's axis and its metric.Time.
type Point struct {
	*result.Series
	X, Time float64
}

// along returns a series' place on an axis, if it can be on a curve. The sizes of
// fixed cases make none.
func along(s *result.Series, axis string) (float64, bool) {
	if axis == result.SizeAxis {
		return float64(s.Size), Timed(s) && s.Name == ""
	}
	x, ok := s.On(axis).Number()
	return x, ok && Timed(s)
}

// Varying lists the numeric axes on which timed cases differ, size first.
func Varying(t *result.Timings) []string {
	return slices.DeleteFunc(result.Columns(t.Series), func(axis string) bool {
		seen := map[float64]bool{}
		for i := 0; i < len(t.Series) && len(seen) < 2; i++ {
			if x, ok := along(&t.Series[i], axis); ok {
				seen[x] = true
			}
		}
		return len(seen) < 2
	})
}

// DefaultAxis is size, or the only numeric axis that varies.
func DefaultAxis(t *result.Timings) string {
	if varying := Varying(t); len(varying) == 1 {
		return varying[0]
	}
	return result.SizeAxis
}

// Curves returns the curves along a numeric axis, grouped by what their cases
// share. Groups and candidates come in the order of the study.
func Curves(t *result.Timings, axis string) [][]Curve {
	place := make(map[string]int, len(t.Names))
	for i, name := range t.Names {
		place[name] = i
	}
	type owned struct {
		result.Sweep
		candidate string
	}
	var all [][]Curve
	groups, curves := map[result.Sweep]int{}, map[owned]int{}
	for i := range t.Series {
		s := &t.Series[i]
		x, ok := along(s, axis)
		if !ok {
			continue
		}
		key := owned{s.Sweep(axis), s.Candidate}
		g, ok := groups[key.Sweep]
		if !ok {
			g, groups[key.Sweep] = len(all), len(all)
			all = append(all, nil)
		}
		c, ok := curves[key]
		if !ok {
			c, curves[key] = len(all[g]), len(all[g])
			all[g] = append(all[g], Curve{Candidate: s.Candidate, Sweep: key.Sweep})
		}
		all[g][c].Series = append(all[g][c].Series, Point{s, x, timeOf(s)})
	}
	for _, curves := range all {
		slices.SortStableFunc(curves, func(a, b Curve) int { return place[a.Candidate] - place[b.Candidate] })
		for _, c := range curves {
			slices.SortStableFunc(c.Series, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
		}
	}
	return all
}

// timeOf returns the time that decides, of a series that is Timed.
func timeOf(s *result.Series) float64 { return *cmp.Or(metric.Time.Of(s), s.Median) }
