// SPDX-License-Identifier: GPL-2.0
/* Compressed files, archives and UTF-16, with whatever they hold. */

#include "tests/lib/fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *path = NULL;
	struct gp_timeline *timeline;
	struct gp_input input;
	GError *error = NULL;

	if (!size)
		return 0;
	fuzz_open(&input, data, size);
	if (gp_is_archive(&input) || gp_is_deflated(&input) || gp_is_utf16(&input)) {
		path = g_strdup_printf("/proc/self/fd/%d", input.fd);
		timeline = gp_load((const char *[]){ path, NULL }, NULL, &error);
		fuzz_report(timeline, error);
	}
	gp_input_close(&input);
	return 0;
}
