/* SPDX-License-Identifier: GPL-2.0 */
/* Inputs, and the file formats. Each format returns a timeline, or NULL with @error set. */
#ifndef GP_SOURCE_H
#define GP_SOURCE_H

#include <sys/types.h>

#include "import/load.h"

struct gp_input;

/* Gives the next bytes. Falls short of @size only at the end; -1 on an error. */
typedef ssize_t gp_fill_fn(struct gp_input *input, void *buffer, size_t size, GError **error);

/**
 * struct gp_input - a file, which may be a pipe, or what a wrapper within one holds
 * @name: the file's, for messages
 * @fd: positioned after @head; -1 within a wrapper
 * @size: 0 unless it is a regular file that was read from its start
 * @head: its first bytes, which told its format
 * @head_length: how many there are
 * @position: how many bytes gp_input_read() has returned
 * @fill: gives what follows @head
 * @data: for @fill
 * @file: the outermost input, which may be this one
 * @depth: how many wrappers are around it
 * @unwrapped_bytes: in @file, how much all its wrappers have given
 * @junk: in @file, bytes that are not compressed data followed some that was whole
 * @foreign: in @file, the last error said that something is no trace at all
 */
struct gp_input {
	const char *name;
	int fd;
	uint64_t size;
	char head[512 + 1]; /* terminated */
	size_t head_length;
	uint64_t position;
	gp_fill_fn *fill;
	void *data;
	struct gp_input *file;
	unsigned int depth;
	uint64_t unwrapped_bytes;
	bool junk, foreign;
};

bool gp_input_open(struct gp_input *input, const char *path, GError **error);
void gp_input_close(struct gp_input *input);
/* Reads from the start, head included. Falls short of @size only at the end; -1 on an error. */
ssize_t gp_input_read(struct gp_input *input, void *buffer, size_t size, GError **error);
/* Copies anything but a regular file to a temporary one, which then takes its place. */
bool gp_input_make_seekable(struct gp_input *input, GError **error);
void gp_input_progress(const struct gp_input *input, const struct gp_load_options *options);

/* A file in TMPDIR that has no name, or -1. The write adds to it. */
int gp_scratch_open(GError **error);
bool gp_scratch_write(int fd, const void *bytes, size_t size, GError **error);

/* Reads an input, which may be empty and lasts only during the call. */
typedef bool gp_take_fn(struct gp_input *input, void *data, GError **error);

/* For a wrapper: opens the input that @fill gives from @outer, and has @take read it. */
bool gp_input_within(struct gp_input *outer, gp_fill_fn *fill, void *fill_data, gp_take_fn *take,
		     void *data, GError **error);

/* The wrappers. Each has @take read what it holds. */
bool gp_is_archive(const struct gp_input *input);
bool gp_unwrap_archive(struct gp_input *input, gp_take_fn *take, void *data, GError **error);
bool gp_is_deflated(const struct gp_input *input);
bool gp_unwrap_deflated(struct gp_input *input, gp_take_fn *take, void *data, GError **error);
bool gp_is_utf16(const struct gp_input *input);
bool gp_unwrap_utf16(struct gp_input *input, gp_take_fn *take, void *data, GError **error);

bool gp_is_trace_dat(const struct gp_input *input);
struct gp_timeline *gp_read_trace_dat(struct gp_input *input, const struct gp_load_options *options,
				      GError **error);

bool gp_is_perfetto(const struct gp_input *input);
struct gp_timeline *gp_read_perfetto(struct gp_input *input, const struct gp_load_options *options,
				     GError **error);

/* A report that --json wrote. */
bool gp_is_saved(const struct gp_input *input);
bool gp_read_saved(struct gp_input *input, json_t **report, GError **error);

struct gp_timeline *gp_read_text(struct gp_input *input, const struct gp_load_options *options,
				 GError **error);

#endif
