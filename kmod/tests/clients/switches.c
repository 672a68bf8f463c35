// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/* switches: two processes that use no GPU wake each other. Prints the nanoseconds per switch. */
#include <err.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define TURNS 10
#define ROUNDS 100

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void)
{
	long long least_ns = 0;
	int there[2], back[2];
	char byte = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		return 0;
	}
	/* The quickest round is one that no timer interrupted. */
	for (int round = 0; round < ROUNDS; round++) {
		long long start_ns = now_ns(), took_ns;

		for (int i = 0; i < TURNS; i++)
			if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
				err(1, "the other process has gone");
		took_ns = now_ns() - start_ns;
		if (!round || took_ns < least_ns)
			least_ns = took_ns;
	}
	printf("%lld\n", least_ns / (2 * TURNS));
	return 0;
}
