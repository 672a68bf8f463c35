// SPDX-License-Identifier: GPL-2.0
/* What gpuprof-record adds to a recording: its uprobes, and the tree of processes. */
#include <sched.h>

#include "import/events/table.h"
#include "format/fields.h"
#include "format/va.h"
#include "util/array.h"

/* A surface that first shows this soon after another's last frame is that window, resized. */
#define MAX_RESIZE_NS 1000000000
#define MAX_ANCESTORS 1000
#define MAX_WINDOWS 64

struct process {
	int32_t tgid;
	struct process *parent;
	char *comm;
	uint32_t va_streams;
	GArray *windows; /* struct window */
};

struct window {
	uint32_t stream;
	int64_t last_ns;
};

struct state {
	struct gp_calls *calls;
	GArray *marks; /* struct gp_mark, whose stream is an index in gp_calls_streams() */
	GPtrArray *owners; /* the process of each of those streams */
	GPtrArray *processes; /* all, since a pid can be used again */
	GHashTable *threads; /* processes, by thread */
	GHashTable *symbols; /* by probe */
	struct process *program;
};

static void free_process(void *data)
{
	struct process *process = data;

	if (process->windows)
		g_array_unref(process->windows);
	g_free(process->comm);
	g_free(process);
}

static struct state *ready(struct state *state)
{
	if (state->calls)
		return state;
	state->calls = gp_calls_new();
	state->marks = g_array_new(FALSE, FALSE, sizeof(struct gp_mark));
	state->owners = g_ptr_array_new();
	state->processes = g_ptr_array_new_with_free_func(free_process);
	state->threads = g_hash_table_new(NULL, NULL);
	state->symbols = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return state;
}

static void destroy(void *data)
{
	struct state *state = data;

	if (!state->calls)
		return;
	gp_calls_free(state->calls);
	g_array_unref(state->marks);
	g_ptr_array_unref(state->owners);
	g_ptr_array_unref(state->processes);
	g_hash_table_unref(state->threads);
	g_hash_table_unref(state->symbols);
}

static struct process *find_thread(const struct state *state, int32_t pid)
{
	return g_hash_table_lookup(state->threads, GINT_TO_POINTER(pid));
}

static struct process *add_process(struct state *state, int32_t tgid)
{
	struct process *process = g_new0(struct process, 1);

	process->tgid = tgid;
	g_ptr_array_add(state->processes, process);
	g_hash_table_insert(state->threads, GINT_TO_POINTER(tgid), process);
	return process;
}

/* A thread that is not known stands for its own process. */
static struct process *process_of(struct state *state, int32_t pid)
{
	return find_thread(state, pid) ?: add_process(state, pid);
}

static struct process *event_process(struct state *state, const struct gp_event *event)
{
	return process_of(state, event->tgid > 0 ? event->tgid : event->pid);
}

static void set_comm(struct process *process, char *comm)
{
	g_free(process->comm);
	process->comm = comm;
}

enum {
	NEW_PID,
	NEW_FLAGS
};

static const struct gp_field new_task_fields[] = {
	[NEW_PID] = { "pid", GP_NUMBER },
	[NEW_FLAGS] = { "clone_flags", GP_ADDRESS },
	{},
};

static void on_new_task(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	struct state *state = ready(data);
	struct process *parent = event_process(state, event), *child;
	int32_t pid = event->field[NEW_PID].number;

	if (event->field[NEW_FLAGS].number & CLONE_THREAD) {
		g_hash_table_insert(state->threads, GINT_TO_POINTER(pid), parent);
		return;
	}
	child = add_process(state, pid);
	child->parent = parent;
	child->comm = g_strdup(parent->comm);
}

enum {
	RENAME_PID,
	RENAME_COMM
};

static const struct gp_field rename_fields[] = {
	[RENAME_PID] = { "pid", GP_NUMBER },
	[RENAME_COMM] = { "newcomm", GP_REST },
	{},
};

