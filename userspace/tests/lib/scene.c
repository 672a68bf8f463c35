// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "tests/lib/scene.h"
#include "util/array.h"

static unsigned int append(GArray *array, const void *item)
{
	return g_array_append_vals(array, item, 1)->len - 1;
}

int scene_setup(void **state)
{
	struct scene *scene = g_new0(struct scene, 1);

	scene->timeline = gp_timeline_new();
	scene->options.keep_frames = true;
	scene_device(scene, "gpu0");
	*state = scene;
	return 0;
}

int scene_teardown(void **state)
{
	struct scene *scene = *state;

	gp_report_free(scene->report);
	gp_timeline_free(scene->timeline);
	g_clear_error(&scene->error);
	g_free(scene);
	return 0;
}

unsigned int scene_device(struct scene *scene, const char *name)
{
	return append(scene->timeline->devices, &(struct gp_device){ .name = g_strdup(name) });
}

/* Engines, streams and clocks belong to the device added last. */
static unsigned int last_device(const struct scene *scene)
{
	return scene->timeline->devices->len - 1;
}

unsigned int scene_engine(struct scene *scene, const char *name, unsigned int width)
{
	struct gp_engine engine = { .name = g_strdup(name),
				    .device = last_device(scene),
				    .width = width };

	return append(scene->timeline->engines, &engine);
}

static uint32_t process_of(struct scene *scene, int32_t tgid, const char *comm)
{
	struct gp_process new = { tgid, GP_NO_ROW, GP_NO_TIME, GP_NO_TIME, .uses_gpu = true };

	for (uint32_t i = 0; i < scene->timeline->processes->len; i++) {
		const struct gp_process *process = gp_process_at(scene->timeline, i);

		if (process->tgid == tgid && (tgid >= 0 || !strcmp(process->comm, comm)))
			return i;
	}
	new.comm = g_strdup(comm);
	return append(scene->timeline->processes, &new);
}

void scene_program(struct scene *scene, int32_t tgid)
{
	uint32_t row = process_of(scene, tgid, "");

	g_array_index(scene->timeline->processes, struct gp_process, row).in_program = true;
}

unsigned int scene_thread(struct scene *scene, int32_t tgid, int32_t pid, const char *comm)
{
	return append(scene->timeline->threads,
		      &(struct gp_thread){ pid, process_of(scene, tgid, comm) });
}

unsigned int scene_stream(struct scene *scene, const char *source, int32_t tgid, const char *label)
{
	struct gp_stream stream = {
		.source = g_strdup(source),
		.label = g_strdup(label),
		.device = last_device(scene),
		.process = process_of(scene, tgid, ""),
		.stream = scene->timeline->streams->len,
		.display = !strcmp(source, "flip"),
	};

	return append(scene->timeline->streams, &stream);
}

struct gp_run *scene_run(struct scene *scene, unsigned int engine, unsigned int thread,
			 double queued_ms, double start_ms, double end_ms)
{
	GArray *runs = scene->timeline->runs;
	struct gp_run run = {
		.start_ns = MS(start_ms),
		.end_ns = MS(end_ms),
		.job = append(scene->timeline->jobs,
			      &(struct gp_job){ MS(queued_ms), .seqno = runs->len,
						.thread = thread }),
		.engine = engine,
		.thread = thread,
	};

	append(runs, &run);
	return &g_array_index(runs, struct gp_run, runs->len - 1);
}

struct gp_mark *scene_mark(struct scene *scene, unsigned int stream, unsigned int thread, double ms)
{
	struct gp_mark mark = { .time_ns = MS(ms),
				.begin_ns = MS(ms),
				.stream = stream,
				.thread = thread };
	GArray *marks = scene->timeline->marks;

	append(marks, &mark);
	return &g_array_index(marks, struct gp_mark, marks->len - 1);
}

void scene_clock(struct scene *scene, double ms, uint32_t mhz, uint32_t max_mhz, uint32_t top_mhz)
{
	struct gp_clock_sample sample = {
		.time_ns = MS(ms),
		.khz = mhz * 1000,
		.max_khz = max_mhz * 1000,
		.top_khz = top_mhz * 1000,
		.device = last_device(scene),
	};

	append(scene->timeline->clock_samples, &sample);
}

void scene_pmu(struct scene *scene, double ms, enum gp_pmu_total total, uint64_t value)
{
	append(scene->timeline->pmu_samples, &(struct gp_pmu_sample){ MS(ms), value, 0, total });
}

static int compare_runs(const void *a, const void *b)
{
	const struct gp_run *x = a, *y = b;

	return GP_COMPARE(x->start_ns, y->start_ns);
}

static int compare_marks(const void *a, const void *b)
{
	const struct gp_mark *x = a, *y = b;

	return GP_COMPARE(x->time_ns, y->time_ns);
}

const struct gp_report *scene_report(struct scene *scene)
{
	gp_report_free(scene->report);
	g_clear_error(&scene->error);
	g_array_sort(scene->timeline->runs, compare_runs);
	g_array_sort(scene->timeline->marks, compare_marks);
	scene->report = gp_report_new(scene->timeline, &scene->options, &scene->error);
	return scene->report;
}

const struct gp_stream_report *scene_stream_report(const struct scene *scene, unsigned int index)
{
	assert_non_null(scene->report);
	assert_true(index < scene->report->streams->len);
	return &g_array_index(scene->report->streams, struct gp_stream_report, index);
}

bool scene_warns(const struct scene *scene, const char *kind)
{
	gp_array_for_each(const struct gp_warning, warning, scene->report->warnings) {
		if (!strcmp(warning->kind, kind))
			return true;
	}
	return false;
}
