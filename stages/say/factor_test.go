package say

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestARatioHasTheDigitsThatItsIntervalSupports(t *testing.T) {
	for want, x := range map[string][3]float64{
		"3.4× as fast (2.8 to 3.7)":       {1 / 3.38, 1 / 3.71, 1 / 2.84},
		"1.33× as long (1.29 to 1.36)":    {1.331, 1.292, 1.358},
		"1.02× as long (1.004 to 1.03)":   {1.017, 1.004, 1.032},
		"1.3× as long (1.0002 to 1.5)":    {1.2607, 1.0002, 1.486},
		"1.088× as long (1.086 to 1.090)": {1.088, 1.086, 1.09},
		"1.04× as long (0.96 to 1.10)":    {1.038, 0.957, 1.1},
		"1,200× as long (900 to 1,700)":   {1234, 912, 1688},
		"2.50× as long":                   {2.5, 2.5, 2.5},
	} {
		if got := inBrief(result.Overall{Metric: "time", Ratio: &x[0], RatioLow: &x[1], RatioHigh: &x[2]}); got != want {
			t.Errorf("%v reads %q, want %q", x, got, want)
		}
	}
}
