/* SPDX-License-Identifier: GPL-2.0 */
/* Puts uprobes on the functions that end a frame. They fire in every process. */
#ifndef GP_RECORD_PROBES_H
#define GP_RECORD_PROBES_H

#include <stdint.h>
#include <sys/types.h>

#include "capture/tracefs/tracing.h"

struct gp_probes {
	struct gp_tracing *tracing;
	struct gp_tracing *lookups; /* gets the calls that look a function up; may be NULL */
	GHashTable *seen; /* files, and places in them */
	GPtrArray *found; /* "SYMBOL in FILE", for each function that marks frames */
	GPtrArray *problems; /* a sentence for each one that could not be probed */
	GArray *marks; /* struct gp_note_probe, for each function that --mark named */
	unsigned int count;
};

struct gp_probes *gp_probes_new(struct gp_tracing *tracing, struct gp_tracing *lookups);
/* The probes themselves go with their buffers. */
void gp_probes_free(struct gp_probes *probes);

/* Fails if this kernel cannot probe programs. */
bool gp_probes_available(GError **error);

/* These probe what they find of EGL, GLX, Vulkan and libva, each function once. */
void gp_probes_add_file(struct gp_probes *probes, const char *path);
void gp_probes_add_dirs(struct gp_probes *probes, char **dirs);
/* With @all_files, whatever their names. */
void gp_probes_add_process(struct gp_probes *probes, pid_t pid, bool all_files);

/* Whether a function of this name marks frames. */
bool gp_probes_want(const char *symbol);
/* Probes the function that a look-up of @symbol gave to @pid. */
void gp_probes_add_address(struct gp_probes *probes, pid_t pid, const char *symbol,
			   uint64_t address);

/* @mark is LIBRARY:SYMBOL. A LIBRARY with no slash is looked for in @pid, @dirs and $PATH. */
bool gp_probes_add_mark(struct gp_probes *probes, const char *mark, pid_t pid, char **dirs,
			GError **error);

#endif
