package schedule_test

import (
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

// planBenches returns the study of one Go benchmark at two commits.
func planBenches(t *testing.T, config string) study {
	t.Helper()
	code := result.Code{Lang: result.Bench + "."}
	p := &result.Proposal{Candidates: []result.Candidate{{Name: "a", Code: code}, {Name: "b", Code: code}}}
	s := planFor(t, schedule.Field{Cases: 1, Proposal: p}, 2, config, `objective = "wins"`)
	s.policy = s.policy.ForBenches()
	return s
}

func TestBenchmarksThatHardlyDifferStopEarlyAndOthersAreStillFound(t *testing.T) {
	const trials, noise = 200, 0.0125 // beside a least difference of 1%
	s, patient := planBenches(t, ""), planBenches(t, `budget = "10s"`)
	var early, late, wrong, wrongLater, found int
	for seed := range trials {
		same := newWorld(seed, noise, 1, ms, ms)
		early += same.run(s)
		if same.hasWinner(0, 1) {
			wrong++
		}
		late += same.run(patient)
		if same.hasWinner(0, 1) {
			wrongLater++
		}
		slower := newWorld(seed, noise, 1, ms, ms*1025/1000)
		slower.run(s)
		if slower.overall(0, 1) == result.AFaster {
			found++
		}
	}
	t.Logf("of %d races: %d rounds, and %d more with a larger budget; %d and %d false winners; 2.5%% found in %d",
		trials, early, late, wrong, wrongLater, found)
	if early > 16*trials || late < early || max(wrong, wrongLater) > trials/100 || found < trials*98/100 {
		t.Error("want at most 16 rounds a race, as many again with the budget, 1% false winners and 98% found")
	}
}

func TestTimeThatIsFreeOfTheBudgetHasABound(t *testing.T) {
	for wall, want := range map[time.Duration]int{time.Second: 31, time.Minute: 7} {
		w := newWorld(1, 0.3, 1, ms, ms)
		w.wall = wall
		if rounds := w.run(planBenches(t, "")); rounds != want {
			t.Errorf("rounds of %v: got %d, want %d", wall, rounds, want)
		}
	}
}
