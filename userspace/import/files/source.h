/* SPDX-License-Identifier: GPL-2.0 */
/* The file formats. Each returns a timeline, or NULL with @error set. */
#ifndef GP_SOURCE_H
#define GP_SOURCE_H

#include <sys/types.h>

#include "import/load.h"

/**
 * struct gp_input - an open file, which may be a pipe
 * @name: for messages
 * @fd: positioned after @head
 * @size: 0 unless it is a regular file that was read from its start
 * @head: its first bytes, which told its format
 * @head_length: how many there are
 * @position: how many bytes gp_input_read() has returned
 */
struct gp_input {
	const char *name;
	int fd;
	uint64_t size;
	char head[512 + 1]; /* terminated */
	size_t head_length;
	uint64_t position;
};

bool gp_input_open(struct gp_input *input, const char *path, GError **error);
void gp_input_close(struct gp_input *input);
/* Reads from the start, head included. Falls short of @size only at the end; -1 on an error. */
ssize_t gp_input_read(struct gp_input *input, void *buffer, size_t size, GError **error);
/* Copies a pipe to a temporary file, which then takes its place. */
bool gp_input_make_seekable(struct gp_input *input, GError **error);

bool gp_is_trace_dat(const struct gp_input *input);
struct gp_timeline *gp_read_trace_dat(struct gp_input *input, const struct gp_load_options *options,
				      GError **error);

struct gp_timeline *gp_read_text(struct gp_input *input, const struct gp_load_options *options,
				 GError **error);

#endif
