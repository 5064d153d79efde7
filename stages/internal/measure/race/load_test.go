package race

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A loaded is a simulated candidate under load.
type loaded struct {
	random     *rand.Rand
	latency    float64
	operations int64 // in a turn
	behind     bool
	round      int
	drawn      float64
}

func (l *loaded) Open(round int, _ float64) (driver.Round, error) { l.round = round; return l, nil }
func (l *loaded) Close()                                          {}

func (l *loaded) Read() (map[string]float64, error) {
	return map[string]float64{"throughput": 1e9 / l.drawn}, nil
}

func (l *loaded) Time(int, int) (Sample, error) {
	l.drawn = l.latency * math.Exp(0.3*l.random.NormFloat64())
	h := metric.NewLatency()
	err := h.RecordValues(int64(l.drawn), l.operations)
	turn := result.Turn{Round: l.round, Latency: metric.EncodeLatency(h), Operations: l.operations, Behind: l.behind}
	return Sample{NS: l.drawn, Calls: 1, Turn: &turn}, err
}

func TestWhenLoadStops(t *testing.T) {
	type all = []loaded
	quick, slow := loaded{latency: 1e6, operations: 2000}, loaded{latency: 1e8, operations: 2000}
	for _, c := range []struct {
		name, objective string
		entrants        all
		least, most     int
		settled         bool
	}{
		{"an obvious difference", "p99", all{quick, slow}, 6, 12, true},
		{"in throughput", "throughput", all{quick, slow}, 6, 12, true},
		{"no difference", "p99", all{quick, quick}, 9, 14, false},
		{"no rival", "p99", all{quick}, medianRounds, medianRounds, true},
		{"operations that more rounds bring", "p99", all{quick, {latency: 1e8, operations: 50}}, 20, 21, false},
		{"operations that they cannot", "p99", all{quick, {latency: 1e8, operations: 5}}, 9, 14, false},
		{"a generator that is behind", "p99", all{quick, {latency: 1e8, operations: 2000, behind: true}}, 1, 1, false},
	} {
		var now time.Duration // an hour passes at each look, which no budget in rounds minds
		field := Field{UnderLoad: true, Ready: func(int, int) error { return nil }, Now: func() time.Duration { now += time.Hour; return now }}
		for i, l := range c.entrants {
			l.random = rand.New(rand.NewPCG(uint64(i), 7))
			field.Entrants = append(field.Entrants, Entrant{Driver: &l})
		}
		out, err := Run(Plan{Rules: rules, Family: 1, Objectives: []string{c.objective}}, field)
		if err != nil || out.Rounds < c.least || out.Rounds > c.most || out.Settled != c.settled {
			t.Errorf("%s: %d rounds, settled %v, error %v", c.name, out.Rounds, out.Settled, err)
		}
	}
}
