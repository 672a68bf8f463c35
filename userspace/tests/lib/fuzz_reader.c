// SPDX-License-Identifier: GPL-2.0
#include "tests/lib/fuzz_reader.h"

#include <sys/mman.h>

#include "output/output.h"
#include "util/array.h"
#include "util/io.h"

void fuzz_open(struct gp_input *input, const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	if (!gp_write_all(fd, data, size) || !gp_input_open(input, path, NULL))
		g_error("cannot make a file in memory");
	input->name = "input";
	close(fd);
}

static void check_timeline(const struct gp_timeline *timeline)
{
	int64_t last_ns = 0;

	gp_array_for_each(const struct gp_run, run, timeline->runs) {
		g_assert(run->job < timeline->jobs->len && gp_queued_ns(timeline, run) >= 0 &&
			 gp_queued_ns(timeline, run) <= run->start_ns);
		g_assert(last_ns <= run->start_ns && run->start_ns <= run->end_ns);
		g_assert(run->engine < timeline->engines->len &&
			 run->thread < timeline->threads->len);
		last_ns = run->start_ns;
	}
	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		g_assert(mark->stream < timeline->streams->len &&
			 mark->thread < timeline->threads->len);
	gp_array_for_each(const struct gp_process, process, timeline->processes)
		g_assert(process->comm && process->tgid >= GPUPROF_TGID_UNKNOWN);
	gp_array_for_each(const struct gp_engine, engine, timeline->engines)
		g_assert(engine->device < timeline->devices->len);
}

void fuzz_report(struct gp_timeline *timeline, GError *error)
{
	static const struct gp_report_options options = { .keep_frames = true };
	struct gp_report *report;

	g_assert(!timeline != !error);
	g_clear_error(&error);
	if (!timeline)
		return;
	check_timeline(timeline);
	report = gp_report_new(timeline, &options, NULL);
	if (report)
		json_decref(gp_report_json(report));
	gp_report_free(report);
	gp_timeline_free(timeline);
}
