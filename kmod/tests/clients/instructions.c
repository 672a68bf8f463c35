// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/*
 * instructions COMMAND...: run it, and then print how many instructions the whole guest ran
 * meanwhile. With one CPU under --icount, that is its time less the time that it spent idle.
 */
#include <err.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Long enough for work that was put off to a worker or to RCU. */
#define SETTLE_US 50000

static long long busy_ns(void)
{
	FILE *file = fopen("/proc/timer_list", "r");
	long long ns = 0, value;
	char line[256];

	if (!file)
		err(1, "/proc/timer_list");
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, "now at %lld", &value) == 1)
			ns += value;
		else if (sscanf(line, " .idle_sleeptime : %lld", &value) == 1 ||
			 sscanf(line, " .iowait_sleeptime : %lld", &value) == 1)
			ns -= value;
	}
	fclose(file);
	return ns;
}

int main(int argc, char **argv)
{
	long long before;
	int status;

	usleep(SETTLE_US);
	before = busy_ns();
	if (!fork()) {
		/* The count is all that goes to standard output. */
		dup2(STDERR_FILENO, STDOUT_FILENO);
		execvp(argv[1], argv + 1);
		err(127, "%s", argv[1]);
	}
	if (wait(&status) < 0 || status)
		errx(1, "%s failed", argv[1]);
	usleep(SETTLE_US);
	printf("%lld\n", busy_ns() - before);
	return 0;
}
