package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// untouched decides among candidates that run the same code on the same data in every case. None
// can be ahead of another, so the team's choice stands, or else the baseline is kept.
func (c *contest) untouched(d *result.Decision) *result.Decision {
	for _, e := range c.entrants {
		for _, r := range c.requirements {
			f := c.find(e, r)
			e.Requirements = append(e.Requirements, f)
			if f.Missed() {
				e.exclude(reason.Misses.Quoting(r.text).For(f.Found))
			}
		}
		e.Eligible = len(e.Grounds) == 0
		d.Standings = append(d.Standings, e.Standing)
	}
	d.Baseline, d.Because = c.Baseline, c.Because
	d.Conclusion = &result.Conclusion{Ground: reason.AllUntouched, Alpha: c.comparison.Alpha}
	for _, e := range c.entrants {
		if i := slices.IndexFunc(e.Requirements, result.Finding.InDoubt); i >= 0 {
			f := e.Requirements[i]
			d.Conclusion.Ground = reason.RestUntouched.Of(e.Name).Quoting(f.Text).For(f.Found)
		}
	}
	if winner := c.byName[cmp.Or(c.Choose, c.Baseline)]; winner != nil && winner.Eligible {
		d.Winner, d.Basis = &winner.Name, result.Kept
		if c.Choose != "" {
			d.Basis = result.Chosen
		}
	}
	return d
}

// findUnmatched overrules a finding on a limit against the baseline, as a race does, for the Go benchmarks that are in no case.
// One that fails breaks the limit. One that is gone, beside one that is new, leaves it in doubt.
func (e *evidence) findUnmatched(c *entrant, r requirement, f result.Finding) result.Finding {
	for _, u := range e.timings.Unmatched {
		if slices.Contains(u.Failing, c.Name) {
			return result.Finding{Text: r.text, Case: u.Case, Found: reason.NewBenchFails.At(u.Case)}
		}
	}
	if gone, _ := e.timings.Replaced(c.Name); gone != nil {
		return result.Finding{
			Text: r.text, Case: gone[0], Found: reason.PerhapsRenamed.At(gone...),
			Judged: &result.Judgement{Answer: result.CannotTell, Relative: true, Limit: r.limit},
		}
	}
	return f
}
