package verdict

import (
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// drift is how far a log ratio moves between two runs on a steady machine.
// All rounds of a run share it, so they cannot show it.
const drift = 0.01

// SinceRecord judges how a ratio has changed since it was recorded, given the log ratios of the
// rounds then and now. Where the record alone leaves the limit in doubt, no rounds are Enough.
func (m Method) SinceRecord(then, now []float64, l Limit) Ruling {
	judge := func(change func(alpha float64) stats.Estimate) Ruling {
		return m.rule(l, true, func(alpha float64) span {
			e := change(alpha)
			e.Low, e.High = e.Low-drift, e.High+drift
			return span{Estimate: exp(e), rounds: len(now)}
		})
	}
	r := judge(func(alpha float64) stats.Estimate { return stats.Shift(then, now, m.atLook(alpha, len(now))) })
	atBest := judge(func(alpha float64) stats.Estimate {
		was, is := stats.PairedShift(then, alpha), stats.Median(now)
		return stats.Estimate{Value: is - was.Value, Low: is - was.High, High: is - was.Low}
	})
	if atBest.Answer == result.CannotTell {
		r.Enough = 0
	}
	return r
}
