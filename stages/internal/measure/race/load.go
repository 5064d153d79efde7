package race

import (
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/stats"
)

// countsRounds reports that the budget is one of rounds: a turn takes as long as
// the study says, so no default in seconds would fit.
func (r *race) countsRounds() bool { return r.UnderLoad && r.Budget == nil }

// enoughTurns allow a verdict even if a round or two go the other way.
func (r *race) enoughTurns() int {
	return stats.FewestRounds(r.alpha()/float64(r.Family), true) * 3 / 2
}

// lacksOperations reports that an objective needs more operations than the
// candidate has timed, and that further rounds can bring them.
func (r *race) lacksOperations(l *candidate) bool {
	timed := metric.LatenciesOf(l.Turns...).Count()
	return slices.ContainsFunc(r.objectives(), func(m metric.Metric) bool {
		needed := m.Short(l.series())
		return needed > 0 && float64(needed)*float64(len(l.Turns)) <= float64(timed)*float64(r.mostRounds())
	})
}

// unkept reports that no further round can give the candidate a verdict, since the generator fell behind.
func (r *race) unkept(l *candidate) bool {
	return l.series().Behind() && !slices.ContainsFunc(r.objectives(), func(m metric.Metric) bool { return !m.NeedsRate() })
}
