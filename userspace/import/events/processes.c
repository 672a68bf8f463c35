// SPDX-License-Identifier: GPL-2.0
/* The tree of processes: the kernel's events, and gpuprof-record's notes of what already ran. */
#include <sched.h>

#include "import/events/fields.h"
#include "util/array.h"

enum {
	PID,
	DETAIL
};

static const struct gp_field
	new_task_fields[] = { [PID] = { "pid" }, [DETAIL] = { "clone_flags", GP_ADDRESS }, {} };
static const struct gp_field
	rename_fields[] = { [PID] = { "pid" }, [DETAIL] = { "newcomm", GP_REST }, {} };

static void on_new_task(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	gp_build_clone(builder, gp_event_thread(builder, event), event->field[PID].number,
		       event->field[DETAIL].number & CLONE_THREAD, event->time_ns);
}

static void on_rename(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	int32_t pid = gp_event_has(event, PID) ? (int32_t)event->field[PID].number : event->pid;
	g_autofree char *name = gp_text_dup(event->field[DETAIL].text);
	char *next_field = g_strrstr(name, " oom_score_adj=");

	if (next_field)
		*next_field = '\0';
	gp_build_thread_name(builder, gp_build_thread(builder, GP_TGID_UNSAID, pid, GP_NO_TEXT),
			     gp_text_of(name));
}

static uint32_t main_thread(struct gp_builder *builder, int32_t tgid)
{
	return gp_build_thread(builder, tgid, tgid, GP_NO_TEXT);
}

static void note_process(struct gp_builder *builder, const struct gp_note_process *note)
{
	uint32_t thread = main_thread(builder, note->tgid),
		 parent = main_thread(builder, note->ppid);
	struct gp_process *process = gp_build_process(builder, thread);

	/* An orphan's first parent is the one that tells whose it is. */
	if (process->parent == GP_NO_ROW && note->ppid > 0)
		process->parent = gp_thread_at(gp_build_timeline(builder), parent)->process;
	gp_build_thread_name(builder, thread, gp_text_of(note->comm ?: ""));
	gp_array_for_each(const int64_t, pid, note->threads)
		gp_build_thread(builder, note->tgid, *pid, GP_NO_TEXT);
}

static void on_marker(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_process *process;
	struct gp_note note;

	if (!gp_marker_note(event, "pro", &note) && !gp_marker_note(event, "cgroup", &note))
		return;
	gp_build_timeline(builder)->recorded = true;
	if (note.kind == GP_NOTE_PROCESS) {
		note_process(builder, &note.process);
	} else if (note.kind == GP_NOTE_CGROUP) {
		process = gp_build_process(builder, main_thread(builder, note.cgroup.tgid));
		g_free(process->cgroup);
		process->cgroup = g_strdup(note.cgroup.path);
	} else if (note.kind == GP_NOTE_PROGRAM && !note.program.cgroup) {
		process = gp_build_process(builder,
					   note.program.tgid ?
						   main_thread(builder, note.program.tgid) :
						   gp_event_thread(builder, event));
		process->in_program = true;
		gp_build_timeline(builder)->program_only = !g_strcmp0(note.program.scope,
								      "process");
	}
	gp_note_clear(&note);
}

const struct gp_decoder gp_process_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "task_newtask", on_new_task, new_task_fields,
			  GP_BIT(PID) | GP_BIT(DETAIL) },
			{ "task_rename", on_rename, rename_fields },
			GP_MARKER_HANDLERS(on_marker),
			{},
		},
};
