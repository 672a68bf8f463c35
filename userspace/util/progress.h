/* SPDX-License-Identifier: GPL-2.0 */
/* A progress bar on standard error, if that is a terminal and the work takes a while. */
#ifndef GP_UTIL_PROGRESS_H
#define GP_UTIL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct gp_progress {
	bool enabled;
	int64_t first_us; /* nothing is drawn before this */
	int64_t next_us;
};

void gp_progress_start(struct gp_progress *progress);

/* @total_bytes is 0 if unknown. May be called in a child process. */
void gp_progress_update(uint64_t done_bytes, uint64_t total_bytes, void *progress);

void gp_progress_end(const struct gp_progress *progress);

#endif
