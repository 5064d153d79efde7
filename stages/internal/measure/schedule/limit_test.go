package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/kinds/compare"
	selection "github.com/assay/assay/stages/internal/kinds/select"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

const (
	noWorse  = "baseline = 'a'\nrequire = ['time <= 1.05 * baseline']"
	switchIf = "baseline = 'a'\nswitch_if = '20%'"
)

// decide returns what a select stage makes of the rounds so far.
func (w *world) decide(t *testing.T, settings string) *result.Decision {
	t.Helper()
	d, _, err := simulate.Run[result.Decision](map[string]string{"select": settings},
		simulate.Giver("benchmark", result.Times, w.timings()), compare.Kind(), selection.Kind())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// requirementOf returns a candidate's result on the first requirement.
func requirementOf(d *result.Decision, name string) result.Finding {
	return d.Standings[slices.IndexFunc(d.Standings, func(s result.Standing) bool { return s.Name == name })].Requirements[0]
}

func TestLimitsMeetTheirTargets(t *testing.T) {
	const trials = 100
	for name, machine := range map[string]struct {
		noise, bursts float64
		doubts        int // in 100
	}{"calm": {0.03, 0, 5}, "bursty": {0.05, 0.4, 20}} {
		// count returns in how many trials each outcome came about, where a takes 1 ms and b some microseconds.
		count := func(t *testing.T, settings string, micros int, outcome func(*result.Decision) string) map[string]int {
			t.Parallel()
			s, counts := plan(t, 2, 1, "", settings), map[string]int{}
			for seed := range trials {
				w := newWorld(seed, machine.noise, 1, ms, time.Duration(micros)*time.Microsecond)
				w.bursts = machine.bursts
				w.run(s)
				counts[outcome(w.decide(t, settings))]++
			}
			t.Logf("of %d: %v", trials, counts)
			return counts
		}
		answer := func(d *result.Decision) string { return requirementOf(d, "b").Judged.Answer }
		t.Run(name+"/twice the limit does not pass", func(t *testing.T) {
			if count(t, noWorse, 1100, answer)[result.LimitKept] > trials/100 {
				t.Error("it passed more than 1 time in 100")
			}
		})
		t.Run(name+"/identical code passes", func(t *testing.T) {
			counts := count(t, noWorse, 1000, answer)
			if counts[result.LimitBroken] > trials/100 || counts[result.CannotTell] > trials*machine.doubts/100 {
				t.Errorf("want at most 1 broken and %d in doubt, in 100", machine.doubts)
			}
		})
		winner := func(d *result.Decision) string { return *d.Winner }
		t.Run(name+"/a gain of 30% replaces the baseline", func(t *testing.T) {
			if count(t, switchIf, 700, winner)["b"] < trials*95/100 {
				t.Error("it did so less than 95 times in 100")
			}
		})
		t.Run(name+"/a gain of 15% does not", func(t *testing.T) {
			if count(t, switchIf, 850, winner)["b"] > trials/100 {
				t.Error("it did so more than 1 time in 100")
			}
		})
	}
}

// b is plainly the faster, which 12 rounds show. It takes 1 ms.
func TestRoundsGoToALimitOnlyWhileItIsOpenAndMatters(t *testing.T) {
	for _, c := range []struct {
		objective, require string
		more               bool
	}{
		{"time", "time < 1.04ms", true}, {"wins", "time < 1.04ms", true}, {"time", "time <= 0.52 * baseline", true},
		{"time", "time < 5ms", false}, {"wins", "time < 5ms", false}, {"time", "p95 < 1s", false},
		{"time", "time < 2ms", false}, // a is in doubt, and loses anyway
	} {
		settings := fmt.Sprintf("objective = %q\nrequire = [%q]", c.objective, c.require)
		if strings.Contains(c.require, "baseline") {
			settings += "\nbaseline = 'a'"
		}
		s, w := plan(t, 2, 1, "", settings), newWorld(3, 0.05, 1, 2*ms, ms)
		w.run(s)
		if d := w.decide(t, settings); !d.Decisive && d.Basis != result.OnlyEligible || !requirementOf(d, "b").Met || w.rounds(1) > 12 != c.more {
			t.Errorf("%+v got %d rounds: %s", c, w.rounds(1), d.Recommendation)
		}
		if added := w.run(s); added > 0 {
			t.Errorf("%+v: a second run added %d rounds", c, added)
		}
	}
}

func TestTheBudgetThatADoubtNamesSettlesIt(t *testing.T) {
	const settings = "require = ['time < 1.03ms']"
	var doubts, settled int
	for seed := range 20 {
		w := newWorld(seed, 0.1, 1, 2*ms, ms)
		w.run(plan(t, 2, 1, "", settings))
		d := w.decide(t, settings)
		f := requirementOf(d, "b")
		budget := time.Duration(f.Judged.Budget)
		if !f.InDoubt() || budget == 0 || budget > 5*time.Minute {
			continue
		}
		if d.Decisive || !strings.Contains(strings.Join(d.Caveats, " "), "with budget = ") {
			t.Fatalf("%s %q", d.Recommendation, d.Caveats)
		}
		doubts++
		w.run(plan(t, 2, 1, fmt.Sprintf("budget = %q", budget), settings))
		if requirementOf(w.decide(t, settings), "b").Met {
			settled++
		}
	}
	t.Logf("%d of %d", settled, doubts)
	if doubts < 8 || settled < doubts*2/3 {
		t.Error("want two in three settled")
	}
}

func TestUnderLoadAnOpenLimitIsANeed(t *testing.T) {
	at := result.Case{Axes: result.NewAxes(result.Value{Axis: result.RateAxis, Text: "500", Bare: true})}
	served := func(name string, ns float64) result.Series {
		return simulate.Turns(name, at, 8, 500, func(round, i int) float64 { return ns * (1 + float64(i)/500) * (1 + float64(round%2)/10) })
	}
	loaded := simulate.Loaded(result.RateAxis, served("a", 10e6), served("b", 50e6))
	for limit, open := range map[string]bool{"21.7ms": true, "40ms": false} {
		s := planFor(t, schedule.Field{Cases: 1, EachCase: true}, 2, "", "require = ['p99 < "+limit+"']")
		if got := slices.ContainsFunc(s.demand.Needs(loaded), func(n schedule.Need) bool { return n.A == "a" && n.B == "" }); got != open {
			t.Errorf("a limit of %s is a need: %v", limit, got)
		}
	}
}
