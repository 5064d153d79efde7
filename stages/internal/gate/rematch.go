package gate

import (
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Rematches names, for each candidate that is held, the earlier self that runs in the same rounds.
type Rematches map[string]string

func (earlier Rematches) questions(t *result.Timings, m metric.Metric, share float64) (all []question) {
	series := placed(t)
	for i := range t.Series {
		now := &t.Series[i]
		name, held := earlier[now.Candidate]
		then := series[place{name, now.Case}]
		if !held || then == nil || now.Status != result.OK || m.Of(then) == nil || m.Of(now) == nil {
			continue
		}
		all = append(all, question{direct(m, name, then, now, share)})
	}
	return all
}

// direct holds one series to another. Both have the metric.
func direct(m metric.Metric, against string, then, now *result.Series, share float64) test {
	if *m.Of(then) < 0 { // a multiple of it moves the other way
		share = -share
	}
	return test{
		Held: result.Held{Candidate: now.Candidate, Against: against, Metric: m.Name, Case: now.Case, Before: *m.Of(then), Now: *m.Of(now)},
		judge: func(method verdict.Method, family int) verdict.Ruling {
			return method.Ratio(verdict.NewSide(m, then), verdict.NewSide(m, now), verdict.Worsening(share, m.Higher, family))
		},
	}
}
