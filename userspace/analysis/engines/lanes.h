/* SPDX-License-Identifier: GPL-2.0 */
/* The busy time of one engine so far, from runs given in order of their start. */
#ifndef GP_ANALYSIS_LANES_H
#define GP_ANALYSIS_LANES_H

#include <glib.h>
#include <stdint.h>

#include "common/model.h"

struct gp_lanes {
	unsigned int used;
	int64_t end_ns[GPUPROF_MAX_WIDTH];
	int64_t busy_ns;
};

/* What would make more than @width runs overlap is left out. */
static inline void gp_lanes_add(struct gp_lanes *lanes, unsigned int width, int64_t from_ns,
				int64_t to_ns)
{
	int64_t *end_ns = lanes->end_ns;

	for (unsigned int i = 1; i < lanes->used; i++) {
		if (lanes->end_ns[i] < *end_ns)
			end_ns = &lanes->end_ns[i];
	}
	if (!lanes->used || (lanes->used < MIN(width, GPUPROF_MAX_WIDTH) &&
			     *end_ns - from_ns > GPUPROF_TOGETHER_NS)) {
		end_ns = &lanes->end_ns[lanes->used++];
		*end_ns = from_ns;
	}
	if (to_ns > *end_ns) {
		lanes->busy_ns += to_ns - MAX(from_ns, *end_ns);
		*end_ns = to_ns;
	}
}

/* The busy time before @time_ns, which is no earlier than the last start. */
static inline int64_t gp_lanes_busy_before(const struct gp_lanes *lanes, int64_t time_ns)
{
	int64_t busy_ns = lanes->busy_ns;

	for (unsigned int i = 0; i < lanes->used; i++)
		busy_ns -= MAX(lanes->end_ns[i] - time_ns, 0);
	return busy_ns;
}

#endif
