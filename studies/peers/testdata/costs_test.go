package main

import (
	"runtime"
	"testing"
)

// Each result is kept, as Assay keeps it, so that none can live on the stack.
func loop[O any](b *testing.B, f func(int) O) {
	out := new(O)
	b.Cleanup(func() { runtime.KeepAlive(out) })
	for b.Loop() {
		*out = f(500)
	}
}

func BenchmarkConcat(b *testing.B)  { loop(b, Concat) }
func BenchmarkGrow(b *testing.B)    { loop(b, Grow) }
func BenchmarkFormat(b *testing.B)  { loop(b, Format) }
func BenchmarkMarshal(b *testing.B) { loop(b, Marshal) }
func BenchmarkTree(b *testing.B)    { loop(b, Tree) }
