/* A command that computes for as many steps as its argument says. */
#include <stdint.h>
#include <stdlib.h>

int main(int argc, char **argv) {
	volatile uint64_t result;
	uint64_t x = 1;
	for (long n = atol(argv[1]); n > 0; n--) {
		x ^= x << 13;
		x ^= x >> 7;
		x ^= x << 17;
	}
	result = x;
	return 0;
}
