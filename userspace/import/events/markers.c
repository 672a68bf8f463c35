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

struct state {
	GHashTable *va_contexts; /* pid -> that of its last vaEndPicture() */
	char **sources; /* "marker:TEXT" for each text asked for */
};

static void start(void *data, const struct gp_load_options *options)
{
	const char *const *frames = options->frames ?: (const char *[]){ NULL };
	struct state *state = data;

	state->va_contexts = g_hash_table_new(NULL, NULL);
	state->sources = g_new0(char *, g_strv_length((char **)frames) + 1);
	for (size_t i = 0; frames[i]; i++)
		if (g_str_has_prefix(frames[i], "marker:") &&
		    !g_strv_contains(frames + i + 1, frames[i]))
			state->sources[g_strv_length(state->sources)] = g_strdup(frames[i]);
}

static void on_text(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_text text = gp_marker_text(event);

	for (char **source = ((struct state *)state)->sources; *source; source++)
		if (gp_text_find(text, *source + strlen("marker:")) &&
		    !gp_text_starts(text, GP_NOTE_PREFIX))
			gp_event_mark(builder, event, *source, 0, event->time_ns, GP_RANK_OWN);
}

static void on_raw(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_text bytes = event->field[RAW_BYTES].text;
	uint32_t word[3] = {}, call, size, step;
	GHashTable *contexts = ((struct state *)state)->va_contexts;
	void *pid = GINT_TO_POINTER(event->pid);

	if (event->field[RAW_ID].number != VA_MARKER)
		return;
	memcpy(word, bytes.at, MIN(bytes.length, sizeof(word)));
	call = GUINT32_FROM_LE(word[0]) >> 16;
	size = GUINT32_FROM_LE(word[0]) & 0xffff;
	step = GUINT32_FROM_LE(word[1]);
	if (call != VA_END_PICTURE)
		return;
	if (step == VA_BEGIN)
		g_hash_table_insert(contexts, pid,
				    GUINT_TO_POINTER(size >= 4 * sizeof(*word) ?
							     GUINT32_FROM_LE(word[2]) :
							     0));
	else if (step == VA_END)
		gp_event_mark(builder, event, "va",
			      GPOINTER_TO_UINT(g_hash_table_lookup(contexts, pid)), event->time_ns,
			      GP_RANK_MARKER);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_hash_table_unref(state->va_contexts);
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
