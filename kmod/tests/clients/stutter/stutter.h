/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STUTTER_H
#define STUTTER_H

#include <stdbool.h>

/* screen.c: an OpenGL context, which may show its frames on the first display. */

/* If set, a software GPU's file for the length of its next jobs, in microseconds. */
extern const char *job_length_file;

void screen_open(bool display);
/* Finds out how much drawing keeps the GPU busy for @ms. */
void screen_calibrate(int ms);
void screen_draw(int frame);
/* Queues that much drawing, and does not wait for it. */
void screen_draw_heavy(void);
void screen_finish(void);
/* Ends the frame with a swap, and a flip or else the marker "frame done". */
void screen_present(void);

/* plants.c: the ways to make a frame late. */

/**
 * struct plant - one way
 * @name: on the command line
 * @cause: what a profiler should say
 * @culprit: whom it should name; "*" for the GPU's engine
 * @start: starts what it needs; called before the program has a context
 * @earlier: runs at the end of the frame before
 * @prelude: runs first in the frame, and is no part of the delay
 * @delay: takes the time
 */
struct plant {
	const char *name, *cause, *culprit;
	void (*start)(void);
	void (*earlier)(void);
	void (*prelude)(void);
	void (*delay)(void);
};

extern int plant_ms;
extern const char *slow_disk;

const struct plant *plant_named(const char *name);

/* main.c */
double now_ms(void);
void marker(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
