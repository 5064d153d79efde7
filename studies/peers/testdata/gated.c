/* A command that computes for as many steps as the file of its argument says. */
#include <stdint.h>
#include <stdio.h>

int main(int argc, char **argv) {
	volatile uint64_t result;
	uint64_t x = 1;
	long n;
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	if (!file || fscanf(file, "%ld", &n) != 1)
		return 1;
	for (; n > 0; n--) {
		x ^= x << 13;
		x ^= x >> 7;
		x ^= x << 17;
	}
	result = x;
	return 0;
}
