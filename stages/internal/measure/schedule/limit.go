package schedule

import (
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// GlanceRounds is where a limit that is plainly kept or broken can end its sampling, before the first
// look. Its interval there spans all the rounds, so a cost that half of all link orders have escapes
// it once in 256 times.
const GlanceRounds = 8

// GlanceShare returns the factor on alpha for a ruling that is to end the sampling at GlanceRounds. It leaves
// the glance the weight of the first look, which goes unused: no limit is read again until ranks can bound it.
func GlanceShare() float64 {
	return stats.LookWeight(stats.NextLook(0)) / stats.LookWeight(GlanceRounds)
}

// ForLimit returns the need of a limit that matters, or none if its ruling is not open.
// The baseline is empty if the limit is on the candidate's own figure.
func ForLimit(r verdict.Ruling, metric, candidate, baseline string, cases ...result.Case) []Need {
	if !r.Open {
		return nil
	}
	return []Need{{A: candidate, B: baseline, Cases: cases, Metric: metric, Level: r.Level, Least: r.Least}}
}

// Judgement returns a ruling on some cases of finished timings, with the budget that would settle its doubt.
func Judgement(r verdict.Ruling, t *result.Timings, cases ...result.Case) result.Judgement {
	round := float64(longRound) // no budget allows more rounds than of this length
	for _, e := range t.Effort {
		if e.Rounds > 0 && slices.Contains(cases, e.Case) {
			round = max(round, e.Spent/float64(e.Rounds))
		}
	}
	if r.Enough > 0 && t.Design == result.Sequential {
		r.Budget = roundUp(float64(r.Enough) * round)
	}
	return r.Judgement
}

// roundUp returns a budget as one would write it: in tens of seconds, or in minutes.
func roundUp(ns float64) float64 {
	step := float64(10 * time.Second)
	if ns > float64(time.Minute) {
		step = float64(time.Minute)
	}
	return math.Ceil(ns/step) * step
}
