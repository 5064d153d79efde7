package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
)

func TestExactFriedman(t *testing.T) {
	up, wide := []float64{1, 2, 3}, []float64{1, 2, 3, 4, 5, 6, 7}
	for _, c := range []struct {
		scores [][]float64
		want   float64
	}{
		{[][]float64{up, up, up}, 1.0 / 36},
		{[][]float64{up, up, {1, 3, 2}}, 7.0 / 36},
		{[][]float64{{1, 1, 2}, {1, 1, 2}, {1, 1, 2}}, 1.0 / 9},
		{[][]float64{wide, wide, wide}, 1.0 / 5040 / 5040},
		// The largest count: all rows agree, or one has two neighbours swapped.
		{append(slices.Repeat([][]float64{up}, 23), []float64{1, 3, 2}), 49 * math.Pow(6, -23)},
	} {
		if got, ok := ExactFriedman(c.scores); !ok || math.Abs(got/c.want-1) > 1e-12 {
			t.Errorf("%v: got %v, want %v", c.scores, got, c.want)
		}
	}
	if p, ok := ExactFriedman([][]float64{wide, wide, {2, 1, 3, 4, 5, 6, 7}}); ok {
		t.Errorf("a large table has the exact p %v", p)
	}
}

func TestExactFriedmanAgainstEveryArrangement(t *testing.T) {
	r, orders := rand.New(rand.NewPCG(1, 2)), combin.Permutations(4, 4)
	for range 20 {
		scores := make([][]float64, 3)
		for i := range 12 {
			scores[i/4] = append(scores[i/4], float64(r.IntN(4)))
		}
		arranged := func(row int, order []int) (x []float64) {
			for _, from := range order {
				x = append(x, scores[row][from])
			}
			return x
		}
		observed, extreme := Friedman(scores).Chi2, 0.0
		for _, second := range orders {
			for _, third := range orders {
				if Friedman([][]float64{scores[0], arranged(1, second), arranged(2, third)}).Chi2 >= observed {
					extreme++
				}
			}
		}
		if got, _ := ExactFriedman(scores); math.Abs(got-extreme/576) > 1e-12 {
			t.Errorf("%v: got %v, want %v", scores, got, extreme/576)
		}
	}
}
