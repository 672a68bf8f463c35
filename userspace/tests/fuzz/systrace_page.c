// SPDX-License-Identifier: GPL-2.0
/* Systrace pages. Each of the first few tildes stands for a stretch near the limit of a line. */

#include "tests/lib/fuzz_reader.h"
#include "timeline/limits.h"

#define MAX_STRETCHES 5
#define SHORT_BY 100

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) page = g_string_new(NULL);
	const struct gp_load_options options = {};
	struct gp_timeline *timeline;
	unsigned int stretches = 0;
	struct gp_input input;
	GError *error = NULL;

	if (!size)
		return 0;
	for (size_t i = 0; i < size; i++) {
		size_t count = 1;

		if (data[i] == '~' && stretches++ < MAX_STRETCHES)
			count = GP_MAX_LINE_BYTES - SHORT_BY;
		g_string_set_size(page, page->len + count);
		memset(page->str + page->len - count, data[i], count);
	}
	fuzz_open(&input, (const uint8_t *)page->str, page->len);
	timeline = gp_read_text(&input, &options, &error);
	gp_input_close(&input);
	fuzz_report(timeline, error);
	return 0;
}
