package gate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A world gives b some multiple of a's time in each case, with noise.
type world struct {
	ratios []float64
	noise  float64
	*rand.Rand
}

func (w world) timings(rounds int) *result.Timings {
	t := &result.Timings{Design: result.Sequential, Names: []string{"a", "b"}}
	for size := range w.ratios {
		for _, name := range t.Names {
			t.Series = append(t.Series, result.Series{Candidate: name, Case: result.Case{Size: size}, Status: result.OK})
		}
		w.extend(t, size, rounds)
	}
	return t
}

func (w world) extend(t *result.Timings, size, rounds int) {
	for i, ns := range []float64{1000, 1000 * w.ratios[size]} {
		for s := &t.Series[2*size+i]; len(s.Samples) < rounds; {
			s.Rounds = append(s.Rounds, len(s.Samples))
			s.Samples = append(s.Samples, ns*math.Exp(w.noise*w.NormFloat64()))
		}
	}
}

// sample adds rounds where a gate asks for them, from look to look, up to a most.
func (w world) sample(g Gate, most int) (*result.Timings, *result.Gate) {
	config := doc.DefaultConfig()
	demand, t := g.Demand(&exec.Step{Stage: &doc.Stage{Config: config}}, schedule.Field{}), w.timings(stats.NextLook(8))
	for added := true; added; {
		added = false
		for _, need := range demand.Needs(t) {
			size := need.Cases[0].Size
			if n := len(t.Series[2*size].Samples); n < most {
				w.extend(t, size, min(most, stats.NextLook(n)))
				added = true
			}
		}
	}
	return t, g.Hold(config, t)
}

func onTime(subject Subject) Gate {
	return Gate{Share: 0.05, Metrics: []string{"time"}, Subject: subject}
}

func TestManyBenchmarksNeitherFailIdenticalCodeNorHideARegression(t *testing.T) {
	const trials = 20
	w := world{slices.Repeat([]float64{1}, 30), 0.04, rand.New(rand.NewPCG(1, 2))}
	for ratio, want := range []string{result.LimitKept, result.LimitBroken} {
		w.ratios[7] = 1 + 0.1*float64(ratio)
		for range trials {
			if _, found := w.sample(onTime(Rematches{"b": "a"}), 64); found.Answer != want {
				t.Errorf("one of 30 takes %g times as long: %s, want %s", w.ratios[7], found.Answer, want)
			}
		}
	}
}

func TestACoarseRecordPassesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	record := world{[]float64{0.25}, 0.2, random}.timings(6)
	_, found := world{[]float64{0.25 * 1.1}, 0.01, random}.sample(onTime(Record{Chosen: "b", Timings: record}), 64)
	if found.Answer != result.CannotTell || found.Held[0].Budget != 0 {
		t.Errorf("got %+v, want a doubt that no budget settles", found)
	}
}

func TestARecordThatWasSampledForItCanBeChecked(t *testing.T) {
	const trials = 40
	random := rand.New(rand.NewPCG(5, 6))
	same, slower := world{[]float64{0.25}, 0.04, random}, world{[]float64{0.25 * 1.1}, 0.04, random}
	kept := 0
	for range trials {
		record, _ := same.sample(onTime(NextRecord{Chosen: "b"}), 300)
		gate := onTime(Record{Chosen: "b", Timings: record})
		if _, found := same.sample(gate, 300); found.Answer == result.LimitKept {
			kept++
		}
		if _, found := slower.sample(gate, 300); found.Answer == result.LimitKept {
			t.Errorf("a slowdown of 10%% has passed: %+v", found)
		}
	}
	if kept < trials*95/100 {
		t.Errorf("identical code passed %d times of %d", kept, trials)
	}
}

func TestEachMetricIsHeldToARecordItsOwnWay(t *testing.T) {
	flat := func(x float64) []float64 { return slices.Repeat([]float64{x}, 12) }
	near := func(x float64) []float64 { return slices.Repeat([]float64{x, x * 1.001, x * 0.999}, 4) }
	reading := func(name string, a, b []float64) *result.Timings {
		timings := world{[]float64{1}, 0, rand.New(rand.NewPCG(0, 0))}.timings(12)
		timings.Metrics = []result.Metric{{Name: "hits", Better: result.Higher}}
		for i, values := range [][]float64{a, b} {
			timings.Series[i].Readings = map[string]result.Readings{name: {Values: values, Rounds: timings.Series[i].Rounds}}
		}
		return timings
	}
	const kept, broken = result.LimitKept, result.LimitBroken
	for _, c := range []struct {
		name, metric               string
		was, is, rivalWas, rivalIs []float64
		want                       string
	}{
		{"none become three", "allocs", flat(0), flat(3), flat(9), flat(9), broken},
		{"none become a few", "allocs", flat(0), near(3), flat(0), flat(0), broken},
		{"none stay none", "allocs", flat(0), flat(0), flat(0), flat(0), kept},
		{"a rare one, rounded either way", "allocs", slices.Repeat([]float64{0, 0, 0.01}, 4), slices.Repeat([]float64{0, 0.01, 0.01}, 4), flat(0), flat(0), kept},
		{"a rare one becomes common", "allocs", slices.Repeat([]float64{0, 0, 0.01}, 4), near(0.2), flat(0), flat(0), broken},
		{"three become none", "allocs", flat(3), flat(0), flat(9), flat(9), kept},
		{"within the tolerance", "allocs", flat(100), flat(105), flat(9), flat(9), kept},
		{"past it", "allocs", flat(100), flat(106), flat(9), flat(9), broken},
		{"fewer hits", "hits", near(90), near(70), near(50), near(50), broken},
		{"more hits", "hits", near(70), near(90), near(50), near(50), kept},
		{"no hits", "hits", near(70), flat(0), near(50), near(50), broken},
		{"a slower machine", "cpu_time", near(10), near(30), near(20), near(60), kept},
		{"more work", "cpu_time", near(10), near(15), near(20), near(20), broken},
	} {
		gate := Gate{Share: 0.05, Metrics: []string{c.metric}, Subject: Record{Chosen: "a", Timings: reading(c.metric, c.was, c.rivalWas)}}
		if found := gate.Hold(doc.DefaultConfig(), reading(c.metric, c.is, c.rivalIs)); len(found.Held) != 1 || found.Answer != c.want {
			t.Errorf("%s: got %+v, want %s", c.name, found, c.want)
		}
	}
}
