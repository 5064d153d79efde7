package main

import "testing"

func loop[O any](b *testing.B, f func(int) O) {
	for b.Loop() {
		f(500)
	}
}

func BenchmarkConcat(b *testing.B)  { loop(b, Concat) }
func BenchmarkGrow(b *testing.B)    { loop(b, Grow) }
func BenchmarkFormat(b *testing.B)  { loop(b, Format) }
func BenchmarkMarshal(b *testing.B) { loop(b, Marshal) }
func BenchmarkTree(b *testing.B)    { loop(b, Tree) }
