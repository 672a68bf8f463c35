/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_TWINS_H
#define GP_TWINS_H

#include "import/decoder.h"

#define GP_TWIN_SLOTS 4096

/* Recent events, to find one that two trace instances both recorded. Starts as zeros. */
struct gp_twins {
	bool possible; /* some CPU has two buffers */
	uint32_t buffer_of[256]; /* by CPU, plus 1 */
	struct {
		uint64_t hash;
		int64_t time_ns;
		uint32_t buffer;
	} recent[GP_TWIN_SLOTS];
};

bool gp_find_twin(struct gp_twins *twins, const struct gp_event *event, uint32_t buffer);

/* Whether another buffer has just given this event. @seen counts the earlier ones of its kind. */
static inline bool gp_is_twin(struct gp_twins *twins, const struct gp_event *event, uint32_t buffer,
			      uint64_t seen)
{
	uint32_t *known = &twins->buffer_of[event->cpu % G_N_ELEMENTS(twins->buffer_of)];

	twins->possible |= *known && *known != buffer + 1;
	*known = buffer + 1;
	/* The first copy comes before anything shows that there will be a second. */
	return (twins->possible || seen < 64) && gp_find_twin(twins, event, buffer);
}

#endif
