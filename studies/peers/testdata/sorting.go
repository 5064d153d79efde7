// A branchy workload: a hundred sorts of 200 ints.
package sorting

import (
	"math/rand/v2"
	"slices"
)

const length = 200

func Input(_ int, _ string, r *rand.Rand) []int { return r.Perm(110 * length) }

func SortA(all []int) (sum int) {
	var own [length]int
	for i := range 100 {
		copy(own[:], all[i*length:])
		slices.Sort(own[:])
		sum += own[0]
	}
	return sum
}

func SortB(all []int) int   { return sorts(all, 100) }
func Sort103(all []int) int { return sorts(all, 103) }

func sorts(all []int, n int) (sum int) {
	var own [length]int
	for i := range n {
		copy(own[:], all[i*length:])
		slices.Sort(own[:])
		sum += own[0]
	}
	return sum
}
