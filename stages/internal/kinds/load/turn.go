package load

import (
	"math"

	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A turner gives a candidate one turn a round.
type turner struct {
	*target
	read   map[string]float64
	unkept bool // a turn has been recorded as behind
}

// tries is how often a turn is begun if the generator falls behind, which a moment's
// other work on the machine can cause and which costs the whole case its verdict.
const tries = 3

func (t *turner) Sample(int, int) (race.Sample, error) {
	defer t.close()
	for try := 1; ; try++ {
		if err := t.open(t.spec.Turn); err != nil {
			return race.Sample{}, err
		}
		o, err := t.drive(t.spec.Turn)
		if err != nil {
			return race.Sample{}, err
		}
		if o.Behind && !t.unkept && try < tries {
			continue
		}
		t.unkept = t.unkept || o.Behind
		operations := float64(max(1, o.Operations))
		t.read = map[string]float64{
			metric.Throughput.Name: thousandths(o.Throughput()),
			metric.ErrorRate.Name:  float64(o.Errors) / operations,
		}
		if o.candidateCPU > 0 {
			t.read[metric.CPUTime.Name] = thousandths(float64(o.candidateCPU) / operations)
		}
		if o.peakRSS > 0 {
			t.read[metric.PeakRSS.Name] = float64(o.peakRSS)
		}
		return race.Sample{NS: o.Mean(), Calls: 1, Turn: new(o.turn(t.round))}, nil
	}
}

func (t *turner) Read() (map[string]float64, error) { return t.read, nil }

func thousandths(x float64) float64 { return math.Round(1000*x) / 1000 }

func (o outcome) turn(round int) result.Turn {
	h := metric.NewLatency()
	for _, b := range o.Latency {
		_ = h.RecordValues(min(max(b.NS, 1), int64(metric.MaxLatency)), b.Count) // it fails only out of range
	}
	return result.Turn{
		Round: round, Latency: metric.EncodeLatency(h), Operations: o.Operations, Errors: o.Errors, Error: o.Error,
		Elapsed: float64(o.Elapsed), GeneratorCPU: float64(o.generatorCPU), CandidateCPU: float64(o.candidateCPU), Behind: o.Behind,
	}
}
