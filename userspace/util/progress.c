// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "util/progress.h"

#define QUIET_US 300000
#define REDRAW_US 100000
#define BAR "##############################"
#define BAR_COLUMNS ((int)sizeof(BAR) - 1)
#define LINE_COLUMNS (BAR_COLUMNS + (int)sizeof("Reading [] 100%"))

void gp_progress_start(struct gp_progress *progress)
{
	progress->enabled = isatty(STDERR_FILENO);
	progress->first_us = g_get_monotonic_time() + QUIET_US;
	progress->next_us = progress->first_us;
}

void gp_progress_update(uint64_t done_bytes, uint64_t total_bytes, void *data)
{
	struct gp_progress *progress = data;

	if (!progress->enabled || g_get_monotonic_time() < progress->next_us)
		return;
	progress->next_us = g_get_monotonic_time() + REDRAW_US;

	if (total_bytes) {
		double share = MIN((double)done_bytes / total_bytes, 0.99);

		fprintf(stderr, "\rReading [%-*.*s] %2.0f%%", BAR_COLUMNS,
			(int)(share * BAR_COLUMNS), BAR, 100 * share);
	} else {
		fprintf(stderr, "\rReading: %.1f MB", done_bytes / 1e6);
	}
}

void gp_progress_end(const struct gp_progress *progress)
{
	/* Whether a child drew the bar is not known here, but whether it could have is. */
	if (progress->enabled && g_get_monotonic_time() >= progress->first_us)
		fprintf(stderr, "\r%*s\r", LINE_COLUMNS, "");
}
