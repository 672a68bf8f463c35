// SPDX-License-Identifier: GPL-2.0
/* What programs write to trace_marker and trace_marker_raw: notes, and frames. */

#include "import/events/table.h"

#define NOTE_PREFIX "gpuprof: "

/* libva's raw markers: an id, then the call and the size, then the step, then its data. */
#define VA_MARKER 0x45544156
#define VA_END_PICTURE 11
#define VA_BEGIN 1
#define VA_END 2

enum {
	TEXT
};
enum {
	RAW_ID,
	RAW_BYTES
};

static const struct gp_field text_fields[] = { [TEXT] = { "buf", GP_REST, "" }, {} };

static const struct gp_field raw_fields[] = {
	[RAW_ID] = { "id", GP_ADDRESS, "" },
	[RAW_BYTES] = { "buf", GP_BYTES, "" },
	{},
};

/* The calls that a thread is inside. */
struct calls {
	unsigned int swap_depth; /* sections open since the swap began, with its own */
	int64_t swap_begin_ns;
	uint32_t va_context;
};

struct state {
	GHashTable *threads; /* pid -> struct calls */
	char **sources; /* "marker:TEXT" for each text asked for */
};

static struct calls *calls_of(struct state *state, int32_t pid, bool add)
{
	struct calls *calls;

	if (!state->threads)
		state->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	calls = g_hash_table_lookup(state->threads, GINT_TO_POINTER(pid));
	if (!calls && add) {
		calls = g_new0(struct calls, 1);
		g_hash_table_insert(state->threads, GINT_TO_POINTER(pid), calls);
	}
	return calls;
}

static void take_note(struct gp_decode *decode, const struct gp_event *event, struct gp_text text)
{
	const char *space = gp_text_find(text, " ");
	struct gp_text kind = { text.at, space ? (size_t)(space - text.at) : text.length };

	gp_decode_note(decode, event, kind, gp_text_after(text, kind.length + !!space));
}

/* Android writes "B|TGID|NAME" when a section begins, and "E" when the innermost ends. */
static void begin_section(struct gp_decode *decode, struct state *state,
			  const struct gp_event *event, struct gp_text text)
{
	const char *bar = gp_text_find(text, "|");
	struct gp_text name;
	struct calls *calls;
	int64_t tgid;
	bool swaps;

	if (!bar)
		return;
	name = gp_text_after(text, bar + 1 - text.at);
	swaps = gp_text_starts(name, "eglSwapBuffers") || gp_text_starts(name, "QueuePresentKHR");
	calls = calls_of(state, event->pid, swaps);
	if (!calls)
		return;
	if (calls->swap_depth) {
		calls->swap_depth++;
	} else if (swaps) {
		calls->swap_depth = 1;
		calls->swap_begin_ns = event->time_ns;
		tgid = g_ascii_strtoll(text.at, NULL, 10);
		if (tgid > 0 && tgid <= INT32_MAX)
			gp_decode_thread(decode, event->pid, tgid, (struct gp_text){});
	}
}

static void end_section(struct gp_decode *decode, struct state *state, const struct gp_event *event)
{
	struct calls *calls = calls_of(state, event->pid, false);

	if (calls && calls->swap_depth && !--calls->swap_depth)
		gp_decode_ranked_mark(decode, event, "swap", 0, calls->swap_begin_ns,
				      GP_RANK_MARKER);
}

static void match_markers(struct gp_decode *decode, struct state *state,
			  const struct gp_event *event, struct gp_text text)
{
	const char *const *markers = gp_decode_markers(decode);

	if (!state->sources) {
		state->sources = g_new0(char *, g_strv_length((char **)markers) + 1);
		for (size_t i = 0; markers[i]; i++)
			if (!g_strv_contains(markers + i + 1, markers[i]))
				state->sources[g_strv_length(state->sources)] =
					g_strconcat("marker:", markers[i], NULL);
	}
	for (char **source = state->sources; *source; source++)
		if (gp_text_find(text, *source + strlen("marker:")))
			gp_decode_event_mark(decode, event, *source, 0, event->time_ns);
}

static void on_text(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_text text = event->field[TEXT].text;

	while (text.length && g_ascii_isspace(text.at[text.length - 1]))
		text.length--;
	if (gp_text_starts(text, NOTE_PREFIX))
		take_note(decode, event, gp_text_after(text, strlen(NOTE_PREFIX)));
	else if (gp_text_starts(text, "B|"))
		begin_section(decode, state, event, gp_text_after(text, 2));
	else if (gp_text_is(text, "E") || gp_text_starts(text, "E|"))
		end_section(decode, state, event);
	match_markers(decode, state, event, text);
}

static void on_raw(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_text bytes = event->field[RAW_BYTES].text;
	uint32_t word[3] = {}, call, size, step;
	struct calls *calls;

	if (event->field[RAW_ID].number != VA_MARKER)
		return;
	memcpy(word, bytes.at, MIN(bytes.length, sizeof(word)));
	call = GUINT32_FROM_LE(word[0]) >> 16;
	size = GUINT32_FROM_LE(word[0]) & 0xffff;
	step = GUINT32_FROM_LE(word[1]);
	if (call != VA_END_PICTURE)
		return;
	calls = calls_of(state, event->pid, true);
	if (step == VA_BEGIN)
		calls->va_context = size >= 4 * sizeof(*word) ? GUINT32_FROM_LE(word[2]) : 0;
	else if (step == VA_END)
		gp_decode_ranked_mark(decode, event, "va", calls->va_context, event->time_ns,
				      GP_RANK_MARKER);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_clear_pointer(&state->threads, g_hash_table_unref);
	g_strfreev(state->sources);
}

const struct gp_decoder gp_marker_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "print", on_text, text_fields, GP_BIT(TEXT) },
			{ "tracing_mark_write", on_text, text_fields },
			{ "0", on_text, text_fields }, /* the same, on a kernel with no symbols */
			{ "raw_data", on_raw, raw_fields, GP_BIT(RAW_ID) | GP_BIT(RAW_BYTES) },
			{},
		},
	.state_size = sizeof(struct state),
	.destroy = destroy,
};
