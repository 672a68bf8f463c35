/* SPDX-License-Identifier: GPL-2.0 */
/* Files in, a timeline out. */
#ifndef GP_LOAD_H
#define GP_LOAD_H

#include "timeline/media.h"
#include "util/json.h"

/**
 * struct gp_load_options - what to read; all zero is the default
 * @frames: NULL-terminated; the sources of frames that the user asked for. "marker:TEXT" makes
 *	a mark of each trace_marker line that holds TEXT, and "mark:NAME" of each event so named.
 * @take_media: gets the entries of linux_perf_out.bin files. If it is set, any
 *	other file is an error.
 * @media_data: for @take_media
 * @saved: if it is set, the file may be a report that --json wrote. That is put here, and
 *	gp_load() returns NULL with no error.
 * @progress: called now and then. @total_bytes is 0 if unknown, and
 *	@done_bytes may pass it, since it counts after decompression.
 * @progress_data: for @progress
 */
struct gp_load_options {
	const char *const *frames;
	bool (*take_media)(const struct gp_media *media, const void *data, GError **error);
	const void *media_data;
	json_t **saved;
	void (*progress)(uint64_t done_bytes, uint64_t total_bytes, void *data);
	void *progress_data;
};

/*
 * Reads one trace, or the linux_perf_out.bin files of one run. @paths ends with
 * NULL, and "-" is standard input. Returns NULL, with a message for the user in
 * @error, if the input is bad or holds no run, mark or note. May fork.
 */
struct gp_timeline *gp_load(const char *const *paths, const struct gp_load_options *options,
			    GError **error);

#endif
