// SPDX-License-Identifier: GPL-2.0
/*
 * painter FRAMES PERIOD_US ENGINE [NAME]: from a second thread, call paint() at
 * a steady rate, each time with a job on the sched fixture. Prints its pid and
 * its own FPS. With 0 frames it goes on for ever.
 */
/* build: -static */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static int gpu, frames, period_us, engine;

/* The kernel cannot probe Thumb code. */
#ifdef __arm__
#pragma GCC target("arm")
#endif

__attribute__((noipa)) int paint(void)
{
	return dprintf(gpu, "job 0 %d 1000\n", engine) + dprintf(gpu, "wait\n");
}

static double now_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void *paint_all(void *unused)
{
	double first_s = 0, last_s = 0;

	prctl(PR_SET_NAME, "render thread");
	for (int i = 0; !frames || i < frames; i++) {
		paint();
		last_s = now_s();
		first_s = first_s ?: last_s;
		usleep(period_us);
	}
	printf("pid=%d fps=%f\n", getpid(), (frames - 1) / (last_s - first_s));
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	gpu = open("/dev/gpuprof_fx", O_WRONLY);
	frames = atoi(argv[1]);
	period_us = atoi(argv[2]);
	engine = atoi(argv[3]);
	if (argc > 4)
		prctl(PR_SET_NAME, argv[4]);
	return gpu < 0 || pthread_create(&thread, NULL, paint_all, NULL) ||
	       pthread_join(thread, NULL);
}
