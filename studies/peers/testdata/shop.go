package shop

// Greeting is linked into the tests, and no benchmark calls it.
func Greeting(name string) string {
	return "hello, " + name
}

// Checksum is a chain of dependent steps, so its time is in proportion to their number.
func Checksum(x uint64) uint64 {
	for range 2000 {
		x = (x ^ x>>29) * 0x9e3779b97f4a7c15
	}
	return x
}
