// SPDX-License-Identifier: GPL-2.0
#include "capture/pace.h"

#include <stdlib.h>

#include "util/array.h"

#define MIN_FRAMES 4
/* As in the report, a late frame takes half as long again as usual, and this much longer. */
#define LATE_MARGIN_NS 4000000

static int compare_lengths(const void *a, const void *b)
{
	return GP_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

void gp_pace_add(struct gp_pace *pace, struct gp_paced_frame *frame)
{
	unsigned int count = MIN(pace->count, GP_PACE_FRAMES), near = 0;
	struct gp_pace sorted = *pace;
	int64_t usual_ns;

	pace->lengths_ns[pace->count++ % GP_PACE_FRAMES] = frame->length_ns;
	if (count < MIN_FRAMES)
		return;
	qsort(sorted.lengths_ns, count, sizeof(int64_t), compare_lengths);
	usual_ns = sorted.lengths_ns[count / 2];
	for (unsigned int i = 0; i < count; i++)
		near += ABS(sorted.lengths_ns[i] - usual_ns) <= usual_ns / 4;
	frame->usual_ns = usual_ns;
	frame->steady = 3 * near > 2 * count;
	frame->late = frame->length_ns > usual_ns + MAX(usual_ns / 2, LATE_MARGIN_NS);
}
