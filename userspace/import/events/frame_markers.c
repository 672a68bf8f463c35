// SPDX-License-Identifier: GPL-2.0
/*
 * Lines in trace_marker that may end frames, though nobody asked for them: those that well-known
 * programs write, which become marks, and any that come regularly, which the report lists.
 */

#include "import/events/fields.h"
#include "util/array.h"

#define PREFIX "marker:"
#define MAX_TEXTS 1024
#define MAX_TEXT_BYTES 64
#define MIN_LINES 10
#define LISTED 5

static const char *const known[] = {
	PREFIX "[Compositor] End Present", /* SteamVR */
};

struct text {
	struct gp_text key;
	int64_t last_ns, interval_ns;
	uint64_t lines, regular; /* of those, the ones whose interval was like the one before */
	double regular_ns;
	char bytes[MAX_TEXT_BYTES];
};

struct state {
	GHashTable *texts; /* struct text */
	bool asked[G_N_ELEMENTS(known)]; /* so another decoder makes its marks */
};

static unsigned int hash_text(const void *key)
{
	const struct gp_text *text = key;
	unsigned int hash = 0;

	for (size_t i = 0; i < text->length; i++)
		hash = hash * 33 + text->at[i];
	return hash;
}

static gboolean same_text(const void *first, const void *second)
{
	const struct gp_text *a = first, *b = second;

	return a->length == b->length && !memcmp(a->at, b->at, a->length);
}

/* The part of a line that recurs: a region's name, and nothing from the first number on. */
static struct gp_text stem_of(struct gp_text line)
{
	const char *bar = gp_text_starts(line, "B|") ? memchr(line.at + 2, '|', line.length - 2) :
						       NULL;
	size_t length = 0;

	if (bar)
		line = gp_text_after(line, bar + 1 - line.at);
	else if (line.length < 2 || line.at[1] == '|' || gp_text_starts(line, GP_NOTE_PREFIX))
		return GP_NO_TEXT;
	while (length < MIN(line.length, MAX_TEXT_BYTES) && !g_ascii_isdigit(line.at[length]))
		length++;
	while (length && line.at[length - 1] == ' ')
		length--;
	return (struct gp_text){ line.at, length };
}

static void count_line(struct state *state, struct gp_text stem, int64_t time_ns)
{
	struct text *text = g_hash_table_lookup(state->texts, &stem);
	int64_t interval_ns;

	if (!text && g_hash_table_size(state->texts) == MAX_TEXTS)
		return;
	if (!text) {
		text = g_new0(struct text, 1);
		text->key = (struct gp_text){ memcpy(text->bytes, stem.at, stem.length),
					      stem.length };
		g_hash_table_add(state->texts, text);
	}
	interval_ns = text->lines++ ? time_ns - text->last_ns : 0;
	if (interval_ns > 0 && llabs(interval_ns - text->interval_ns) <= interval_ns / 4) {
		text->regular++;
		text->regular_ns += interval_ns;
	}
	text->interval_ns = interval_ns;
	text->last_ns = time_ns;
}

static void on_marker(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_text line = gp_marker_text(event), stem = stem_of(line);
	struct state *state = data;

	if (stem.length)
		count_line(state, stem, event->time_ns);
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (!state->asked[i] && gp_text_starts(line, known[i] + strlen(PREFIX)))
			gp_event_mark(builder, event, known[i], 0, event->time_ns, GP_RANK_OWN);
}

static void start(void *data, const struct gp_load_options *options)
{
	struct state *state = data;

	state->texts = g_hash_table_new_full(hash_text, same_text, g_free, NULL);
	for (size_t i = 0; options->frames && i < G_N_ELEMENTS(known); i++)
		state->asked[i] = g_strv_contains(options->frames, known[i]);
}

static int most_regular_first(const void *first, const void *second)
{
	const struct text *a = first, *b = second;

	return GP_COMPARE(b->regular, a->regular) ?: memcmp(a->bytes, b->bytes, MAX_TEXT_BYTES);
}

static void finish(struct gp_builder *builder, void *data)
{
	g_autoptr(GList) texts = g_list_sort(g_hash_table_get_keys(((struct state *)data)->texts),
					     most_regular_first);
	GArray *listed = gp_build_timeline(builder)->regular_markers;

	for (const GList *item = texts; item && listed->len < LISTED; item = item->next) {
		const struct text *text = item->data;

		if (text->lines >= MIN_LINES && text->regular >= text->lines * 6 / 10)
			g_array_append_vals(listed,
					    &(struct gp_regular_marker){ gp_text_dup(text->key),
									 text->regular_ns /
										 text->regular },
					    1);
	}
}

static void destroy(void *data)
{
	g_hash_table_unref(((struct state *)data)->texts);
}

const struct gp_decoder gp_frame_marker_decoder = {
	.handlers = (const struct gp_handler[]){ GP_MARKER_HANDLERS(on_marker), {} },
	.state_size = sizeof(struct state),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
