package decide

import (
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/schedule"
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

// An unproven is a case in which too few calls were timed to show that a required percentile keeps its limit.
type unproven struct {
	requirement
	series        *result.Series
	timed, needed int
}

func (e *evidence) unproven(c *entrant) (found []unproven) {
	for _, r := range e.requirements {
		if !r.capped() || r.relative && c == e.baseline || e.timings.Imported {
			continue
		}
		for _, at := range e.cases {
			s := c.series[at]
			if s == nil || !timings.Sampled(s) || r.keptByMean(s) {
				continue
			}
			if timed, needed := r.Unproven(s); needed > 0 {
				found = append(found, unproven{r, s, timed, needed})
			}
		}
	}
	return found
}

// tooFewCalls returns the finding, of a kind, on the winner's first unproven requirement, if it has one.
func (c *contest) tooFewCalls(kind result.Reason) []result.Reason {
	found := c.unproven(c.winner)
	if found == nil {
		return nil
	}
	u := found[0]
	return []result.Reason{kind.Of(c.winner.Name).At(u.series.Case).Quoting(u.text).Counting(u.timed, u.needed)}
}

// moreCalls asks for the rounds that would prove the requirements of the leader and of the baseline.
func (c *contest) moreCalls() (needs []schedule.Need) {
	for i, e := range c.eligible {
		if i > 0 && e != c.baseline {
			continue
		}
		for _, u := range c.unproven(e) {
			rounds := len(slices.Compact(slices.Clone(u.series.Rounds)))
			least := (rounds*u.needed + u.timed - 1) / max(1, u.timed)
			needs = append(needs, schedule.Need{A: e.Name, Cases: []result.Case{u.series.Case}, Level: 1, Least: least})
		}
	}
	return needs
}
