package sorts

import (
	"math/rand/v2"
	"slices"
)

func Make(n int, order string, r *rand.Rand) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = r.IntN(1_000_000)
	}
	if order == "sorted" {
		slices.Sort(values)
	}
	return values
}

func Library(values []int) []int {
	slices.Sort(values)
	return values
}

func Insert(values []int) []int {
	for end := 1; end < len(values); end++ {
		for i := end; i > 0 && values[i] < values[i-1]; i-- {
			values[i], values[i-1] = values[i-1], values[i]
		}
	}
	return values
}
