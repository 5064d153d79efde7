package decide

import (
	"cmp"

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
	if winner := c.byName[cmp.Or(c.Choose, c.Baseline)]; winner != nil && winner.Eligible {
		d.Winner, d.Basis = &winner.Name, result.Kept
		if c.Choose != "" {
			d.Basis = result.Chosen
		}
	}
	return d
}
