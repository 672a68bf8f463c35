// SPDX-License-Identifier: GPL-2.0
#include "import/files/roster.h"

#include "timeline/limits.h"
#include "util/array.h"

static void free_task(void *data)
{
	g_free(((struct gp_task *)data)->process_name);
	g_free(data);
}

void gp_roster_init(struct gp_roster *roster, struct gp_builder *builder)
{
	*roster = (struct gp_roster){ builder, g_hash_table_new_full(NULL, NULL, NULL, free_task) };
}

void gp_roster_clear(struct gp_roster *roster)
{
	g_free(roster->spare.process_name);
	g_hash_table_unref(roster->tasks);
}

struct gp_task *gp_roster_lookup(struct gp_roster *roster, int32_t pid)
{
	struct gp_task *task = g_hash_table_lookup(roster->tasks, GINT_TO_POINTER(pid));

	if (!task) {
		if (g_hash_table_size(roster->tasks) == GP_MAX_THREADS)
			return &roster->spare;
		task = g_new0(struct gp_task, 1);
		task->pid = pid;
		g_hash_table_insert(roster->tasks, GINT_TO_POINTER(pid), task);
	}
	roster->recent[(uint32_t)pid % GP_ROSTER_RECENT] = task;
	return task;
}

void gp_roster_list_thread(struct gp_roster *roster, int32_t tgid, int32_t pid, struct gp_text comm)
{
	struct gp_task *task;

	if (tgid <= 0 || pid <= 0)
		return;
	task = gp_roster_task(roster, pid);
	gp_task_name(task, comm);
	if (!task->tgid) {
		task->tgid = tgid;
		gp_build_thread(roster->builder, tgid, pid, GP_NO_TEXT);
	}
}

void gp_roster_list_process(struct gp_roster *roster, int32_t tgid, struct gp_text command)
{
	const char *slash = gp_text_starts(command, "/") ?
				    memrchr(command.at, '/', command.length) :
				    NULL;
	struct gp_task *task;

	gp_roster_list_thread(roster, tgid, tgid, GP_NO_TEXT);
	if (slash)
		command = gp_text_after(command, slash + 1 - command.at);
	if (tgid <= 0 || !command.length)
		return;
	task = gp_roster_task(roster, tgid);
	g_free(task->process_name);
	task->process_name = g_strndup(command.at, MIN(command.length, GP_MAX_NAME_BYTES));
}

static const char *comm_of(void *data, int32_t pid)
{
	const struct gp_roster *roster = data;
	const struct gp_task *task = g_hash_table_lookup(roster->tasks, GINT_TO_POINTER(pid));

	return task && task->comm_length ? task->comm : NULL;
}

/* An Android app has one of these names from its fork until it is told which app it is. */
static bool is_unspecialised(const char *name)
{
	static const char *const names[] = { "zygote", "zygote64",	    "usap32",
					     "usap64", "<pre-initialized>", NULL };

	return g_strv_contains(names, name);
}

/* The kernel keeps the end of an app's name. Its layer, "[KIND ]PACKAGE/ACTIVITY", has it all. */
static void name_after_layers(struct gp_timeline *timeline)
{
	gp_array_for_each(const struct gp_stream, stream, timeline->streams) {
		char **comm = &g_array_index(timeline->processes, struct gp_process,
					     stream->process)
				       .comm;
		const char *end = stream->surface ? strchr(stream->surface, '/') : NULL,
			   *start = end;
		g_autofree char *package = NULL;

		if (!end || strlen(*comm) != GPUPROF_COMM_LEN - 1)
			continue;
		while (start > stream->surface && !strchr(" [", start[-1]))
			start--;
		package = g_strndup(start, end - start);
		if (g_str_has_suffix(package, *comm)) {
			g_free(*comm);
			*comm = g_steal_pointer(&package);
		}
	}
}

struct gp_timeline *gp_roster_finish(struct gp_roster *roster, struct gp_decode *decode,
				     GError **error)
{
	struct gp_timeline *timeline = gp_decode_finish(decode, comm_of, roster, error);

	if (!timeline)
		return NULL;
	name_after_layers(timeline);
	/* From the end, since a list names only the last holder of a pid. */
	for (uint32_t row = timeline->processes->len; row--;) {
		struct gp_process *process = &g_array_index(timeline->processes, struct gp_process,
							    row);
		struct gp_task *task = g_hash_table_lookup(roster->tasks,
							   GINT_TO_POINTER(process->tgid));

		if (!task || !task->process_name ||
		    (*process->comm && is_unspecialised(task->process_name)))
			continue;
		g_free(process->comm);
		process->comm = g_steal_pointer(&task->process_name);
	}
	return timeline;
}
