package say

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestFiguresStandBesideARatioOnlyIfTheyBearItOut(t *testing.T) {
	for other, want := range map[float64]string{
		100: "takes 2.0× as long as b (95% interval 1.8× to 2.2×): 200 ns against 100 ns per call",
		110: "takes 2.0× as long as b (95% interval 1.8× to 2.2×): roughly 200 ns against 110 ns per call",
		160: "takes 2.0× as long as b (95% interval 1.8× to 2.2×)",
		210: "takes 2.0× as long as b (95% interval 1.8× to 2.2×)",
	} {
		g := &result.Gap{
			Of: "a", Against: "b", Metric: result.Metric{Name: "time"},
			Ratio: new(2.0), RatioLow: new(1.8), RatioHigh: new(2.2), Figures: &[2]float64{200, other},
		}
		if got := versus(g, called("b"), 0.05).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
