// SPDX-License-Identifier: GPL-2.0
/* Frames from uprobes that were set by hand. */

#include "format/calls.h"
#include "import/decoder.h"

enum {
	RETURN_ADDRESS,
	BODY
};

static const struct gp_field probe_fields[] = {
	[RETURN_ADDRESS] = { "__probe_ret_ip" },
	[BODY] = { "", GP_REST, "" },
	{},
};

struct state {
	/* Per thread, the name of the first probe to fire: [is a VA call][is a return]. */
	GHashTable *probes[2][2];
};

/* One probed function may call another, so each thread keeps to one probe. */
static void mark_call(struct gp_builder *builder, struct state *state, const struct gp_event *event,
		      bool va)
{
	bool returns = gp_event_has(event, RETURN_ADDRESS) ||
		       gp_text_find(event->field[BODY].text, " <- ");
	GHashTable **probes = &state->probes[va][returns];
	struct gp_stream stream = { .source = va ? "va" : "swap",
				    .device = -1,
				    .vulkan = strstr(event->name, "vkQueuePresent") };
	struct gp_mark mark = { event->time_ns, event->time_ns };
	const char *name;

	if (g_str_has_prefix(event->name, GP_CALL_PREFIX))
		return;
	if (!*probes)
		*probes = g_hash_table_new(NULL, NULL);
	name = g_hash_table_lookup(*probes, GINT_TO_POINTER(event->pid));
	if (!name)
		g_hash_table_insert(*probes, GINT_TO_POINTER(event->pid), (void *)event->name);
	else if (name != event->name)
		return;
	mark.thread = gp_event_thread(builder, event);
	mark.stream = gp_build_stream(builder, &stream, mark.thread,
				      returns ? GP_RANK_RETURN : GP_RANK_ENTRY);
	gp_build_mark(builder, &mark);
}

static void on_swap(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	mark_call(builder, state, event, false);
}

static void on_picture(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	mark_call(builder, state, event, true);
}

static void destroy(void *data)
{
	struct state *state = data;

	for (int va = 0; va < 2; va++)
		for (int returns = 0; returns < 2; returns++)
			g_clear_pointer(&state->probes[va][returns], g_hash_table_unref);
}

const struct gp_decoder gp_frame_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "*eglSwapBuffers*", on_swap, probe_fields },
			{ "*glXSwapBuffers*", on_swap, probe_fields },
			{ "*vkQueuePresent*", on_swap, probe_fields },
			{ "*vaEndPicture*", on_picture, probe_fields },
			{},
		},
	.state_size = sizeof(struct state),
	.destroy = destroy,
};
