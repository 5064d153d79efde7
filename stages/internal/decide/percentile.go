package decide

import (
	"fmt"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// checkPercentiles faults each objective and requirement on a percentile of calls that were not timed singly.
func (e *evidence) checkPercentiles(fault faulter) {
	check := func(path string, m metric.Metric, excused func(*result.Series) bool) {
		for i := range e.timings.Series {
			if s := &e.timings.Series[i]; m.Hidden(s) && !excused(s) {
				fault(path, timings.HiddenError(m, s).Error())
				return
			}
		}
	}
	for _, m := range e.objective {
		check("objective", m, func(*result.Series) bool { return false })
	}
	for i, r := range e.requirements {
		// A limit that is meant for a candidate's large cases is not refused for its small ones.
		check(fmt.Sprintf("require[%d]", i), r.Metric, func(s *result.Series) bool {
			return r.keptByMean(s) && e.readings(e.byName[s.Candidate], r.Metric) != nil
		})
	}
}

// keptByMean reports that a series, which may be nil, takes too little time in all to break an upper limit on a percentile.
func (r requirement) keptByMean(s *result.Series) bool {
	return s != nil && !r.relative && r.capped() && r.Ceiling(s) < r.limit
}

// capped reports that the limit is an upper one.
func (r requirement) capped() bool { return len(r.operator) > 0 && r.operator[0] == '<' }

// unproven returns how many calls were timed singly and how many it takes, if the winner's
// i-th requirement is in doubt for want of them.
func (c *contest) unproven(i int) (timed, needed int) {
	f := c.winner.Requirements[i]
	if !f.InDoubt() || f.Worst == nil || c.timings.Imported {
		return 0, 0
	}
	return c.requirements[i].Unproven(c.winner.series[f.Case])
}
