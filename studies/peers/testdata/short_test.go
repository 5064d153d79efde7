package short

import (
	"flag"
	"testing"
)

var steps = flag.Int("steps", 50, "of one operation")

func BenchmarkShort(b *testing.B) {
	n := *steps
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			Short(n)
		}
	})
}