static void on_rename(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	int32_t pid = gp_event_has(event, RENAME_PID) ? (int32_t)event->field[RENAME_PID].number :
							event->pid;
	struct process *process = find_thread(ready(data), pid);
	struct gp_text name = event->field[RENAME_COMM].text;
	char *comm, *next_field;

	if (!process || process->tgid != pid || !name.length)
		return;
	comm = g_strndup(name.at, name.length);
	next_field = g_strrstr(comm, " oom_score_adj=");
	if (next_field)
		*next_field = '\0';
	set_comm(process, comm);
}

enum {
	CALL_DISPLAY,
	CALL_OBJECT,
	CALL_KIND,
	CALL_STATUS
};

static const struct gp_field call_fields[] = {
	[CALL_DISPLAY] = { "display", GP_NUMBER },
	[CALL_OBJECT] = { "object", GP_NUMBER },
	[CALL_KIND] = { "kind", GP_NUMBER },
	[CALL_STATUS] = { "status", GP_NUMBER },
	{},
};

static void on_call(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	struct state *state = ready(data);
	struct process *process = event_process(state, event);
	struct gp_mark mark = { .time_ns = event->time_ns };
	const struct gp_call_stream *stream = NULL;
	struct gp_call call = {
		.time_ns = event->time_ns,
		.pid = event->pid,
		.tgid = process->tgid,
		.display = event->field[CALL_DISPLAY].number,
		.object = event->field[CALL_OBJECT].number,
		.kind = event->field[CALL_KIND].number,
		.status = event->field[CALL_STATUS].number,
		.has_object = gp_event_has(event, CALL_OBJECT),
	};

	if (gp_call_parse_name(&call, event->name))
		stream = gp_calls_add(state->calls, &call, &mark.begin_ns);
	if (!stream)
		return;
	if (stream->index == state->owners->len)
		g_ptr_array_add(state->owners, process);
	mark.stream = stream->index;
	mark.task = process->comm ? gp_decode_task(decode, process->tgid, event->pid,
						   gp_text_of(process->comm)) :
				    gp_decode_event_task(decode, event);
	g_array_append_val(state->marks, mark);
}

static char *escaped_field(const char *line, const char *key)
{
	g_autofree char *text = gp_field_text(line, key);

	return g_uri_unescape_string(text, NULL);
}

static void note_process(struct state *state, const char *line)
{
	g_autofree char *list = gp_field_text(line, "threads");
	g_auto(GStrv) threads = g_strsplit(list ?: "", ",", -1);
	struct process *process = process_of(state, gp_field_number(line, "tgid"));

	/* An orphan's first parent is the one that tells whose it is. */
	if (!process->parent)
		process->parent = process_of(state, gp_field_number(line, "ppid"));
	set_comm(process, escaped_field(line, "comm"));
	for (char **thread = threads; *thread; thread++)
		g_hash_table_insert(state->threads,
				    GINT_TO_POINTER((int32_t)g_ascii_strtoll(*thread, NULL, 10)),
				    process);
}

static void on_note(struct gp_decode *decode, void *data, const struct gp_event *event,
		    const struct gp_note *note)
{
	if (g_str_equal(note->kind, "process")) {
		note_process(ready(data), note->text);
	} else if (g_str_equal(note->kind, "probe")) {
		g_hash_table_insert(ready(data)->symbols,
				    GUINT_TO_POINTER((uint32_t)gp_field_number(note->text, "id")),
				    escaped_field(note->text, "symbol"));
	} else if (g_str_equal(note->kind, "program")) {
		g_autofree char *scope = gp_field_text(note->text, "scope");
		struct state *state = ready(data);

		state->program = process_of(state,
					    gp_field_number(note->text, "tgid") ?: event->pid);
		gp_decode_timeline(decode)->program_only = !g_strcmp0(scope, "process");
	}
}

