// The workloads of the comparison with other tools. This file is the source
// block of Assay's studies and the package of "go test" alike. A and B are
// separate copies of one source; a name that ends in a number does that many
// percent of A's work.
package workloads

func ComputeA(n int) uint64 {
	x := uint64(n) | 1
	for range n {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}

func ComputeB(n int) uint64 {
	x := uint64(n) | 1
	for range n {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}

func Compute101(n int) uint64 { return ComputeB(n + n/100) }
func Compute103(n int) uint64 { return ComputeB(n + 3*n/100) }

type node struct {
	next *node
	data []int
}

func AllocateA(n int) *node {
	var list *node
	for i := range n {
		list = &node{list, make([]int, 1+i%8)}
	}
	return list
}

func AllocateB(n int) *node {
	var list *node
	for i := range n {
		list = &node{list, make([]int, 1+i%8)}
	}
	return list
}

// Tiny takes about two nanoseconds.
//
//go:noinline
func Tiny(n int) int          { return n*n + n>>3 }
func Compute200(n int) uint64 { return ComputeB(2 * n) }
