// SPDX-License-Identifier: GPL-2.0
/* The tree of processes: the events of the kernel and the module, and gpuprof-record's notes. */
#include <sched.h>

#include "import/events/fields.h"
#include "util/array.h"
#include "util/cgroup.h"

enum {
	PID,
	DETAIL,
	CGROUP,
	COMM
};

/* When a process started tells it from an earlier one with its pid. Each source has its own unit. */
enum birth_source {
	BY_MODULE,
	BY_NOTE,
	BIRTH_SOURCES
};

struct birth {
	uint64_t at[BIRTH_SOURCES];
};

struct processes {
	GArray *births; /* by the process's row */
	char *program_cgroup;
};

static const struct gp_field process_fields[] = {
	[PID] = { "tgid" },
	[DETAIL] = { "start_ns" },
	[CGROUP] = { "cgroup", GP_WORD },
	[COMM] = { "comm", GP_REST },
	{},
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

static struct birth *birth_of(struct gp_builder *builder, struct processes *state, uint32_t thread)
{
	uint32_t row = gp_thread_at(gp_build_timeline(builder), thread)->process;

	if (row >= state->births->len)
		g_array_set_size(state->births, row + 1);
	return &g_array_index(state->births, struct birth, row);
}

/* The main thread of the process that has @tgid and started @at, which is 0 if unknown. */
static uint32_t born(struct gp_builder *builder, struct processes *state, int32_t tgid,
		     enum birth_source source, uint64_t at)
{
	uint32_t thread = main_thread(builder, tgid);
	uint64_t known = birth_of(builder, state, thread)->at[source];

	if (tgid > 0 && at && known && at != known)
		thread = gp_build_successor(builder, tgid);
	birth_of(builder, state, thread)->at[source] = at ?: known;
	return thread;
}

/* The module writes a byte that would break the line as \xNN. */
static char *unescape(struct gp_text text)
{
	GString *plain = g_string_sized_new(text.length);

	for (size_t i = 0; i < text.length; i++) {
		const char *at = text.at + i;

		if (i + 3 < text.length && at[0] == '\\' && at[1] == 'x' &&
		    g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3])) {
			g_string_append_c(plain, g_ascii_xdigit_value(at[2]) << 4 |
							 g_ascii_xdigit_value(at[3]));
			i += 3;
		} else {
			g_string_append_c(plain, *at);
		}
	}
	return g_string_free(plain, FALSE);
}

static void on_process(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	uint32_t thread = born(builder, state, event->field[PID].number, BY_MODULE,
			       event->field[DETAIL].number);
	struct gp_process *process = gp_build_process(builder, thread);

	process->watched = true;
	if (gp_text_starts(event->field[CGROUP].text, "/")) {
		g_free(process->cgroup);
		process->cgroup = unescape(event->field[CGROUP].text);
	}
	if (!strcmp(event->name, "gpuprof_process_exit"))
		process->end_ns = event->time_ns;
	gp_build_thread_name(builder, thread, event->field[COMM].text);
}

static void on_task_exit(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_process *process = gp_build_process(builder, gp_event_thread(builder, event));

	if (process->tgid == event->pid)
		process->end_ns = event->time_ns;
}

static void note_process(struct gp_builder *builder, struct processes *state,
			 const struct gp_note_process *note)
{
	uint32_t thread = born(builder, state, note->tgid, BY_NOTE, note->start_ticks),
		 parent = main_thread(builder, note->ppid);
	struct gp_process *process = gp_build_process(builder, thread);

	/* An orphan's first parent is the one that tells whose it is. */
	if (process->parent == GP_NO_ROW && note->ppid > 0)
		process->parent = gp_thread_at(gp_build_timeline(builder), parent)->process;
	gp_build_thread_name(builder, thread, gp_text_of(note->comm ?: ""));
	gp_array_for_each(const int64_t, pid, note->threads)
		gp_build_thread(builder, note->tgid, *pid, GP_NO_TEXT);
}

static void on_marker(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct processes *state = data;
	struct gp_process *process;
	struct gp_note note;

	if (!gp_marker_note(event, "pro", &note) && !gp_marker_note(event, "cgroup", &note))
		return;
	gp_build_timeline(builder)->recorded = true;
	if (note.kind == GP_NOTE_PROCESS) {
		note_process(builder, state, &note.process);
	} else if (note.kind == GP_NOTE_CGROUP) {
		process = gp_build_process(builder, main_thread(builder, note.cgroup.tgid));
		g_free(process->cgroup);
		process->cgroup = g_strdup(note.cgroup.path);
	} else if (note.kind == GP_NOTE_PROGRAM) {
		gp_build_timeline(builder)->program_only = !g_strcmp0(note.program.scope,
								      "process");
		g_free(state->program_cgroup);
		state->program_cgroup = g_strdup(note.program.cgroup);
		if (!note.program.cgroup)
			gp_build_process(builder, note.program.tgid ?
							  main_thread(builder, note.program.tgid) :
							  gp_event_thread(builder, event))
				->in_program = true;
	}
	gp_note_clear(&note);
}

static void start(void *data, const struct gp_load_options *options)
{
	((struct processes *)data)->births = g_array_new(FALSE, TRUE, sizeof(struct birth));
}

static void finish(struct gp_builder *builder, void *data)
{
	struct processes *state = data;

	gp_array_for_each(struct gp_process, process, gp_build_timeline(builder)->processes)
		if (state->program_cgroup)
			process->in_program |= gp_cgroup_contains(state->program_cgroup,
								  process->cgroup);
}

static void destroy(void *data)
{
	struct processes *state = data;

	g_array_unref(state->births);
	g_free(state->program_cgroup);
}

const struct gp_decoder gp_process_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "task_newtask", on_new_task, new_task_fields,
			  GP_BIT(PID) | GP_BIT(DETAIL) },
			{ "task_rename", on_rename, rename_fields },
			{ "sched_process_exit", on_task_exit },
			{ "gpuprof_process*", on_process, process_fields, GP_BIT(PID) },
			GP_MARKER_HANDLERS(on_marker),
			{},
		},
	.state_size = sizeof(struct processes),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
