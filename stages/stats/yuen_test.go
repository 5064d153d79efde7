package stats

import (
	"math"
	"testing"
)

func TestYuen(t *testing.T) {
	// Winsorized, these are 2 2 3 4 4, whose squares about the mean add up to 4.
	got := Trim([]float64{100, 2, 3, 1, 4}, 0.2)
	if want := (Trimmed{3, 4.0 / 6, 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	// Two like sides have 4 degrees of freedom, at which 5% of t lies above 2.1318.
	if d := Yuen(got, got, 0.05); math.Abs(d-2.1318*math.Sqrt(8.0/6)) > 1e-3 {
		t.Errorf("a critical difference of %v", d)
	}
}
