package check

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A world is a simulated study on a simulated machine.
type world struct {
	name          string
	cases, rivals int
	rounds        int     // of the record and of each sitting
	noise         float64 // of one candidate's log time in a round
	drift         float64 // of one candidate's log time in a sitting
}

// sitting returns the rounds of each ratio. One time in twenty is disturbed.
func (w world) sitting(r *rand.Rand, slowdown float64) (all [][]float64) {
	lane := func(shift float64) []float64 {
		shift += w.drift * r.NormFloat64()
		x := make([]float64, w.rounds)
		for i := range x {
			if x[i] = shift + w.noise*r.NormFloat64(); r.IntN(20) == 0 {
				x[i] += 0.3 * r.ExpFloat64()
			}
		}
		return x
	}
	for range w.cases {
		chosen := lane(math.Log1p(slowdown))
		for range w.rivals {
			x := lane(0)
			for i := range x {
				x[i] = chosen[i] - x[i]
			}
			all = append(all, x)
		}
	}
	return all
}

// check measures as the command does, and returns the shifts that it ends with.
func (w world) check(r *rand.Rand, slowdown float64) shifts {
	all := make(shifts, w.cases*w.rivals)
	for i, x := range w.sitting(r, 0) {
		all[i].Size, all[i].recorded = i/w.rivals, x
	}
	for range mostSittings {
		for i, x := range w.sitting(r, slowdown) {
			all[i].sittings = append(all[i].sittings, x)
		}
		if all.judge(DefaultTolerance); all.worse() || !all.open() {
			break
		}
	}
	return all
}

// rates returns the share of checks that raise an alarm, and of those that do
// not but say that the evidence is too coarse.
func (w world) rates(slowdown float64) (alarms, warnings float64) {
	const trials = 1000
	r := rand.New(rand.NewPCG(1, 2))
	for range trials {
		all := w.check(r, slowdown)
		if _, visible := all.blindest(); all.worse() {
			alarms++
		} else if visible > math.Log1p(0.1) {
			warnings++
		}
	}
	return alarms / trials, warnings / trials
}

func TestTargets(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for _, w := range []world{
		{"one ratio, quiet", 1, 1, 12, 0.01, 0.005},
		{"one ratio", 1, 1, 12, 0.025, 0.005},
		{"a usual study", 3, 2, 12, 0.035, 0.007},
		{"a wide study", 8, 4, 15, 0.04, 0.005},
		{"noisy, recorded finely", 1, 1, 40, 0.05, 0.005},
	} {
		falseAlarms, _ := w.rates(0)
		caught, _ := w.rates(0.1)
		t.Logf("%s: %.3f false alarms, %.3f caught", w.name, falseAlarms, caught)
		if falseAlarms > 0.02 || caught < 0.95 {
			t.Errorf("%s misses a target", w.name)
		}
	}
}

// A record that is too coarse must cost no false alarms, and no silent misses.
func TestCoarseRecord(t *testing.T) {
	for _, w := range []world{
		{"noisy", 1, 1, 12, 0.06, 0.005},
		{"very noisy", 3, 2, 12, 0.15, 0.01},
		{"few rounds", 2, 1, 6, 0.05, 0.005},
	} {
		falseAlarms, _ := w.rates(0)
		caught, warned := w.rates(0.1)
		t.Logf("%s: %.3f false alarms, %.3f caught, %.3f warned", w.name, falseAlarms, caught, warned)
		if falseAlarms > 0.02 || caught+warned < 0.95 {
			t.Errorf("%s misses a target", w.name)
		}
	}
}

func TestOneDisturbedSittingIsNoAlarm(t *testing.T) {
	calm, disturbed := []float64{0, 0.001, -0.001, 0.002, 0}, make([]float64, 40)
	for i := range disturbed {
		disturbed[i] = 0.3
	}
	r := rule{DefaultTolerance, 1}
	if j := r.judge(ratios{calm, [][]float64{disturbed}}); j.worse || !j.open {
		t.Errorf("after one sitting: %+v", j)
	}
	if j := r.judge(ratios{calm, [][]float64{disturbed, calm}}); j.worse {
		t.Errorf("after a calm one: %+v", j)
	}
	if j := r.judge(ratios{calm, [][]float64{disturbed, disturbed}}); !j.worse {
		t.Errorf("after another like it: %+v", j)
	}
}

func TestRecordOfOneRound(t *testing.T) {
	if j := (rule{DefaultTolerance, 1}).judge(ratios{[]float64{0}, [][]float64{{1}, {1}}}); j.worse || j.open || !math.IsInf(j.visible, 1) {
		t.Errorf("a record of one round: %+v", j)
	}
}
