// SPDX-License-Identifier: GPL-2.0
/* Text traces, through the decoders to the report. */

#include "tests/lib/fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct gp_load_options options = { .frames = (const char *[]){ "marker:Present",
									     NULL } };
	struct gp_timeline *timeline;
	struct gp_input input;
	GError *error = NULL;

	if (!size)
		return 0;
	fuzz_open(&input, data, size);
	timeline = gp_read_text(&input, &options, &error);
	gp_input_close(&input);
	fuzz_report(timeline, error);
	return 0;
}
