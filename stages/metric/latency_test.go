package metric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/assay/assay/stages/result"
)

func turn(t *testing.T, round int, ns []float64) result.Turn {
	t.Helper()
	h := NewLatency()
	for _, x := range ns {
		if err := h.RecordValue(int64(x)); err != nil {
			t.Fatal(err)
		}
	}
	return result.Turn{Round: round, Latency: EncodeLatency(h)}
}

func TestPercentilesOfTurns(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), &result.Series{}
	var all []float64
	for round := range 5 {
		ns := make([]float64, 2000)
		for i := range ns {
			ns[i] = 1e6 * float64(round+1) * math.Exp(random.NormFloat64())
		}
		s.Turns, all = append(s.Turns, turn(t, round, ns)), append(all, ns...)
	}
	slices.Sort(all)
	for name, rank := range map[string]int{"min": 1, "p50": 5000, "p95": 9500, "p99": 9900, "p99.9": 9990, "max": 10000} {
		m, _ := Named(name, nil)
		if got := m.Of(s); got == nil || math.Abs(*got/all[rank-1]-1) > 0.008 {
			t.Errorf("%s is %s, want %v", name, result.Cell(got), all[rank-1])
		}
	}
	if rounds := Median.Rounds(s); len(rounds) != 5 || math.Abs(rounds[4].Value/5e6-1) > 0.1 {
		t.Errorf("the rounds' medians are %v", rounds)
	}
	if s.Turns = s.Turns[:4]; P999.Of(s) != nil || P999.Short(s) != 10_000 || P99.Short(s) != 0 {
		t.Errorf("of 8,000 operations, p99.9 needs %d and p99 %d", P999.Short(s), P99.Short(s))
	}
}

func TestDamagedLatency(t *testing.T) {
	good := turn(t, 0, []float64{0, 50, 1e6, float64(MaxLatency)}).Latency
	if h, err := DecodeLatency(good); err != nil || h.TotalCount() != 4 {
		t.Fatal(err)
	}
	bad := []string{"", "no base64", EncodeLatency(hdrhistogram.New(1, 1<<40, 3))}
	for i := range len(good) - 4 {
		bad = append(bad, good[:i])
	}
	for _, text := range bad {
		if _, err := DecodeLatency(text); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}

func TestOwnMetricKeepsItsName(t *testing.T) {
	m, err := Named("Throughput", []result.Metric{{Name: "throughput", Unit: "MB", Better: result.Lower}})
	if err != nil || m.OfLoad() || m.Higher || Taken("capacity", nil) || !Taken("p99", nil) {
		t.Errorf("got %+v, %v", m, err)
	}
}
