package gate

import (
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
)

// Price judges by how much the ratio of a test over all cases has risen since a record. Both tests have a ratio.
// Its interval allows for the errors of both, unless they are one and the same, as when files are imported again.
func Price(then, now result.Overall, share float64) result.Judgement {
	change := result.Overall{Ratio: new(*now.Ratio / *then.Ratio)}
	switch {
	case *now.Ratio == *then.Ratio:
		change.RatioLow, change.RatioHigh = change.Ratio, change.Ratio
	case then.RatioLow != nil && then.RatioHigh != nil && now.RatioLow != nil && now.RatioHigh != nil:
		change.RatioLow, change.RatioHigh = new(*now.RatioLow / *then.RatioHigh), new(*now.RatioHigh / *then.RatioLow)
	}
	return verdict.Worsening(share, false, 1).Tested(change, 0).Judgement
}
