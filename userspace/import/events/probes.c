// SPDX-License-Identifier: GPL-2.0
/* Frames from any event that the user names with --frames mark:NAME, such as their own uprobe. */

#include "import/decoder.h"

#define PREFIX "mark:"
/* What "perf probe" adds to the name of a return probe. */
#define RETURN_SUFFIX "__return"

struct state {
	const char *const *frames;
};

/* Returns the source that the user gave for an event, or NULL. */
static const char *source_of(const struct state *state, const char *event, bool *returns)
{
	for (const char *const *source = state->frames; source && *source; source++) {
		const char *name = g_str_has_prefix(*source, PREFIX) ? *source + strlen(PREFIX) :
								       NULL;

		if (!name || !g_str_has_prefix(event, name))
			continue;
		*returns = !strcmp(event + strlen(name), RETURN_SUFFIX);
		if (*returns || !event[strlen(name)])
			return *source;
	}
	return NULL;
}

static void on_event(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	bool returns = false;
	const char *source = source_of(state, event->name, &returns);

	gp_event_mark(builder, event, source, 0, event->time_ns,
		      returns ? GP_RANK_RETURN : GP_RANK_ENTRY);
}

static bool wants(const void *state, const char *name)
{
	bool returns;

	return source_of(state, name, &returns);
}

static void start(void *state, const struct gp_load_options *options)
{
	((struct state *)state)->frames = options->frames;
}

const struct gp_decoder gp_probe_decoder = {
	.handlers = (const struct gp_handler[]){ { "*", on_event }, {} },
	.state_size = sizeof(struct state),
	.start = start,
	.wants = wants,
};
