// SPDX-License-Identifier: GPL-2.0
/*
 * waits KIND...: queue a job on the sched fixture, then wait in each of these ways, under a name
 * that is the way's. Every long wait takes 20 ms.
 */
/* build: -static */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define WAIT_US 20000

static int gpu;

static long long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void spin(void)
{
	for (long long end_us = now_us() + WAIT_US; now_us() < end_us;)
		for (int i = 0; i < 1000; i++)
			asm volatile("");
}

static void *nothing(void *unused)
{
	return NULL;
}

static void *sibling(void *unused)
{
	prctl(PR_SET_NAME, "sibling");
	usleep(WAIT_US);
	return NULL;
}

static void run_thread(void *(*run)(void *))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, NULL) || pthread_join(thread, NULL))
		errx(1, "running a thread");
}

/* Waits @times for a process that uses no GPU, and that spins under that name and policy. */
static void run_process(const char *name, int policy, int times)
{
	struct sched_param priority = { policy == SCHED_FIFO };
	int go[2], done[2];
	char byte;

	if (pipe(go) || pipe(done))
		err(1, "pipe");
	/* To exit takes milliseconds under KASAN, so it stays until the end. */
	if (!fork()) {
		prctl(PR_SET_NAME, name);
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (sched_setscheduler(0, policy, &priority))
			_exit(1);
		while (read(go[0], &byte, 1) == 1) {
			spin();
			if (write(done[1], "", 1) != 1)
				break;
		}
		_exit(1);
	}
	close(done[1]);
	while (times--) {
		usleep(WAIT_US / 4);
		if (write(go[1], "", 1) != 1 || read(done[0], &byte, 1) != 1)
			errx(1, "%s failed", name);
	}
}

static void wait_by(const char *kind)
{
	if (!strcmp(kind, "fence")) {
		dprintf(gpu, "job 0 0 %d\nwait\n", WAIT_US);
	} else if (!strcmp(kind, "timer")) {
		usleep(WAIT_US);
	} else if (!strcmp(kind, "naps")) {
		for (int i = 0; i < 200; i++)
			usleep(100);
	} else if (!strcmp(kind, "spin")) {
		spin();
	} else if (!strcmp(kind, "join")) {
		run_thread(sibling);
	} else if (!strcmp(kind, "pipe")) {
		run_process("server", SCHED_BATCH, 2);
	} else if (!strcmp(kind, "starve")) {
		run_process("hog", SCHED_FIFO, 1);
	} else if (!strcmp(kind, "churn")) {
		for (int i = 0; i < 100; i++)
			run_thread(nothing);
	} else {
		errx(2, "no such kind: %s", kind);
	}
}

int main(int argc, char **argv)
{
	cpu_set_t one_cpu = {};

	CPU_SET(sched_getcpu(), &one_cpu);
	sched_setaffinity(0, sizeof(one_cpu), &one_cpu);
	prctl(PR_SET_TIMERSLACK, 1);
	gpu = open("/dev/gpuprof_fx", O_WRONLY);
	if (gpu < 0 || dprintf(gpu, "job 0 0 1000\nwait\n") < 0)
		err(1, "/dev/gpuprof_fx");
	for (int i = 1; i < argc; i++) {
		prctl(PR_SET_NAME, argv[i]);
		wait_by(argv[i]);
		/* A further job, so that all the time until now is reported under this name. */
		dprintf(gpu, "job 0 0 1000\nwait\n");
	}
	return 0;
}
