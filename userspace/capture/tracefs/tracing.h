/* SPDX-License-Identifier: GPL-2.0 */
/* A trace buffer of our own, which is put back as it was found. */
#ifndef GP_RECORD_TRACING_H
#define GP_RECORD_TRACING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "format/notes.h"

struct gp_event_format {
	char *system;
	char *name;
	char *text; /* read at once, since the event's module may be unloaded */
};

struct gp_tracing {
	struct tracefs_instance *instance; /* NULL for the main buffer */
	char *dir;
	char *group; /* for its uprobes, which go with the last buffer that has them */
	GArray *events; /* struct gp_event_format: those enabled */
	GString *undo; /* for gp_undo_apply(), once the main buffer is borrowed */
	int marker_fd;
	bool monotonic; /* its clock is CLOCK_MONOTONIC */
};

/* Where tracefs is, mounting it if need be. Fails unless the caller may trace. */
const char *gp_tracing_root(GError **error);

/*
 * Makes the instance "gpuprof-PID@suffix", with tracing off. With a NULL
 * @suffix, or if the kernel has no instances, borrows the main buffer unless
 * that is in use. @buffer_kb is per CPU.
 */
struct gp_tracing *gp_tracing_open(const char *suffix, unsigned int buffer_kb, GError **error);
void gp_tracing_close(struct gp_tracing *tracing);

/* Returns false with errno set. */
bool gp_tracing_set(struct gp_tracing *tracing, const char *file, const char *value);
bool gp_tracing_enable(struct gp_tracing *tracing, const char *system, const char *event);

/* Defines and enables the event @name, at @offset in the open file @fd. */
bool gp_tracing_add_uprobe(struct gp_tracing *tracing, bool on_return, const char *name, int fd,
			   uint64_t offset, const char *fields);

/* How many events the buffer has lost to overflow. */
uint64_t gp_tracing_lost(const struct gp_tracing *tracing);

/* Takes a struct gp_note's initializer. It fails only while nothing else is recorded either. */
#define gp_tracing_note(tracing, ...) \
	gp_note_write((tracing)->marker_fd, &(struct gp_note){ __VA_ARGS__ })

#endif
