/* SPDX-License-Identifier: GPL-2.0 */
/* Moves runs from the clock that their events name to the trace's own. */
#ifndef GP_PLACEMENT_H
#define GP_PLACEMENT_H

#include "timeline/timeline.h"

/* All zero to start with. */
struct gp_placement {
	GArray *knots;
	int64_t second_from_ns; /* the last knot stands for the second from here */
	uint32_t placed; /* the runs before this one are done */
};

/*
 * Before a run is added to @runs: @own_ns on its clock was @trace_ns on the
 * trace's, or a little earlier, since an event takes time to write.
 */
void gp_placement_observe(struct gp_placement *placement, GArray *runs, int64_t own_ns,
			  int64_t trace_ns);
void gp_placement_apply(struct gp_placement *placement, GArray *runs);
void gp_placement_clear(struct gp_placement *placement);

#endif
