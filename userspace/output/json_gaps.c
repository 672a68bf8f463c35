// SPDX-License-Identifier: GPL-2.0
#include "output/json_gaps.h"

#include "util/array.h"

static const char *const reasons[] = {
	[GP_GAP_LOST_EVENTS] = "lost-events",
	[GP_GAP_OVERWRITTEN] = "overwritten",
	[GP_GAP_CUT_SHORT] = "cut-short",
	[GP_GAP_ACCOUNTING_OFF] = "accounting-off",
};

const char *gp_gap_reason_name(enum gp_gap_reason reason)
{
	return reasons[reason];
}

json_t *gp_json_gaps(const struct gp_report *report)
{
	int64_t first_ns = MIN(report->timeline->first_ns, report->start_ns);
	int64_t last_ns = MAX(report->timeline->last_ns, report->end_ns);
	json_t *list = json_array();

	gp_array_for_each(const struct gp_gap, gap, report->timeline->gaps)
		json_array_append_new(list,
				      json_pack("{sI sI ss so so}", "start_ns",
						(json_int_t)MAX(gap->start_ns, first_ns), "end_ns",
						(json_int_t)MIN(gap->end_ns, last_ns), "reason",
						reasons[gap->reason], "cpu",
						gap->cpu == GP_NO_CPU ? json_null() :
									json_integer(gap->cpu),
						"events",
						gap->events ?
							json_integer(MIN(gap->events, INT64_MAX)) :
							json_null()));
	return list;
}
