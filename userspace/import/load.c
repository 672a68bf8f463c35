// SPDX-License-Identifier: GPL-2.0
/* Tells the file formats apart by their content. */

#include "import/load.h"

#include "import/files/media.h"
#include "import/files/source.h"
#include "util/error.h"

/* Files that people take for traces, and how to turn them into one. */
static const struct {
	const char *magic;
	const char *message;
} foreign[] = {
	{ "PERFILE2", "it is a perf.data file; use 'perf script | gpuprof-report -'" },
	{ "\x1f\x8b", "it is compressed with gzip; use 'zcat FILE | gpuprof-report -'" },
	{ "\xfd\x37zXZ", "it is compressed with xz; use 'xzcat FILE | gpuprof-report -'" },
	{ "\x28\xb5\x2f\xfd", "it is compressed with zstd; use 'zstdcat FILE | gpuprof-report -'" },
	{ "PK\x03\x04", "it is a zip archive; unpack it first" },
	{ "\xff\xfe", "it is UTF-16; use 'iconv -f UTF-16 FILE | gpuprof-report -'" },
	{ "\xfe\xff", "it is UTF-16; use 'iconv -f UTF-16 FILE | gpuprof-report -'" },
};

static struct gp_timeline *read_trace(struct gp_input *input, const struct gp_load_options *options,
				      GError **error)
{
	if (gp_is_trace_dat(input))
		return gp_read_trace_dat(input, options, error);
	for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++) {
		if (g_str_has_prefix(input->head, foreign[i].magic)) {
			gp_fail(error, "%s", foreign[i].message);
			return NULL;
		}
	}
	return gp_read_text(input, options, error);
}

struct gp_timeline *gp_load(const char *const *paths, const struct gp_load_options *options,
			    GError **error)
{
	static const struct gp_load_options defaults;
	struct gp_media media __attribute__((cleanup(gp_media_clear)));
	struct gp_timeline *timeline = NULL;

	gp_media_init(&media);
	options = options ?: &defaults;
	for (const char *const *path = paths; *path; path++) {
		struct gp_input input;
		bool ok = gp_input_open(&input, *path, error);

		if (ok && gp_is_media(&input)) {
			ok = gp_media_read(&media, &input, error);
		} else if (ok && paths[1]) {
			ok = gp_fail_usage(
				error,
				"only linux_perf_out.bin files can be read together; give one trace at a time");
		} else if (ok && options->take_media) {
			ok = gp_fail(error,
				     "--media-csv needs a linux_perf_out.bin, and this is none");
		} else if (ok) {
			timeline = read_trace(&input, options, error);
			ok = timeline;
		}
		gp_input_close(&input);
		if (!ok) {
			g_prefix_error(error, "%s: ", input.name);
			return NULL;
		}
	}
	return timeline ?: gp_media_finish(&media, options, error);
}
