// SPDX-License-Identifier: GPL-2.0
/*
 * The profiler's tasks as a timeline. Each function of each file is a stream,
 * marked where its frames begin and where its last task ends, so that every
 * task lies in a frame and FPS is frames over the time that they took.
 */

#include <inttypes.h>

#include "timeline/jobs.h"
#include "import/files/media.h"
#include "timeline/sort.h"
#include "util/array.h"
#include "util/error.h"

static const char *const engine_names[GP_MEDIA_ENGINES] = {
	[GP_MEDIA_3D] = "3d",	    [GP_MEDIA_VIDEO] = "video",	  [GP_MEDIA_BLT] = "blt",
	[GP_MEDIA_VEBOX] = "vebox", [GP_MEDIA_VIDEO2] = "video2", [GP_MEDIA_UNKNOWN] = "unknown",
};

static const char *const labels[GP_MEDIA_CLASSES] = {
	[GP_MEDIA_DECODE] = "decode",	[GP_MEDIA_LIBVA] = "libva",
	[GP_MEDIA_ENCODE] = "encode",	[GP_MEDIA_PROCESSING] = "processing",
	[GP_MEDIA_COMPUTE] = "compute",
};

struct maker {
	struct gp_builder *builder;
	uint32_t device;
	GArray *jobs;
	GArray *last_marks; /* struct gp_mark, per stream */
};

static void mark_frame(struct maker *maker, const struct gp_media_task *task, uint32_t owner)
{
	struct gp_stream stream = {
		.source = "va",
		.label = (char *)(labels[gp_media_class_of(task)] ?: "other"),
		.device = maker->device,
		.spans_jobs = true,
		.stream = task->file * GP_MEDIA_CLASSES + gp_media_class_of(task),
	};
	uint32_t index = gp_build_stream(maker->builder, &stream, owner, GP_RANK_OWN);
	/* A frame owns what was queued after the mark that opens it. */
	int64_t time_ns = MAX(task->frame_begin_ns - 1, 0);
	struct gp_mark mark = { time_ns, time_ns, index, owner };
	struct gp_mark *last;
	bool first = index == maker->last_marks->len;

	if (first)
		g_array_append_val(maker->last_marks, mark);
	last = &g_array_index(maker->last_marks, struct gp_mark, index);
	/* Until the end, begin_ns holds the stream's latest mark. */
	if (first || mark.time_ns > last->begin_ns) {
		gp_build_mark(maker->builder, &mark);
		last->begin_ns = mark.time_ns;
	}
	last->time_ns = MAX(last->time_ns, task->end_ns);
}

static void add_task(struct maker *maker, const struct gp_media_task *task)
{
	/* No thread is recorded. A made-up one for each stream ties its tasks to its marks. */
	int32_t thread = -2 - (int32_t)(task->file * GP_MEDIA_CLASSES + gp_media_class_of(task));
	uint32_t owner = gp_build_thread(maker->builder,
					 task->pid ? (int32_t)task->pid : GPUPROF_TGID_UNKNOWN,
					 thread, GP_NO_TEXT);
	struct gp_whole_job job = {
		.submit_ns = task->begin_ns,
		.end_ns = task->end_ns,
		.row = gp_build_job(maker->builder,
				    &(struct gp_job){ task->frame_begin_ns, task->function,
						      task->frame, .thread = owner }),
		.engine = gp_build_modelled_engine(maker->builder, GP_WITNESS_DRIVER, maker->device,
						   gp_text_of(engine_names[task->engine]), 1,
						   GPUPROF_ORDER_NONE, 0),
		.flags = GPUPROF_RUN_WAIT_UNKNOWN,
	};

	g_array_append_val(maker->jobs, job);
	mark_frame(maker, task, owner);
}

static void add_warnings(const struct gp_media *media, struct gp_timeline *timeline)
{
	g_array_index(timeline->devices, struct gp_device, 0).unfinished = media->unfinished;
	if (media->unfinished)
		gp_warn(timeline->warnings, "unfinished",
			"%" PRIu64 " task(s) never ended; their time is left out",
			media->unfinished);
	if (media->rate_assumed)
		gp_warn(timeline->warnings, "tick-rate",
			"the file gives no tick rate, so 12 MHz is assumed; on a GPU with another, all times are off by the ratio");
	if (media->cut_short)
		gp_warn(timeline->warnings, "lost-events",
			"a file ends within an entry, so its last tasks are missing; copy it again");
}

static struct gp_timeline *build(const struct gp_media *media, GError **error)
{
	g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct gp_whole_job));
	g_autoptr(GArray) last_marks = g_array_new(FALSE, FALSE, sizeof(struct gp_mark));
	struct maker maker = { gp_builder_new(), 0, jobs, last_marks };
	struct gp_timeline *timeline;

	maker.device = gp_build_device(maker.builder, gp_text_of("media"));
	gp_array_for_each(const struct gp_media_task, task, media->tasks)
		if (!gp_build_failed(maker.builder))
			add_task(&maker, task);
	gp_array_for_each(struct gp_mark, mark, last_marks) {
		mark->begin_ns = mark->time_ns;
		gp_build_mark(maker.builder, mark);
	}
	gp_jobs_replay(maker.builder, jobs);
	timeline = gp_builder_finish(maker.builder, NULL, NULL, error);
	gp_builder_free(maker.builder);
	if (timeline) {
		timeline->first_ns = g_array_index(timeline->marks, struct gp_mark, 0).time_ns;
		add_warnings(media, timeline);
	}
	return timeline;
}

struct gp_timeline *gp_media_finish(struct gp_media *media, const struct gp_load_options *options,
				    GError **error)
{
	struct gp_timeline *timeline = NULL;

	gp_sort_by_time(media->tasks);
	if (media->tasks->len)
		timeline = build(media, error);
	else
		gp_fail(error, "no GPU work in it: %s",
			media->cut_short  ? "it is cut short within its first entry" :
			media->unfinished ? "none of its tasks ended" :
					    "it is a linux_perf_out.bin with no entries");
	if (!timeline) {
		g_prefix_error(error, "%s: ", media->name);
		return NULL;
	}
	if (options->take_media && !options->take_media(media, options->media_data, error))
		g_clear_pointer(&timeline, gp_timeline_free);
	return timeline;
}
