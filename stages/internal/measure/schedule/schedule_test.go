package schedule_test

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/stages/result"
)

const (
	byTime     = `objective = "time"`
	onlyStable = byTime + "\n" + `require = ["stable == true"]`
	ms         = time.Millisecond
)

// The simulations make much garbage and keep little, so at the usual setting a third of their time is the collector's.
func TestMain(m *testing.M) {
	debug.SetGCPercent(1600)
	m.Run()
}

func studies() int {
	if testing.Short() {
		return 100
	}
	return 1000
}

// allowed is 1% of the studies, with two standard errors for a short run.
func allowed() int {
	if testing.Short() {
		return 3
	}
	return studies() / 100
}

func TestIdenticalCandidatesHaveNoWinner(t *testing.T) {
	for name, c := range map[string]struct {
		cases int
		call  time.Duration
	}{
		"ended by the most rounds": {1, ms},
		"ended by the budget":      {1, 100 * ms},
		"of three cases":           {3, 100 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, winners := plan(t, 2, c.cases, "", byTime), 0
			for seed := range studies() {
				w := newWorld(seed, 0.1, c.cases, c.call, c.call)
				w.run(s)
				if w.hasWinner(0, 1) {
					winners++
				}
			}
			t.Logf("%d false winners in %d", winners, studies())
			if winners > allowed() {
				t.Error("that is more than 1%")
			}
		})
	}
}

// The twin is first ruled out, and so gets few rounds. Then the requirement is dropped, and then the budget is raised.
func TestSamplingGoesOnAfterAnEditAndStaysStrict(t *testing.T) {
	for name, call := range map[string]time.Duration{"quick calls": ms, "slow calls": 60 * ms} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, after, patient := plan(t, 2, 1, "", onlyStable), plan(t, 2, 1, "", byTime), plan(t, 2, 1, `budget = "20s"`, byTime)
			var edited, raised, continued int
			for seed := range studies() {
				w := newWorld(seed, 0.1, 1, call, call)
				w.run(before)
				kept := slices.Clone(w.cases[0].series[1].Samples)
				if w.run(after) > 0 {
					continued++
				}
				if w.hasWinner(0, 1) {
					edited++
				}
				w.run(patient)
				if w.hasWinner(0, 1) {
					raised++
				}
				if !slices.Equal(kept, w.cases[0].series[1].Samples[:len(kept)]) {
					t.Fatal("a round was lost")
				}
			}
			t.Logf("of %d studies %d went on; false winners: %d after the edit, %d with a larger budget", studies(), continued, edited, raised)
			if edited > allowed() || raised > allowed()*3/2 || continued < studies()*9/10 {
				t.Error("want at most 1% after the edit, and nearly all to go on")
			}
		})
	}
}

func TestSmallDifferenceIsFound(t *testing.T) {
	s, found := plan(t, 2, 1, "", byTime), 0
	for seed := range 100 {
		w := newWorld(seed, 0.015, 1, ms, ms*103/100)
		w.run(s)
		if w.overall(0, 1) == result.AFaster {
			found++
		}
	}
	if found < 99 {
		t.Errorf("3%% was found in %d of 100", found)
	}
}

func TestANearTieOfOpposedCasesIsNotPursued(t *testing.T) {
	const weighted = byTime + "\nweights = [{ size = 1, weight = 1 }, { size = 2, weight = 3 }]" // at which they tie too
	opposed := func(seed int, second time.Duration) *world {
		w := newWorld(seed, 0.05, 2, ms, second)
		w.cases[0].tilt, w.cases[1].tilt = math.Log(3), -math.Log(3)
		return w
	}
	plain, patient, mixed := plan(t, 2, 2, "", byTime), plan(t, 2, 2, `budget = "6s"`, byTime), plan(t, 2, 2, "sizes = [1, 2]", weighted)
	for seed := range 10 {
		w := opposed(seed, ms)
		if w.run(plain); w.rounds(0) > 16 || w.run(plain) > 0 {
			t.Errorf("seed %d: a tie of opposed cases took %d rounds", seed, w.rounds(0))
		}
		if w.run(patient) == 0 {
			t.Errorf("seed %d: a larger budget added nothing", seed)
		}
		if w = opposed(seed, ms); w.run(mixed) <= 2*16 {
			t.Errorf("seed %d: with weights there were only %d rounds", seed, w.rounds(0))
		}
		w = opposed(seed, ms*125/100)
		if w.run(plain); w.overall(0, 1) != result.AFaster {
			t.Errorf("seed %d: a lead of 25%% over all was not found", seed)
		}
	}
}

