package gate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

// raceOnce carries out the scheduler's orders for a sole gate on one case, and returns the answer with its rounds.
func raceOnce(ratio float64, noise func() float64) (string, int) {
	g, config, names := onTime(Rematches{"b": "a"}), doc.DefaultConfig(), []string{"a", "b"}
	g.Sole = true
	demand := g.Demand(&exec.Step{Stage: &doc.Stage{Config: config}}, schedule.Field{Names: names})
	policy := schedule.NewPolicy(nil, 32)
	t := &result.Timings{Design: result.Sequential, Names: names, Series: []result.Series{{Candidate: "a", Status: result.OK}, {Candidate: "b", Status: result.OK}}}
	var done schedule.Standing
	for order := policy.First(names, demand.Opening); order != nil; {
		for ; len(order.Due(names)) > 0; order.Progress.Rounds++ {
			for i, ns := range []float64{1000, 1000 * ratio} {
				s := &t.Series[i]
				s.Rounds, s.Samples = append(s.Rounds, order.Progress.Rounds), append(s.Samples, ns*math.Exp(noise()))
				order.Progress.Record(s.Candidate, time.Millisecond, ns)
			}
		}
		done = schedule.Standing{Progress: order.Done(), Sampled: true}
		order = policy.Next(demand.Needs(t), func(result.Case) schedule.Standing { return done })[result.Case{}]
	}
	return g.Hold(config, t).Answer, done.Rounds
}

func TestAGlanceEndsAnObviousRaceAndKeepsTheRatesOfError(t *testing.T) {
	const trials = 300
	random := rand.New(rand.NewPCG(7, 8))
	now := func(chance, cost float64) float64 {
		if random.Float64() < chance {
			return cost
		}
		return 0
	}
	calm := func() float64 { return 0.015 * random.NormFloat64() }
	for name, noise := range map[string]func() float64{
		"calm":        calm,
		"noisy":       func() float64 { return 0.05 * random.NormFloat64() },
		"bursty":      func() float64 { return calm() + now(0.2, 0.4*random.ExpFloat64()) },
		"two layouts": func() float64 { return calm() + now(0.5, 0.08) },
	} {
		random = rand.New(rand.NewPCG(7, 8))
		for _, c := range []struct {
			ratio float64
			wrong string
		}{{1, result.LimitBroken}, {1.1, result.LimitKept}, {1.5, result.LimitKept}} {
			var wrong, early int
			for range trials {
				answer, rounds := raceOnce(c.ratio, noise)
				if answer == c.wrong {
					wrong++
				}
				if rounds < 10 {
					early++
				}
			}
			t.Logf("%s, %g times as long: %d of %d wrong, %d ended early", name, c.ratio, wrong, trials, early)
			if wrong > trials/100 {
				t.Errorf("%s, %g times as long: %s %d times of %d", name, c.ratio, c.wrong, wrong, trials)
			}
			if name == "calm" && c.ratio != 1.1 && early < trials*95/100 {
				t.Errorf("%g times as long: only %d of %d calm races ended early", c.ratio, early, trials)
			}
		}
	}
}

func TestManyCasesInDoubtAreReadAgainAtTwelveRoundsAndKeepTheRatesOfError(t *testing.T) {
	const trials, cases = 30, 10
	g, config := onTime(Rematches{"b": "a"}), doc.DefaultConfig()
	g.Sole = true
	demand := g.Demand(&exec.Step{Stage: &doc.Stage{Config: config}}, schedule.Field{})
	for ratio, wrong := range map[float64]string{1: result.LimitBroken, 1.1: result.LimitKept} {
		w, errors := world{slices.Repeat([]float64{ratio}, cases), 0.05, rand.New(rand.NewPCG(3, 4))}, 0
		for range trials {
			timings := w.timings(schedule.GlanceRounds)
			for _, need := range demand.Needs(timings) {
				if need.Glance != keepingLook {
					t.Fatalf("a case is to be read again at %d rounds", need.Glance)
				}
				w.extend(timings, need.Cases[0].Size, need.Glance)
			}
			for _, r := range g.rulings(config, timings, true) {
				if r.Answer == wrong && !r.Open {
					errors++
				}
			}
		}
		if errors > trials*cases/100 {
			t.Errorf("%g times as long: %s %d times of %d", ratio, wrong, errors, trials*cases)
		}
	}
}
