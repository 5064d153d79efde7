package export

import (
	"slices"
	"testing"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

func TestGoFormatHasEachRoundsPercentile(t *testing.T) {
	s := result.Series{Samples: []float64{100, 200}, Rounds: []int{0, 1}, Metrics: map[string]float64{"p99": 200}}
	for round, ns := range s.Samples {
		h := metric.NewLatency()
		if err := h.RecordValues(int64(ns), 1000); err != nil {
			t.Fatal(err)
		}
		s.Turns = append(s.Turns, result.Turn{Round: round, Latency: metric.EncodeLatency(h)})
	}
	if got := spreadByRound(&s, []string{"p99_ns", "p999_ns"}); !slices.Equal(slices.Concat(got...), []string{"100", "200", "", ""}) {
		t.Errorf("the cells are %q", got)
	}
}
