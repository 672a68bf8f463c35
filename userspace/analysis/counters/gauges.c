// SPDX-License-Identifier: GPL-2.0
#include "analysis/counters/gauges.h"

#include <math.h>

#include "util/array.h"

GArray *gp_sum_gauges(const struct gp_timeline *timeline, int64_t from_ns, int64_t to_ns)
{
	GArray *reports = g_array_new(FALSE, TRUE, sizeof(struct gp_gauge_report));
	struct gp_gauge_report *all =
		(void *)g_array_set_size(reports, timeline->gauges->len)->data;
	uint32_t kept = 0;

	gp_array_for_each(const struct gp_gauge_span, span, timeline->gauge_spans) {
		struct gp_gauge_report *report = &all[span->gauge];

		if (span->end_ns < from_ns || span->start_ns > to_ns)
			continue;
		report->min = report->samples ? fmin(report->min, span->min) : span->min;
		report->max = report->samples ? fmax(report->max, span->max) : span->max;
		report->samples += span->samples;
		report->mean += span->sum;
	}
	for (uint32_t i = 0; i < timeline->gauges->len; i++) {
		const struct gp_gauge *gauge = &g_array_index(timeline->gauges, struct gp_gauge, i);

		if (!all[i].samples)
			continue;
		all[i].name = gauge->name;
		all[i].unit = gauge->unit;
		all[i].mean /= all[i].samples;
		all[kept++] = all[i];
	}
	return g_array_set_size(reports, kept);
}
