// SPDX-License-Identifier: GPL-2.0
/* build: -ldrm -lgbm -lEGL -lGLESv2 */
/*
 * stutter [OPTION...] PLANT...: an OpenGL program that is late in the ways named (see plants.c),
 * in a random order and at random frames. It prints the truth about each frame as CSV. Frame N
 * starts at its swap or flip number N, counting from 0, as in a report.
 *
 *	-n COUNT	how often to use each plant (default 1)
 *	-m MS		how long each takes (default 100)
 *	-g FRAMES	the least gap between them (default 5); the most is twice that
 *	-s SEED
 *	-d DEVICE	a disk whose reads take that long, for "read" and "fault"
 *	-j FILE		on a software GPU: its file for the length of jobs. There is no display.
 */

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "stutter.h"

#define MAX_FRAMES 100000
#define CALM_FRAMES 10

static struct frame {
	const struct plant *plant;
	double end_ms, delay_ms;
} frames[MAX_FRAMES];

double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* A marker that cannot be written is only a marker that nobody records. */
void marker(const char *format, ...)
{
	static int file;
	va_list args;

	file = file ?: open("/sys/kernel/tracing/trace_marker", O_WRONLY);
	va_start(args, format);
	vdprintf(file, format, args);
	va_end(args);
}

/* Spreads the plants over the frames, and returns how many frames there are. */
static int plan(char **names, int kinds, int rounds, int gap)
{
	const struct plant *order[kinds];
	int frame = CALM_FRAMES;

	for (int i = 0; i < kinds; i++) {
		order[i] = plant_named(names[i]);
		if (order[i]->start)
			order[i]->start();
	}
	for (int n = 0; n < kinds * rounds; n++) {
		int i = n % kinds, other = i + lrand48() % (kinds - i);
		const struct plant *plant = order[other];

		order[other] = order[i];
		order[i] = plant;
		frame += gap + lrand48() % (gap + 1);
		if (frame + CALM_FRAMES >= MAX_FRAMES)
			errx(2, "too many frames");
		frames[frame].plant = plant;
	}
	return frame + CALM_FRAMES;
}

static void run_frame(int n)
{
	const struct plant *plant = frames[n].plant, *next = frames[n + 1].plant;

	if (plant) {
		double start_ms;

		if (plant->prelude)
			plant->prelude();
		start_ms = now_ms();
		plant->delay();
		frames[n].delay_ms = now_ms() - start_ms;
	}
	/* Like any game, it keeps no more than one frame in flight. */
	screen_finish();
	screen_draw(n);
	if (next && next->earlier)
		next->earlier();
	screen_present();
	frames[n].end_ms = now_ms();
}

static void print_truth(int count)
{
	static const struct plant none = { "", "", "" };

	puts("frame,frame_ms,plant,plant_ms,cause,culprit");
	for (int n = 1; n < count; n++) {
		const struct plant *plant = frames[n].plant ?: &none;

		printf("%d,%.2f,%s,%.2f,%s,%s\n", n - 1, frames[n].end_ms - frames[n - 1].end_ms,
		       plant->name, frames[n].delay_ms, plant->cause, plant->culprit);
	}
}

int main(int argc, char **argv)
{
	int option, rounds = 1, gap = 5, count;
	cpu_set_t one_cpu = {};

	while ((option = getopt(argc, argv, "n:m:g:s:d:j:")) != -1) {
		if (option == 'n')
			rounds = atoi(optarg);
		else if (option == 'm')
			plant_ms = atoi(optarg);
		else if (option == 'g')
			gap = atoi(optarg);
		else if (option == 's')
			srand48(atol(optarg));
		else if (option == 'd')
			slow_disk = optarg;
		else if (option == 'j')
			job_length_file = optarg;
		else
			return 2;
	}
	if (optind == argc || gap < 2)
		errx(2, "usage: stutter [OPTION...] PLANT...");

	/* The hog inherits this, so there is no other CPU to flee to. */
	CPU_SET(sched_getcpu(), &one_cpu);
	sched_setaffinity(0, sizeof(one_cpu), &one_cpu);
	count = plan(argv + optind, argc - optind, rounds, gap);
	screen_open(!job_length_file);
	for (int n = 0; n < count; n++) {
		const struct plant *plant = frames[n].plant;

		if (plant && *plant->culprit == '*') {
			screen_calibrate(plant_ms);
			break;
		}
	}
	for (int n = 0; n < count; n++)
		run_frame(n);
	screen_finish();
	print_truth(count);
	return 0;
}
