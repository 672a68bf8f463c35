/* SPDX-License-Identifier: GPL-2.0 */
/* A trace buffer of our own, which is put back as it was found. */
#ifndef GP_RECORD_TRACING_H
#define GP_RECORD_TRACING_H

#include <glib.h>
#include <stdbool.h>

struct gp_tracing {
	struct tracefs_instance *instance; /* NULL for the main buffer */
	char *dir;
	char *group; /* for its uprobes */
	GPtrArray *events; /* "SYSTEM/EVENT": those enabled */
	GPtrArray *formats; /* of each, read at once since its module may be unloaded */
	GPtrArray *undo; /* a file, then the value that it held */
	int marker_fd;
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
bool gp_tracing_enable(struct gp_tracing *tracing, const char *event);
int gp_tracing_open_file(const struct gp_tracing *tracing, const char *file, int flags);

/* Defines and enables the event @name; @target is what follows it in uprobe_events. */
bool gp_tracing_add_uprobe(struct gp_tracing *tracing, bool on_return, const char *name,
			   const char *target);

/* How many events the buffer has lost to overflow. */
guint64 gp_tracing_lost(const struct gp_tracing *tracing);
/* The number of its highest CPU, plus one. */
unsigned int gp_tracing_cpus(const struct gp_tracing *tracing);

/* Writes the line "gpuprof: ..." into the buffer. */
void gp_tracing_note(struct gp_tracing *tracing, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
