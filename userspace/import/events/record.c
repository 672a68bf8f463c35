// SPDX-License-Identifier: GPL-2.0
/* The uprobes that gpuprof-record sets on swaps, video calls and marked functions. */
#include "import/events/fields.h"
#include "format/va.h"
#include "util/array.h"

/* A surface that first shows this soon after another's last frame is that window, resized. */
#define MAX_RESIZE_NS 1000000000
#define MAX_WINDOWS 64

/* What numbers the streams of one process. */
struct process {
	uint32_t va_streams;
	GArray *windows; /* struct window */
};

struct window {
	uint32_t stream;
	int64_t last_ns;
};

/* Who made the first mark of a stream, and through which API. */
struct owner {
	uint32_t thread;
	bool vulkan;
};

struct state {
	struct gp_calls *calls;
	GArray *marks; /* struct gp_mark, whose stream is an index in gp_calls_streams() */
	GArray *owners; /* struct owner, of each of those streams */
	GHashTable *symbols; /* by probe */
};

static void clear_process(void *data)
{
	g_clear_pointer(&((struct process *)data)->windows, g_array_unref);
}

static void start(void *data, const struct gp_load_options *options)
{
	*(struct state *)data = (struct state){
		gp_calls_new(),
		g_array_new(FALSE, FALSE, sizeof(struct gp_mark)),
		g_array_new(FALSE, FALSE, sizeof(struct owner)),
		g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
}

static void destroy(void *data)
{
	struct state *state = data;

	gp_calls_free(state->calls);
	g_array_unref(state->marks);
	g_array_unref(state->owners);
	g_hash_table_unref(state->symbols);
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

static void on_call(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_mark mark = { .time_ns = event->time_ns,
				.thread = gp_event_thread(builder, event) };
	const struct gp_call_stream *stream = NULL;
	struct gp_call call = {
		.time_ns = event->time_ns,
		.pid = event->pid,
		/* Only a key, for which the row is better: a pid can be used again. */
		.tgid = gp_thread_at(gp_build_timeline(builder), mark.thread)->process + 1,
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
		g_array_append_vals(state->owners,
				    &(struct owner){ mark.thread, call.role == GP_ROLE_PRESENT },
				    1);
	mark.stream = stream->index;
	g_array_append_val(state->marks, mark);
}

static void on_marker(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_note note;

	if (!gp_marker_note(event, "probe", &note))
		return;
	g_hash_table_insert(state->symbols, GUINT_TO_POINTER((uint32_t)note.probe.id),
			    g_strdup(note.probe.symbol));
	gp_note_clear(&note);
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

static uint32_t add_stream(struct gp_builder *builder, struct state *state,
			   struct process *processes, const struct gp_call_stream *calls)
{
	const struct owner *owner = &g_array_index(state->owners, struct owner, calls->index);
	uint32_t thread = owner->thread;
	struct process *process =
		&processes[gp_thread_at(gp_build_timeline(builder), thread)->process];
	struct gp_stream stream = { .device = -1, .vulkan = owner->vulkan };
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
		gp_build_warn(
			builder, "va-label",
			"'%s' for VA stream %u of process %d is a guess: the program made several configs before using one",
			stream.label, stream.stream, gp_build_process(builder, thread)->tgid);
	stream.source = source;
	return gp_build_stream(builder, &stream, thread, GP_RANK_OWN);
}

static void finish(struct gp_builder *builder, void *data)
{
	g_autoptr(GArray) processes = g_array_new(FALSE, TRUE, sizeof(struct process));
	struct state *state = data;
	const GPtrArray *streams = gp_calls_streams(state->calls);
	g_autofree uint32_t *indexes = g_new(uint32_t, streams->len);

	g_array_set_clear_func(processes, clear_process);
	g_array_set_size(processes, gp_build_timeline(builder)->processes->len);
	for (guint i = 0; i < streams->len; i++)
		indexes[i] = add_stream(builder, state, (void *)processes->data, streams->pdata[i]);
	gp_array_for_each(struct gp_mark, mark, state->marks) {
		mark->stream = indexes[mark->stream];
		gp_build_mark(builder, mark);
	}
}

const struct gp_decoder gp_record_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ GP_CALL_PREFIX "*", on_call, call_fields },
			GP_MARKER_HANDLERS(on_marker),
			{},
		},
	.state_size = sizeof(struct state),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