static uint32_t window_number(struct process *process, const struct gp_call_stream *calls)
{
	struct window next = { .last_ns = calls->last_ns };

	if (!process->windows)
		process->windows = g_array_new(FALSE, FALSE, sizeof(struct window));
	gp_array_for_each(struct window, window, process->windows) {
		if (window->last_ns < calls->first_ns &&
		    (uint64_t)calls->first_ns - window->last_ns < MAX_RESIZE_NS) {
			window->last_ns = calls->last_ns;
			return window->stream;
		}
		next.stream = window->stream + 1;
	}
	if (process->windows->len == MAX_WINDOWS)
		g_array_remove_index(process->windows, 0);
	g_array_append_val(process->windows, next);
	return next.stream;
}

static uint32_t add_stream(struct gp_decode *decode, struct state *state,
			   const struct gp_call_stream *calls)
{
	struct process *process = state->owners->pdata[calls->index];
	struct gp_stream stream = { .device = -1, .tgid = calls->tgid };
	g_autofree char *source = NULL;
	bool guessed = false;

	if (calls->role == GP_ROLE_VA_END) {
		source = g_strdup("va");
		stream.stream = process->va_streams++;
		stream.label = (char *)gp_va_label(calls->context, &guessed);
	} else if (calls->role == GP_ROLE_MARK) {
		const char *symbol = g_hash_table_lookup(state->symbols,
							 GUINT_TO_POINTER(calls->probe));

		source = symbol ? g_strconcat("mark:", symbol, NULL) :
				  g_strdup_printf("mark:%u", calls->probe);
	} else {
		source = g_strdup("swap");
		stream.stream = window_number(process, calls);
	}
	if (guessed)
		gp_timeline_warn(
			gp_decode_timeline(decode), "va-label",
			"'%s' for VA stream %u of process %d is a guess: the program made several configs before using one",
			stream.label, stream.stream, stream.tgid);
	stream.source = source;
	return gp_decode_stream(decode, &stream);
}

static void add_marks(struct gp_decode *decode, struct state *state)
{
	const GPtrArray *streams = gp_calls_streams(state->calls);
	g_autofree uint32_t *indexes = g_new(uint32_t, streams->len);

	for (guint i = 0; i < streams->len; i++)
		indexes[i] = add_stream(decode, state, streams->pdata[i]);
	gp_array_for_each(struct gp_mark, mark, state->marks) {
		mark->stream = indexes[mark->stream];
		gp_decode_mark(decode, mark);
	}
}

static bool is_in_program(const struct state *state, const struct process *process)
{
	for (int i = 0; process && i < MAX_ANCESTORS; i++, process = process->parent)
		if (process == state->program)
			return true;
	return false;
}

static void finish(struct gp_decode *decode, void *data)
{
	struct state *state = data;
	struct process *process;
	GHashTableIter threads;
	void *pid;

	if (!state->calls)
		return;
	add_marks(decode, state);
	g_hash_table_iter_init(&threads, state->threads);
	while (g_hash_table_iter_next(&threads, &pid, (void **)&process))
		if (process->comm)
			gp_decode_thread(decode, GPOINTER_TO_INT(pid), process->tgid,
					 gp_text_of(process->comm));
	for (guint i = 0; i < state->processes->len; i++) {
		process = state->processes->pdata[i];
		if (is_in_program(state, process))
			g_array_append_val(gp_decode_timeline(decode)->program, process->tgid);
	}
}

static const struct gp_handler handlers[] = {
	{ GP_CALL_PREFIX "*", on_call, call_fields },
	{ "task_newtask", on_new_task, new_task_fields, 1 << NEW_PID | 1 << NEW_FLAGS },
	{ "task_rename", on_rename, rename_fields },
	{},
};

const struct gp_decoder gp_record_decoder = {
	.handlers = handlers,
	.state_size = sizeof(struct state),
	.note = on_note,
	.finish = finish,
	.destroy = destroy,
};
