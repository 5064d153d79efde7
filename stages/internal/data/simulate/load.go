package simulate

import (
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Turns returns a series under load. Each turn lasts a second and has so many
// operations, whose nanoseconds come from latency.
func Turns(name string, at result.Case, rounds, operations int, latency func(round, i int) float64) result.Series {
	s := result.Series{Candidate: name, Case: at, Status: result.OK}
	var throughput []float64
	for round := range rounds {
		h, sum := metric.NewLatency(), 0.0
		for i := range operations {
			ns := latency(round, i)
			if err := h.RecordValue(int64(ns)); err != nil {
				panic(err)
			}
			sum += ns
		}
		s.Samples, s.Rounds, throughput = append(s.Samples, sum/float64(operations)), append(s.Rounds, round), append(throughput, float64(operations))
		s.Turns = append(s.Turns, result.Turn{
			Round: round, Latency: metric.EncodeLatency(h), Operations: int64(operations), Elapsed: 1e9, GeneratorCPU: 2e8, CandidateCPU: 5e8,
		})
	}
	s.Readings = map[string]result.Readings{
		metric.Throughput.Name: {Values: throughput, Rounds: s.Rounds},
		metric.ErrorRate.Name:  {Values: make([]float64, rounds), Rounds: s.Rounds},
	}
	timings.Summarize(&s)
	return s
}

// Loaded returns the output of a load stage with these series.
func Loaded(axis string, series ...result.Series) *result.Timings {
	t := Timings(result.Paired, series)
	t.Load = &result.Load{Axis: axis, Duration: 1e9, Cores: 2}
	timings.Figure(t)
	return t
}