func TestASecondRunAddsNothing(t *testing.T) {
	for _, selection := range []string{`objective = "wins"`, byTime, noWorse, onlyStable, byTime + "\nbaseline = \"a\"\nswitch_if = \"2%\""} {
		s := plan(t, 3, 2, "", selection)
		for seed := range 30 {
			call := time.Duration(1+seed*7) * ms
			w := newWorld(seed, 0.05, 2, call, call*97/100, call*95/100)
			w.run(s)
			if added := w.run(s); added > 0 {
				t.Fatalf("with %q and the seed %d, a second run added %d rounds", selection, seed, added)
			}
		}
	}
}

func TestWritingTheDefaultBudgetChangesNothing(t *testing.T) {
	for _, call := range []time.Duration{ms, 100 * ms, 3 * time.Second} {
		unset, set := newWorld(1, 0.05, 3, call, call, 2*call), newWorld(1, 0.05, 3, call, call, 2*call)
		if a, b := unset.run(plan(t, 3, 3, "", onlyStable)), set.run(plan(t, 3, 3, `budget = "5s"`, onlyStable)); a != b {
			t.Errorf("calls of %v got %d rounds, and %d with the budget written out", call, a, b)
		}
	}
}

func TestObviousDifferenceStopsEarly(t *testing.T) {
	w := newWorld(1, 0.02, 1, ms, 2*ms)
	if rounds := w.run(plan(t, 2, 1, "", byTime)); rounds != 12 || w.overall(0, 1) != result.AFaster {
		t.Errorf("%d rounds gave %q, want 12 and a winner", rounds, w.overall(0, 1))
	}
}

func TestSlowCallsAndTheBudget(t *testing.T) {
	w := newWorld(1, 0.02, 1, 3*time.Second, 6*time.Second)
	if rounds := w.run(plan(t, 2, 1, `budget = "1s"`, byTime)); rounds != 1 {
		t.Errorf("a budget of 1 s got %d rounds of 9 s", rounds)
	}
	w.run(plan(t, 2, 1, "", byTime))
	if w.rounds(0) != 7 || w.overall(0, 1) != result.AFaster {
		t.Errorf("the default got %d rounds and %q, want the 7 that can decide", w.rounds(0), w.overall(0, 1))
	}
}

func TestSlowCandidateLeavesTheBudgetToTheCloseRace(t *testing.T) {
	w := newWorld(2, 0.1, 1, ms, ms, 2*time.Second)
	w.run(plan(t, 3, 1, "", byTime))
	if w.rounds(0) < 64 || w.rounds(2) > 12 {
		t.Errorf("the close pair got %d rounds and the slow candidate %d", w.rounds(0), w.rounds(2))
	}
}

func TestCloseRaceEndsNearItsBudget(t *testing.T) {
	w := newWorld(3, 0.1, 1, 100*ms, 100*ms)
	w.run(plan(t, 2, 1, "", byTime))
	if spent := w.cases[0].progress.Spent(); spent < 4*time.Second || spent > 5500*ms {
		t.Errorf("it took %v of 5 s", spent)
	}
}

func TestOneThatCannotBeChosenGetsOnlyAnInterval(t *testing.T) {
	w := newWorld(4, 0.1, 1, 100*ms, 100*ms, 100*ms)
	w.run(plan(t, 3, 1, "", onlyStable))
	if w.rounds(2) != 7 || w.rounds(0) < 15 {
		t.Errorf("it got %d rounds, and the contenders %d", w.rounds(2), w.rounds(0))
	}
}

func TestFixedRoundsAskForNothing(t *testing.T) {
	s, w := plan(t, 2, 1, "", byTime), newWorld(5, 0.1, 1, time.Second, time.Second)
	s.policy.Rounds = 9
	if rounds := w.run(s); rounds != 9 {
		t.Errorf("%d rounds, want 9", rounds)
	}
}
