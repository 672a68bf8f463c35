// SPDX-License-Identifier: GPL-2.0
/*
 * try_damage cut|change FILE STEP: loads the file cut, or with a byte changed, at
 * every STEP bytes. A cut file must be refused or flagged as such, or lose no run.
 */

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "import/load.h"
#include "util/io.h"

#define FLAGGED 0

/* Returns the number of runs, FLAGGED, or -1. */
static long load(const char *bytes, size_t size, GError **error)
{
	int fd = memfd_create("damaged", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	struct gp_timeline *timeline;
	long runs;

	if (!gp_write_all(fd, bytes, size))
		g_error("cannot make a file in memory");
	timeline = gp_load((const char *[]){ path, NULL }, NULL, error);
	runs = timeline ? (long)timeline->runs->len : -1;
	for (unsigned int i = 0; timeline && i < timeline->gaps->len; i++)
		if (g_array_index(timeline->gaps, struct gp_gap, i).reason == GP_GAP_CUT_SHORT)
			runs = FLAGGED;
	gp_timeline_free(timeline);
	close(fd);
	return runs;
}

int main(int argc, char **argv)
{
	g_autofree char *bytes = NULL;
	size_t size, step;
	int failures = 0;
	long whole;

	if (argc != 4 || !g_file_get_contents(argv[2], &bytes, &size, NULL))
		g_error("usage: try_damage cut|change FILE STEP");
	step = strtoul(argv[3], NULL, 10);
	whole = load(bytes, size, NULL);
	g_assert(whole > 0 && step);

	for (size_t at = 1; at < size; at += step) {
		bool cut = !strcmp(argv[1], "cut");
		g_autoptr(GError) error = NULL;
		long runs;

		bytes[at] ^= 0xff;
		runs = load(bytes, cut ? at : size, &error);
		bytes[at] ^= 0xff;
		g_assert((runs < 0) == !!error);
		if (cut && runs != whole && runs != FLAGGED &&
		    !(error && strstr(error->message, "cut short"))) {
			printf("at %zu bytes: %s\n", at,
			       error ? error->message : "runs are missing");
			failures++;
		}
	}
	return !!failures;
}
