package timings

import (
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// An unrest is how far the machine disturbed one case. A figure is 0 unless it is worth a warning.
type unrest struct {
	result.Case
	noise, drift float64
}

// unrestOf judges one case of several.
func unrestOf(g Group, design result.Design, cases int) unrest {
	fine := slices.DeleteFunc(slices.Clone(g.Series), func(s *result.Series) bool { return atResolution(s.Samples) })
	if len(fine) == 0 {
		return unrest{Case: g.Case}
	}
	return unrest{g.Case, noise(fine, design), drift(fine, driftAlpha/float64(cases))}
}

// steadiness returns the table behind the caveats on noise and drift, if there is one of those.
func steadiness(t *result.Timings) []exhibit.Exhibit {
	kinds := []string{reason.Noisy.Kind, reason.Drifted.Kind, reason.DriftedUnmatched.Kind}
	if !slices.ContainsFunc(t.Findings, func(r result.Reason) bool { return slices.Contains(kinds, r.Kind) }) {
		return nil
	}
	var rows []unrest
	var worst unrest
	groups := ByCase(t, Sampled)
	for _, g := range groups {
		if u := unrestOf(g, t.Design, len(groups)); u.noise > 0 || u.drift > 0 {
			rows, worst.noise, worst.drift = append(rows, u), max(worst.noise, u.noise), max(worst.drift, u.drift)
		}
	}
	if rows == nil {
		return nil
	}
	column := func(title, anchor string, of func(unrest) float64) grid.Column[unrest] {
		return grid.Column[unrest]{Title: title, Numeric: true, Cell: func(u unrest) (cell exhibit.Cell) {
			if of(u) > 0 {
				cell.Text = unit.Percent(math.Round(100*of(u)) / 100)
			}
			if of(u) == of(worst) {
				cell.Anchor = anchor
			}
			return cell
		}}
	}
	const note = "Spread is the width of the middle half of times that should agree, as a share of their median. " +
		"Drift is the change from the first half of the rounds to the second."
	return []exhibit.Exhibit{grid.Table("steadiness", "The cases in which the machine was not steady.", note, rows,
		grid.Words("Case", func(u unrest) string { return grid.Label(u.Case) }),
		column("Spread", cite.Noise, func(u unrest) float64 { return u.noise }),
		column("Drift", cite.Drift, func(u unrest) float64 { return u.drift }),
	)}
}
