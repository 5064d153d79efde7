package short

// Short takes n dependent steps, and shares nothing between its callers.
//
//go:noinline
func Short(n int) uint64 {
	x := uint64(n)
	for range n {
		x = x*x + 1442695040888963407
	}
	return x
}
