/* SPDX-License-Identifier: GPL-2.0 */
/* What the user asked gpuprof-record for. */
#ifndef GP_RECORD_OPTIONS_H
#define GP_RECORD_OPTIONS_H

#include <sys/types.h>

#include "capture/samplers/sampler.h"
#include "capture/settings.h"

/* Each list ends with NULL, and may be NULL. */
struct gp_record_options {
	struct gp_settings settings;
	char **argv; /* the program to run */
	pid_t pid; /* or the one that runs already; or neither */
	char *cgroup; /* or NULL */
	int64_t duration_ns; /* 0 for no limit */
	int64_t keep_last_ns; /* 0 to keep all */
	unsigned int keep_files;
	GArray *triggers; /* struct gp_trigger; NULL if there are none */
	char **marks;
	char **libraries;
	char **events;
	gboolean text;
	gboolean markers;
	gboolean driver_events;
	gboolean sched;
	gboolean no_probes;
	gboolean as_root;
	struct gp_sampler_options sampler;
};

#endif
