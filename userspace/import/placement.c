// SPDX-License-Identifier: GPL-2.0
/*
 * Placing each run by its own event would make neighbours overlap by the events'
 * jitter. So the smallest offset between the clocks in each second is a knot,
 * and one map that never goes backwards moves all runs. Unless the clocks drift
 * apart, it is a single offset, which keeps every duration exact.
 */

#include "import/placement.h"

#include "timeline/sort.h"
#include "util/array.h"

#define KNOT_NS 1000000000
/* Knots this close together show jitter, not drift. */
#define JITTER_NS 200000
/* NTP slews a clock by at most one part in this many. */
#define SLEW_PARTS 2000
/* An offset that changes by more than this shows a suspend, or traces that were joined. */
#define JUMP_NS 2000000000LL

struct knot {
	int64_t own_ns;
	int64_t offset_ns;
};

void gp_placement_observe(struct gp_placement *placement, GArray *runs, int64_t own_ns,
			  int64_t trace_ns)
{
	struct knot knot = { own_ns, trace_ns - own_ns }, *last;

	if (!placement->knots)
		placement->knots = g_array_new(FALSE, FALSE, sizeof(struct knot));
	if (placement->knots->len) {
		last = &g_array_index(placement->knots, struct knot, placement->knots->len - 1);
		if (ABS(knot.offset_ns - last->offset_ns) > JUMP_NS) {
			gp_placement_apply(placement, runs);
		} else if (own_ns - placement->second_from_ns < KNOT_NS) {
			last->offset_ns = MIN(last->offset_ns, knot.offset_ns);
			return;
		}
	}
	placement->second_from_ns = own_ns;
	g_array_append_val(placement->knots, knot);
}

static void lower_to(struct knot *knot, const struct knot *neighbour)
{
	int64_t slew_ns = ABS(knot->own_ns - neighbour->own_ns) / SLEW_PARTS;

	knot->offset_ns = MIN(knot->offset_ns, neighbour->offset_ns + slew_ns);
}

/* A second whose events were all late would else bend the map. */
static void smooth(GArray *array)
{
	struct knot *knots = (void *)array->data;
	int64_t least_ns = INT64_MAX, most_ns = INT64_MIN;

	for (uint32_t i = 1; i < array->len; i++)
		lower_to(&knots[i], &knots[i - 1]);
	for (uint32_t i = array->len - 1; i > 0; i--)
		lower_to(&knots[i - 1], &knots[i]);
	for (uint32_t i = 0; i < array->len; i++) {
		least_ns = MIN(least_ns, knots[i].offset_ns);
		most_ns = MAX(most_ns, knots[i].offset_ns);
	}
	if (most_ns - least_ns <= JITTER_NS) {
		knots[0].offset_ns = least_ns;
		g_array_set_size(array, 1);
	}
}

static inline int64_t place(GArray *array, int64_t own_ns)
{
	const struct knot *knots = (void *)array->data;
	size_t next = array->len > 1 ? gp_first_from(array, own_ns) : 0;
	const struct knot *left = &knots[next ? next - 1 : 0];

	if (!next || next == array->len)
		return own_ns + left->offset_ns;
	return own_ns + left->offset_ns +
	       (int64_t)((double)(left[1].offset_ns - left->offset_ns) * (own_ns - left->own_ns) /
			 (left[1].own_ns - left->own_ns));
}

void gp_placement_apply(struct gp_placement *placement, GArray *runs)
{
	GArray *knots = placement->knots;

	if (!knots || !knots->len)
		return;
	smooth(knots);
	for (; placement->placed < runs->len; placement->placed++) {
		struct gp_run *run = &g_array_index(runs, struct gp_run, placement->placed);

		gp_read_ahead(run);
		run->queued_ns = place(knots, run->queued_ns);
		run->start_ns = place(knots, run->start_ns);
		run->end_ns = place(knots, run->end_ns);
	}
	g_array_set_size(knots, 0);
}

void gp_placement_clear(struct gp_placement *placement)
{
	g_clear_pointer(&placement->knots, g_array_unref);
}
