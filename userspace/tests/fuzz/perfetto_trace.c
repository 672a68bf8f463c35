// SPDX-License-Identifier: GPL-2.0
/* Perfetto's traces, through the decoders to the report. */

#include "tests/lib/fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct gp_load_options options = { .frames = (const char *[]){ "mark:core_run",
									     NULL } };
	struct gp_timeline *timeline;
	struct gp_input input;
	GError *error = NULL;

	if (!size)
		return 0;
	fuzz_open(&input, data, size);
	gp_is_perfetto(&input);
	timeline = gp_read_perfetto(&input, &options, &error);
	gp_input_close(&input);
	fuzz_report(timeline, error);
	return 0;
}
