// SPDX-License-Identifier: GPL-2.0
/* Tells the file formats apart by their content. */

#include "import/load.h"

#include "import/files/media.h"
#include "import/files/source.h"
#include "util/error.h"

struct load {
	const struct gp_load_options *options;
	bool several_paths;
	struct gp_media media;
	bool has_media;
	struct gp_timeline *timeline;
};

static const struct {
	bool (*fits)(const struct gp_input *input);
	bool (*unwrap)(struct gp_input *input, gp_take_fn *take, void *data, GError **error);
} wrappers[] = {
	{ gp_is_archive, gp_unwrap_archive },
	{ gp_is_deflated, gp_unwrap_deflated },
	{ gp_is_utf16, gp_unwrap_utf16 },
};

/* Whatever fits none of these is taken for text. */
static const struct {
	bool (*fits)(const struct gp_input *input);
	struct gp_timeline *(*read)(struct gp_input *input, const struct gp_load_options *options,
				    GError **error);
} formats[] = {
	{ gp_is_trace_dat, gp_read_trace_dat },
	{ gp_is_perfetto, gp_read_perfetto },
};

/* Files that people take for traces, and how to get one. */
static const struct {
	const char *magic;
	const char *message;
} foreign[] = {
	{ "PERFILE2", "it is a perf.data file; use 'perf script | gpuprof-report -'" },
	{ "7z\xbc\xaf", "it is a 7z archive; unpack it first" },
	{ "Rar!\x1a", "it is a RAR archive; unpack it first" },
	{ "{\"traceEvents\"", "it is Trace Event JSON; give the recording that it was made from" },
	{ "SIMPLEPERF", "it holds simpleperf's samples of the CPU; record a system trace" },
	{ "SLOW", "it is a trace of Java methods; record a system trace" },
	{ "*version", "it is a trace of Java methods; record a system trace" },
};

static bool refuse_foreign(struct gp_input *input, const char *message, GError **error)
{
	input->file->foreign = true;
	return gp_fail(error, "%s", message);
}

static struct gp_timeline *read_trace(struct gp_input *input, const struct gp_load_options *options,
				      GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (formats[i].fits(input))
			return formats[i].read(input, options, error);
	return gp_read_text(input, options, error);
}

static bool take(struct gp_input *input, void *data, GError **error)
{
	struct load *load = data;
	struct gp_timeline *timeline;

	if (!input->head_length)
		return refuse_foreign(input, "it is empty", error);
	for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
		if (wrappers[i].fits(input))
			return wrappers[i].unwrap(input, take, load, error);
	if (gp_is_media(input) && !load->timeline) {
		load->has_media = true;
		return gp_media_read(&load->media, input, error);
	}
	if (load->several_paths)
		return gp_fail_usage(
			error,
			"only linux_perf_out.bin files can be read together; give one trace at a time");
	if (load->options->take_media)
		return refuse_foreign(input,
				      "--media-csv needs a linux_perf_out.bin, and this is none",
				      error);
	if (gp_is_saved(input) && !load->options->saved)
		return refuse_foreign(input, "it is a saved report, which only --compare reads",
				      error);
	if (gp_is_saved(input))
		return gp_read_saved(input, load->options->saved, error);
	for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
		if (g_str_has_prefix(input->head, foreign[i].magic))
			return refuse_foreign(input, foreign[i].message, error);

	if (!gp_is_media(input)) {
		timeline = read_trace(input, load->options, error);
		if (!timeline)
			return false;
		if (!load->timeline && !load->has_media) {
			load->timeline = timeline;
			return true;
		}
		gp_timeline_free(timeline);
	}
	return gp_fail(error, "it holds more than one trace; unpack the one that you want");
}

struct gp_timeline *gp_load(const char *const *paths, const struct gp_load_options *options,
			    GError **error)
{
	static const struct gp_load_options defaults;
	struct load load = { options ?: &defaults, paths[0] && paths[1] };
	bool ok = true;

	gp_media_init(&load.media);
	for (const char *const *path = paths; ok && *path; path++) {
		struct gp_input input;

		ok = gp_input_open(&input, *path, error) && take(&input, &load, error);
		gp_input_close(&input);
		if (ok && input.junk && load.timeline)
			gp_warn(load.timeline->warnings, "trailing-bytes",
				"other bytes follow its compressed data, and were left out");
		if (!ok)
			g_prefix_error(error, "%s: ", input.name);
	}
	if (!ok)
		g_clear_pointer(&load.timeline, gp_timeline_free);
	else if (!load.timeline && !(load.options->saved && *load.options->saved))
		load.timeline = gp_media_finish(&load.media, load.options, error);
	gp_media_clear(&load.media);
	return load.timeline;
}
