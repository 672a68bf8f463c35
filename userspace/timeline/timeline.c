// SPDX-License-Identifier: GPL-2.0
/* Makes and frees timelines. */

#include "timeline/timeline.h"

#include "timeline/tables.h"

#define TABLE(member, type) \
	.array_offset = offsetof(struct gp_timeline, member), .row_size = sizeof(struct type)
#define AT(type, member) offsetof(struct type, member)

const struct gp_table gp_tables[] = {
	{ TABLE(devices, gp_device), false, 2, { AT(gp_device, name), AT(gp_device, unseen) } },
	{ TABLE(engines, gp_engine), false, 1, { AT(gp_engine, name) } },
	{ TABLE(processes, gp_process),
	  false,
	  2,
	  { AT(gp_process, comm), AT(gp_process, cgroup) } },
	{ TABLE(threads, gp_thread), false, 1, { AT(gp_thread, name) } },
	{ TABLE(jobs, gp_job) },
	{ TABLE(runs, gp_run), true },
	{ TABLE(stalls, gp_stall), true },
	{ TABLE(dependencies, gp_dependency) },
	{ TABLE(streams, gp_stream),
	  false,
	  3,
	  { AT(gp_stream, source), AT(gp_stream, label), AT(gp_stream, surface) } },
	{ TABLE(marks, gp_mark), true },
	{ TABLE(regular_markers, gp_regular_marker), false, 1, { AT(gp_regular_marker, text) } },
	{ TABLE(refreshes, gp_refresh), true },
	{ TABLE(thread_states, gp_thread_state), true },
	{ TABLE(waits, gp_wait), true },
	{ TABLE(regions, gp_region), true },
	{ offsetof(struct gp_timeline, labels), sizeof(char *), false, 1 },
	{ TABLE(gaps, gp_gap), true },
	{ TABLE(blind_stretches, gp_blind_stretch), true },
	{ TABLE(clock_samples, gp_clock_sample), true },
	{ TABLE(clock_levels, gp_clock_level), false, 1, { AT(gp_clock_level, dev) } },
	{ TABLE(pmu_samples, gp_pmu_sample), true },
	{ TABLE(counted_gpus, gp_counted_gpu),
	  false,
	  3,
	  { AT(gp_counted_gpu, dev), AT(gp_counted_gpu, name), AT(gp_counted_gpu, interface) } },
	{ TABLE(counters, gp_counter), false, 1, { AT(gp_counter, recorded_as) } },
	{ TABLE(counter_samples, gp_counter_sample), true },
	{ TABLE(counts, gp_count) },
	{ TABLE(gauges, gp_gauge), false, 2, { AT(gp_gauge, name), AT(gp_gauge, unit) } },
	{ TABLE(gauge_spans, gp_gauge_span), true },
	{ TABLE(warnings, gp_warning), false, 1, { AT(gp_warning, message) } },
};

G_STATIC_ASSERT(G_N_ELEMENTS(gp_tables) == GP_TABLES);

struct gp_timeline *gp_timeline_new(void)
{
	struct gp_timeline *timeline = g_new0(struct gp_timeline, 1);

	for (const struct gp_table *table = gp_tables; table < gp_tables + GP_TABLES; table++)
		*gp_table_array(timeline, table) = g_array_new(FALSE, FALSE, table->row_size);
	timeline->whole_from_ns = INT64_MIN;
	timeline->whole_to_ns = INT64_MAX;
	return timeline;
}

void gp_timeline_free(struct gp_timeline *timeline)
{
	if (!timeline)
		return;
	for (const struct gp_table *table = gp_tables; table < gp_tables + GP_TABLES; table++) {
		GArray *array = *gp_table_array(timeline, table);

		for (unsigned int i = 0; i < table->strings; i++)
			for (unsigned int row = 0; row < array->len; row++)
				g_free(*gp_table_string(table, array, row, i));
		g_array_unref(array);
	}
	g_free(timeline->name);
	g_free(timeline);
}

void gp_warn(GArray *warnings, const char *kind, const char *format, ...)
{
	struct gp_warning warning = { .kind = kind };
	va_list args;

	va_start(args, format);
	warning.message = g_strdup_vprintf(format, args);
	va_end(args);
	g_array_append_val(warnings, warning);
}
