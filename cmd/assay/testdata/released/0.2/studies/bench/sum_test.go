package sum

import "testing"

var sink int

func BenchmarkLoop(b *testing.B) {
	for i := range b.N {
		for j := range 1000 {
			sink += i + j
		}
	}
}

func BenchmarkFormula(b *testing.B) {
	for i := range b.N {
		sink += 1000*i + 999*500
	}
}
