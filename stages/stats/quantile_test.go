package stats

import "testing"

// The ranks are those of the sign test's tables.
func TestMedianInterval(t *testing.T) {
	for n, want := range map[int][2]float64{0: {}, 5: {}, 6: {1, 6}, 10: {2, 9}, 20: {6, 15}} {
		var values []float64
		for i := range n {
			values = append(values, float64(n-i))
		}
		if low, high, ok := MedianInterval(values, 0.05); [2]float64{low, high} != want || ok != (n > 5) {
			t.Errorf("of %d: %v to %v, want %v", n, low, high, want)
		}
	}
}
