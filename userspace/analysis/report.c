// SPDX-License-Identifier: GPL-2.0
/* Runs the steps of analysis, and owns what they make. */

#include "analysis/counters/gauges.h"
#include "analysis/frames/index.h"
#include "analysis/frames/owners.h"
#include "analysis/steps.h"
#include "util/error.h"

static GArray *array_of(size_t size, GDestroyNotify clear)
{
	GArray *array = g_array_new(FALSE, TRUE, size);

	g_array_set_clear_func(array, clear);
	return array;
}

static void clear_verdict(struct gp_verdict *verdict)
{
	g_free(verdict->summary);
	g_free(verdict->evidence);
	g_free(verdict->advice);
}

static void clear_warning(void *data)
{
	g_free(((struct gp_warning *)data)->message);
}

static void clear_process(void *data)
{
	struct gp_process_report *process = data;

	g_array_unref(process->engines);
}

static void clear_stream(void *data)
{
	struct gp_stream_report *stream = data;

	gp_array_for_each(struct gp_slow_frame, slow, stream->slowest)
		g_clear_pointer(&slow->work, g_array_unref);
	g_array_unref(stream->slowest);
	g_array_unref(stream->engines);
	g_array_unref(stream->columns);
	clear_verdict(&stream->verdict);
	g_array_unref(stream->late);
	g_free(stream->marks_ns);
	g_free(stream->mark_rows);
	g_free(stream->frames);
	g_free(stream->frame_engine_ns);
}

static struct gp_report *empty_report(const struct gp_timeline *timeline)
{
	struct gp_report *report = g_new0(struct gp_report, 1);

	report->timeline = timeline;
	report->n_devices = timeline->devices->len;
	report->n_engines = timeline->engines->len;
	report->thread_in_scope = g_new0(bool, timeline->threads->len);
	report->devices = g_new0(struct gp_device_report, report->n_devices);
	report->engines = g_new0(struct gp_engine_report, report->n_engines);
	report->processes = array_of(sizeof(struct gp_process_report), clear_process);
	report->streams = array_of(sizeof(struct gp_stream_report), clear_stream);
	report->notes = g_ptr_array_new_with_free_func(g_free);
	report->warnings = array_of(sizeof(struct gp_warning), clear_warning);
	gp_array_for_each(const struct gp_warning, warning, timeline->warnings)
		gp_warn(report->warnings, warning->kind, "%s", warning->message);

	for (size_t i = 0; i < report->n_devices; i++) {
		const struct gp_device *recorded = &g_array_index(timeline->devices,
								  struct gp_device, i);

		report->devices[i] = (struct gp_device_report){
			.name = recorded->name,
			.recorded = recorded,
			.shown = recorded->unfinished || recorded->unmatched || recorded->lost ||
				 recorded->unseen,
			.concurrency_ns = array_of(sizeof(int64_t), NULL),
			.pairs = array_of(sizeof(struct gp_pair), NULL),
			.clock_steps = array_of(sizeof(struct gp_clock_step), NULL),
			.clock_times = array_of(sizeof(struct gp_clock_time), NULL),
		};
	}
	return report;
}

static bool has_content(const struct gp_report *report, GError **error)
{
	bool any = report->streams->len || !report->timeline->runs->len;

	for (size_t i = 0; i < report->n_devices; i++)
		any |= report->devices[i].used;
	return any || gp_fail(error, "no GPU work lies between --from and --to");
}

struct gp_report *gp_report_new(const struct gp_timeline *timeline,
				const struct gp_report_options *options, GError **error)
{
	struct gp_report *report = empty_report(timeline);

	if (!gp_find_window(report, options, error))
		goto fail;
	gp_read_clocks(report);
	gp_sum_runs(report);
	gp_sweep_devices(report);
	gp_read_pmu(report);
	if (!gp_find_streams(report, options, error) || !has_content(report, error))
		goto fail;
	gp_rank_streams(report);
	report->owners = gp_owners_new(report);
	if (report->streams->len)
		report->index = gp_path_index_new(timeline);
	gp_measure_pace(report, options);
	gp_measure_frames(report, options);
	gp_explain_slow_frames(report);
	gp_give_verdicts(report);
	gp_add_caveats(report);
	report->gauges = gp_sum_gauges(timeline, report->start_ns, report->end_ns);
	if (gp_measure_counters(report, options->counters, error))
		return report;

fail:
	gp_report_free(report);
	return NULL;
}

void gp_report_free(struct gp_report *report)
{
	if (!report)
		return;
	for (size_t i = 0; i < report->n_devices; i++) {
		g_array_unref(report->devices[i].concurrency_ns);
		g_array_unref(report->devices[i].pairs);
		g_array_unref(report->devices[i].clock_steps);
		g_array_unref(report->devices[i].clock_times);
	}
	for (size_t i = 0; i < report->n_engines; i++)
		g_free(report->engines[i].label);
	gp_free_counters(report);
	g_clear_pointer(&report->gauges, g_array_unref);
	g_array_unref(report->warnings);
	gp_owners_free(report->owners);
	gp_path_index_free(report->index);
	g_free(report->is_compositor);
	g_ptr_array_unref(report->notes);
	clear_verdict(&report->verdict);
	g_array_unref(report->streams);
	g_array_unref(report->processes);
	g_free(report->engines);
	g_free(report->devices);
	g_free(report->thread_in_scope);
	g_free(report->scope);
	g_free(report);
}
