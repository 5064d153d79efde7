package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLongSamplesSortAndShiftAsByDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, grain := range []float64{1e-9, 0.01, 1} {
		a, b := make([]float64, radixFrom+1), make([]float64, 201)
		for _, x := range [][]float64{a, b} {
			for i := range x {
				x[i] = math.Round(r.NormFloat64()/r.Float64()/grain) * grain
			}
		}
		var differences []float64
		for _, x := range a {
			for _, y := range b {
				differences = append(differences, y-x)
			}
		}
		want := slices.Sorted(slices.Values(differences))
		if !slices.Equal(Sorted(differences), want) {
			t.Errorf("grain %v: not sorted", grain)
		}
		if got := Shift(a, b, 0.05).Value; got != want[len(want)/2] {
			t.Errorf("grain %v: shift %v, want %v", grain, got, want[len(want)/2])
		}
	}
}

func BenchmarkSorted(b *testing.B) {
	x := make([]float64, 2*radixFrom)
	r := rand.New(rand.NewPCG(4, 4))
	for b.Loop() {
		for i := range x {
			x[i] = 1000 + r.Float64()
		}
		Sorted(x)
	}
}
