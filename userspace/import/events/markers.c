// SPDX-License-Identifier: GPL-2.0
/* What programs write to trace_marker and trace_marker_raw: frames. */

#include "import/events/fields.h"

/* libva's raw markers: an id, then the call and the size, then the step, then its data. */
#define VA_MARKER 0x45544156
#define VA_END_PICTURE 11
#define VA_BEGIN 1
#define VA_END 2

enum {
	RAW_ID,
	RAW_BYTES
};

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

/* Android writes "B|TGID|NAME" when a section begins, and "E" when the innermost ends. */
static void begin_section(struct gp_builder *builder, struct state *state,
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
			gp_build_thread(builder, tgid, event->pid, GP_NO_TEXT);
	}
}

static void end_section(struct gp_builder *builder, struct state *state,
			const struct gp_event *event)
{
	struct calls *calls = calls_of(state, event->pid, false);

	if (calls && calls->swap_depth && !--calls->swap_depth)
		gp_event_mark(builder, event, "swap", 0, calls->swap_begin_ns, GP_RANK_MARKER);
}

static void start(void *data, const struct gp_load_options *options)
{
	const char *const *markers = options->markers ?: (const char *[]){ NULL };
	struct state *state = data;

	state->sources = g_new0(char *, g_strv_length((char **)markers) + 1);
	for (size_t i = 0; markers[i]; i++)
		if (!g_strv_contains(markers + i + 1, markers[i]))
			state->sources[g_strv_length(state->sources)] =
				g_strconcat("marker:", markers[i], NULL);
}

static void on_text(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_text text = gp_marker_text(event);

	if (gp_text_starts(text, "B|"))
		begin_section(builder, state, event, gp_text_after(text, 2));
	else if (gp_text_is(text, "E") || gp_text_starts(text, "E|"))
		end_section(builder, state, event);
	for (char **source = ((struct state *)state)->sources; *source; source++)
		if (gp_text_find(text, *source + strlen("marker:")))
			gp_event_mark(builder, event, *source, 0, event->time_ns, GP_RANK_OWN);
}

static void on_raw(struct gp_builder *builder, void *state, const struct gp_event *event)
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
		gp_event_mark(builder, event, "va", calls->va_context, event->time_ns,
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
			GP_MARKER_HANDLERS(on_text),
			{ "raw_data", on_raw, raw_fields, GP_BIT(RAW_ID) | GP_BIT(RAW_BYTES) },
			{},
		},
	.state_size = sizeof(struct state),
	.start = start,
	.destroy = destroy,
};
