// SPDX-License-Identifier: GPL-2.0
/* Makes and frees timelines. */

#include "timeline/timeline.h"

#include "timeline/tables.h"

#define TABLE(member, type, ...)                                                       \
	{                                                                              \
		offsetof(struct gp_timeline, member), sizeof(struct type), __VA_ARGS__ \
	}

const struct gp_table gp_tables[GP_TABLES] = {
	TABLE(devices, gp_device, 1, { offsetof(struct gp_device, name) }),
	TABLE(engines, gp_engine, 1, { offsetof(struct gp_engine, name) }),
	TABLE(tasks, gp_task, 1, { offsetof(struct gp_task, comm) }),
	TABLE(runs, gp_run, 0, {}),
	TABLE(streams, gp_stream, 2,
	      { offsetof(struct gp_stream, source), offsetof(struct gp_stream, label) }),
	TABLE(marks, gp_mark, 0, {}),
	TABLE(clock_samples, gp_clock_sample, 0, {}),
	TABLE(notes, gp_note, 2,
	      { offsetof(struct gp_note, kind), offsetof(struct gp_note, text) }),
	TABLE(warnings, gp_warning, 1, { offsetof(struct gp_warning, message) }),
	{ offsetof(struct gp_timeline, program), sizeof(int32_t), 0, {} },
};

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
	g_free(timeline);
}

void gp_timeline_warn(struct gp_timeline *timeline, const char *kind, const char *format, ...)
{
	struct gp_warning warning = { .kind = kind };
	va_list args;

	va_start(args, format);
	warning.message = g_strdup_vprintf(format, args);
	va_end(args);
	g_array_append_val(timeline->warnings, warning);
}
