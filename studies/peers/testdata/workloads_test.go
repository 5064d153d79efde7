package workloads

import (
	"flag"
	"fmt"
	"testing"
	"time"
)

var size = flag.Int("size", 0, "the argument of every workload")

func BenchmarkCompute(b *testing.B) {
	b.Run("side=a", func(b *testing.B) { loop(b, ComputeA) })
	b.Run("side=b", func(b *testing.B) { loop(b, ComputeB) })
}

func BenchmarkAllocate(b *testing.B) {
	b.Run("side=a", func(b *testing.B) { loop(b, AllocateA) })
	b.Run("side=b", func(b *testing.B) { loop(b, AllocateB) })
}

func BenchmarkDouble(b *testing.B) {
	b.Run("side=a", func(b *testing.B) { loop(b, ComputeA) })
	b.Run("side=b", func(b *testing.B) { loop(b, Compute200) })
}

func BenchmarkTiny(b *testing.B) {
	n := *size
	for b.Loop() {
		Tiny(n)
	}
}

func loop[T any](b *testing.B, f func(int) T) {
	for b.Loop() {
		f(*size)
	}
}

// The plain method: A a hundred times, then B a hundred times.
func TestPlainCompute(*testing.T)  { plain(ComputeA, ComputeB) }
func TestPlainAllocate(*testing.T) { plain(AllocateA, AllocateB) }

func plain[T any](sides ...func(int) T) {
	var times []time.Duration
	for _, f := range sides {
		for range 5 {
			f(*size)
		}
		for range 100 {
			start := time.Now()
			f(*size)
			times = append(times, time.Since(start))
		}
	}
	for _, t := range times {
		fmt.Println(int64(t))
	}
}
