package sorts

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkSort(b *testing.B) {
	for _, n := range []int{10, 100, 1000, 10_000} {
		for _, order := range []string{"random", "sorted"} {
			for name, sort := range map[string]func([]int) []int{"library": Library, "insert": Insert} {
				b.Run(fmt.Sprint(name, "/", order, "/", n), func(b *testing.B) {
					input, work := Make(n, order, rand.New(rand.NewPCG(1, 2))), make([]int, n)
					for b.Loop() {
						copy(work, input)
						sort(work)
					}
				})
			}
		}
	}
}
