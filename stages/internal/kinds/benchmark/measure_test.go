package benchmark

import (
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/measure/calibrate"
)

func TestVisitFallsToABudgetThatCoversItsPeriod(t *testing.T) {
	v := &visitor{caseSpec: caseSpec{Budget: 5 * time.Second}}
	for period, want := range map[float64]bool{0: true, 100: true, 500: true, 1000: false, 4000: false} {
		if got := v.covers(calibrate.Pace{Period: period, Wall: 1e6}); got != want {
			t.Errorf("a period of %v calls is covered: %v, want %v", period, got, want)
		}
	}
	for budget, want := range map[time.Duration]bool{time.Second: true, 5 * time.Second: true, 7 * time.Second: true, 8 * time.Second: false} {
		if got := (caseSpec{Budget: budget}).stands(v.notes); got != want {
			t.Errorf("at a budget of %v the visit stands: %v, want %v", budget, got, want)
		}
	}
}
