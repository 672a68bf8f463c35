// SPDX-License-Identifier: GPL-2.0
#include "output/path.h"

#include "analysis/frames/words.h"

static bool same_step(const struct gp_segment *a, const struct gp_segment *b)
{
	return a->cause == b->cause && a->thread == b->thread && a->engine == b->engine &&
	       a->culprit.name == b->culprit.name && a->culprit.pid == b->culprit.pid;
}

void gp_path_steps(const struct gp_report *report, const struct gp_stream_report *stream,
		   size_t index, GArray *path)
{
	struct gp_segment *steps;
	size_t count = 0;

	gp_frame_path(report, stream, index, path);
	steps = (void *)path->data;
	for (size_t i = 0; i < path->len; i++) {
		if (count && same_step(&steps[count - 1], &steps[i]))
			steps[count - 1].end_ns = steps[i].end_ns;
		else
			steps[count++] = steps[i];
	}
	g_array_set_size(path, count);
}

char *gp_step_place(const struct gp_report *report, const struct gp_segment *step)
{
	if (step->engine != GP_NONE)
		return g_strdup(report->engines[step->engine].label);
	if (step->cause == GP_CAUSE_DISPLAY)
		return g_strdup("display");
	if (step->thread == GP_NO_ROW || gp_thread_at(report->timeline, step->thread)->pid <= 0)
		return g_strdup("not seen");
	return gp_thread_title(report->timeline, step->thread);
}

char *gp_step_culprit(const struct gp_segment *step)
{
	GString *text = g_string_new(NULL);

	if (step->culprit.name)
		gp_append_culprit(text, step->culprit);
	return g_string_free(text, FALSE);
}

char *gp_thread_title(const struct gp_timeline *timeline, uint32_t thread)
{
	const struct gp_thread *row = gp_thread_at(timeline, thread);

	return g_strdup_printf("thread %s (%d)",
			       row->name ?: gp_process_name(gp_process_of(timeline, thread)),
			       row->pid);
}

char *gp_process_title(const struct gp_process *process)
{
	if (process->tgid <= 0)
		return g_strdup(gp_process_name(process));
	return g_strdup_printf("%s (%d)", *process->comm ? process->comm : "pid", process->tgid);
}

char *gp_stall_owner(const struct gp_timeline *timeline, const struct gp_stall *stall)
{
	if (stall->job == GP_NO_ROW)
		return g_strdup("(unknown)");
	return gp_process_title(
		gp_process_of(timeline,
			      g_array_index(timeline->jobs, struct gp_job, stall->job).thread));
}
