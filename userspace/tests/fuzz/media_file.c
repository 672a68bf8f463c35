// SPDX-License-Identifier: GPL-2.0
/* linux_perf_out.bin, to the report and to the two CSV files. */

#include "import/files/media.h"
#include "output/output.h"
#include "tests/lib/fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Writing files is slow, so only some inputs do. */
	const struct gp_load_options options = { .take_media = size % 16 == 4 ? gp_write_media_csv :
										NULL,
						 .media_data = "csv" };
	struct gp_timeline *timeline = NULL;
	struct gp_input input;
	struct gp_media media;
	GError *error = NULL;

	if (!size)
		return 0;
	fuzz_open(&input, data, size);
	gp_media_init(&media);
	if (gp_is_media(&input)) {
		if (gp_media_read(&media, &input, &error))
			timeline = gp_media_finish(&media, &options, &error);
		fuzz_report(timeline, error);
	}
	gp_media_clear(&media);
	gp_input_close(&input);
	return 0;
}
