// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/*
 * sched_crowd COUNT: run that many processes, one after another, each with a name
 * of its own and one job on the sched fixture. Prints the last one's pid and name.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int device;

static int command(const char *text)
{
	return write(device, text, strlen(text)) < 0;
}

static int run_job(void *name)
{
	return prctl(PR_SET_NAME, name) || command("job 0 0 0") || command("wait");
}

int main(int argc, char **argv)
{
	static char stack[1 << 16];
	int i, status, count = argc == 2 ? atoi(argv[1]) : 0;
	char name[16] = "";
	pid_t child = 0;

	device = open("/dev/gpuprof_fx", O_WRONLY);
	if (device < 0)
		err(1, "/dev/gpuprof_fx");
	for (i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "crowd%d", i);
		/* Under the sanitizers, copying the address space would take most of the time. */
		child = clone(run_job, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
			      name);
		if (child < 0 || waitpid(child, &status, 0) < 0 || status)
			errx(1, "%s failed", name);
	}
	printf("%d %s\n", child, name);
	return 0;
}
