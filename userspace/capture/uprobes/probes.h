/* SPDX-License-Identifier: GPL-2.0 */
/* Puts uprobes on the functions that end a frame. They fire in every process. */
#ifndef GP_RECORD_PROBES_H
#define GP_RECORD_PROBES_H

#include <stdint.h>
#include <sys/types.h>

#include "capture/tracefs/tracing.h"
#include "capture/uprobes/binary.h"

struct gp_probes {
	struct gp_tracing *tracing;
	struct gp_tracing *copy; /* gets the same calls; may be NULL */
	struct gp_tracing *lookups; /* gets the calls that look a function up; may be NULL */
	bool returns_safe;
	GHashTable *seen; /* files, and places in them */
	GPtrArray *found; /* "SYMBOL in FILE", for each function that marks frames */
	GPtrArray *problems; /* a sentence for each one that could not be probed */
	GArray *marks; /* struct gp_note_probe, for each function that --mark named */
	unsigned int count;
};

struct gp_probes *gp_probes_new(struct gp_tracing *tracing);
/* The probes themselves go with their buffers. */
void gp_probes_free(struct gp_probes *probes);

/* Fails if this kernel cannot probe programs. */
bool gp_probes_available(GError **error);

/* Probes what @path exports of EGL, GLX, Vulkan and libva, each function once. */
void gp_probes_add_file(struct gp_probes *probes, const char *path, const char *name);

/* Whether a function of this name marks frames. */
bool gp_probes_want(const char *symbol);
/* Whether some function in @path has been taken for @symbol. */
bool gp_probes_have(const struct gp_probes *probes, const char *path, const char *symbol);

/*
 * Probes the function that @pid has for @symbol. A process can give any function's
 * address, and a return probe on the wrong one can crash others, so only a process
 * that the user @trusts gets one.
 */
void gp_probes_add_address(struct gp_probes *probes, pid_t pid, const char *symbol,
			   uint64_t address, bool trusts);

/* Probes the function of a --mark, which must outlast @probes. Returns NULL, or why it failed. */
const char *gp_probes_add_mark(struct gp_probes *probes, const struct gp_binary *binary,
			       const char *name, const char *symbol, uint64_t offset);

#endif
