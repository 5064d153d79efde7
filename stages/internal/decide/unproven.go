package decide

import (
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// checkDirections records a fault for each metric of the objective whose direction is unknown.
func (e *evidence) checkDirections(fault faulter) {
	stage := "propose"
	if e.timings.Imported {
		stage = "import"
	}
	for _, m := range e.objective {
		if e.timings.Undirected(m.Name) {
			fault("objective", fmt.Sprintf(`nothing says which way is better for %s, so it cannot decide; `+
				`give the %s stage a [[metric]] with name = %[1]q and better = "higher" or "lower"`, m.Name, stage))
		}
	}
}

// unopposed reports that a candidate has eligible rivals, and meets none of them in any case.
func (c *contest) unopposed(e *entrant) bool {
	meets := func(rival *entrant) bool { return rival != e && len(c.scale(metric.Time).shared(e, rival)) > 0 }
	return len(c.eligible) > 1 && !slices.ContainsFunc(c.eligible, meets)
}

// outOfReach reports that the winner and a rival are undecided, and have so few
// units that no outcome could have passed their test. That is no tie.
func (c *contest) outOfReach(rival *entrant) bool {
	s := c.first()
	test, tested := s.test(c.winner, rival)
	if !tested || test.Behind || s.between(c.winner, rival).Verdict != result.Undecided {
		return false
	}
	strict := c.method
	strict.Alpha /= float64(verdict.OverallTests(len(s.shared(c.winner, rival))))
	if strict.Correction != "none" {
		strict.Alpha /= float64(len(allPairs(c.eligible)))
	}
	alone := []verdict.Test{test}
	strict.Judge(alone)
	return strict.Fewest(alone[0]) > 0
}

// tooFewUnits returns the ground of a winner whose closest rival is outOfReach.
func (c *contest) tooFewUnits(rival *entrant) result.Reason {
	ground := reason.TooFewToSeparate
	if c.timings.Design == result.Forks {
		ground = reason.TooFewRuns
	}
	return ground.Of(rival.Name).On(c.first().described()).Quoting(c.timings.Design.Unit())
}
