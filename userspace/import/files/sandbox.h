/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a timeline in a child process, so that a library's crash or hang ends only that. */
#ifndef GP_SANDBOX_H
#define GP_SANDBOX_H

#include "import/load.h"

/* The child ends after this much CPU time with no progress. */
#define GP_SANDBOX_STALL_S 10

struct gp_sandbox;

typedef struct gp_timeline *gp_sandbox_fn(struct gp_sandbox *sandbox, void *data, GError **error);

/* Returns what @work does. If it crashes or stalls, the error is @if_dead. */
struct gp_timeline *gp_sandbox_run(gp_sandbox_fn *work, void *data,
				   const struct gp_load_options *options, uint64_t total_bytes,
				   const char *if_dead, GError **error);

/* For @work to call. */
void gp_sandbox_progress(struct gp_sandbox *sandbox, uint64_t done_bytes);
/* What is left to do is the project's own code, and may take its time. */
void gp_sandbox_trust(struct gp_sandbox *sandbox);

#endif
