// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/*
 * sched_crowd COUNT: run that many processes, one after another, each with a name
 * of its own and one job on the sched fixture. Prints the last one's pid and name.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int command(int device, const char *text)
{
	return write(device, text, strlen(text)) < 0;
}

int main(int argc, char **argv)
{
	int device = open("/dev/gpuprof_fx", O_WRONLY);
	int i, status, count = argc == 2 ? atoi(argv[1]) : 0;
	char name[16] = "";
	pid_t child = 0;

	if (device < 0)
		err(1, "/dev/gpuprof_fx");
	for (i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "crowd%d", i);
		child = fork();
		if (!child)
			_exit(prctl(PR_SET_NAME, name) || command(device, "job 0 0 0") ||
			      command(device, "wait"));
		if (child < 0 || waitpid(child, &status, 0) < 0 || status)
			errx(1, "%s failed", name);
	}
	printf("%d %s\n", child, name);
	return 0;
}
