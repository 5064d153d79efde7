package main

import "testing"

// Each call is direct and its result is kept, as in Assay: inlining and escape decide what is allocated.
var (
	text  string
	ints  []int
	words []string
	data  []byte
	root  *Node
)

func BenchmarkConcat(b *testing.B) {
	for range b.N {
		text = Concat(costSize)
	}
}

func BenchmarkGrow(b *testing.B) {
	for range b.N {
		ints = Grow(costSize)
	}
}

func BenchmarkFormat(b *testing.B) {
	for range b.N {
		words = Format(costSize)
	}
}

func BenchmarkMarshal(b *testing.B) {
	for range b.N {
		data = Marshal(costSize)
	}
}

func BenchmarkTree(b *testing.B) {
	for range b.N {
		root = Tree(costSize)
	}
}

var costSize = 500
