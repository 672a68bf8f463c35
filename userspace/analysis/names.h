/* SPDX-License-Identifier: GPL-2.0 */
/* What drivers' names for engines tell. */
#ifndef GP_ANALYSIS_NAMES_H
#define GP_ANALYSIS_NAMES_H

#include <stdbool.h>

struct gp_engine_kind {
	const char *name; /* without an instance number, unless that matters */
	const char *role;
	bool ends_frames; /* a video or fragment engine, which tends to run one job a frame */
	bool intel;
};

/* All zero for a name that tells nothing. */
const struct gp_engine_kind *gp_engine_kind(const char *name);

/* Whether @name is a numbered instance of @class_name, as vcs1 is of vcs and of v1x2. */
bool gp_engine_is_instance(const char *name, const char *class_name);

#endif
