package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"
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

// BenchmarkSorted reports its time over that of slices.Sort. The two take turns,
// and each counts at its quickest, so a busy machine does not move the ratio.
func BenchmarkSorted(b *testing.B) {
	for _, n := range []int{radixFrom, 5_000, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			r, x := rand.New(rand.NewPCG(4, 4)), make([]float64, n)
			radix, library := time.Hour, time.Hour
			for b.Loop() {
				for i := range x {
					x[i] = 1000 * math.Exp(0.1*r.NormFloat64())
				}
				start := time.Now()
				Sorted(x)
				between := time.Now()
				slices.Sort(slices.Clone(x))
				radix, library = min(radix, between.Sub(start)), min(library, time.Since(between))
			}
			b.ReportMetric(float64(radix)/float64(library), "of-slices.Sort")
		})
	}
}
