/* SPDX-License-Identifier: GPL-2.0 */
/* Judges a frame by those just before it, since the ones after it have yet to come. */
#ifndef GP_RECORD_PACE_H
#define GP_RECORD_PACE_H

#include <stdbool.h>
#include <stdint.h>

#define GP_PACE_FRAMES 9

struct gp_pace {
	int64_t lengths_ns[GP_PACE_FRAMES];
	uint64_t count;
};

struct gp_paced_frame {
	int64_t end_ns;
	int64_t length_ns;
	int64_t usual_ns; /* the median of the frames before it; 0 if they are too few */
	bool steady; /* most of them were close to that */
	bool late;
};

/* Fills in the members of @frame that follow its length. */
void gp_pace_add(struct gp_pace *pace, struct gp_paced_frame *frame);

#endif
