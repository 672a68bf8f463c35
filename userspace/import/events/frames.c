// SPDX-License-Identifier: GPL-2.0
/* Frames from delivered flips, and from uprobes that were set by hand. */

#include "format/calls.h"
#include "import/decoder.h"

enum {
	FILE_ADDRESS,
	CRTC
};
enum {
	RETURN_ADDRESS,
	BODY
};

static const struct gp_field flip_fields[] = {
	[FILE_ADDRESS] = { "file", GP_ADDRESS },
	[CRTC] = { "crtc" },
	{},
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

static void on_flip(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_mark mark = { event->time_ns, event->time_ns };
	struct gp_stream stream = {
		.source = "flip",
		.device = -1,
		.stream = event->field[CRTC].number,
		.display = true,
	};

	/* With no file it is the console's commit, or the kernel's own event. */
	if (!event->field[FILE_ADDRESS].number)
		return;
	mark.thread = gp_build_thread(builder, GPUPROF_TGID_UNKNOWN, GPUPROF_TGID_UNKNOWN,
				      GP_NO_TEXT);
	mark.stream = gp_build_stream(builder, &stream, mark.thread, GP_RANK_RETURN);
	gp_build_mark(builder, &mark);
}

/* One probed function may call another, so each thread keeps to one probe. */
static void mark_call(struct gp_builder *builder, struct state *state, const struct gp_event *event,
		      bool va)
{
	bool returns = gp_event_has(event, RETURN_ADDRESS) ||
		       gp_text_find(event->field[BODY].text, " <- ");
	GHashTable **probes = &state->probes[va][returns];
	const char *name;

	if (g_str_has_prefix(event->name, GP_CALL_PREFIX))
		return;
	if (!*probes)
		*probes = g_hash_table_new(NULL, NULL);
	name = g_hash_table_lookup(*probes, GINT_TO_POINTER(event->pid));
	if (!name)
		g_hash_table_insert(*probes, GINT_TO_POINTER(event->pid), (void *)event->name);
	if (!name || name == event->name)
		gp_event_mark(builder, event, va ? "va" : "swap", 0, event->time_ns,
			      returns ? GP_RANK_RETURN : GP_RANK_ENTRY);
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
			{ "drm_vblank_event_delivered", on_flip, flip_fields, GP_BIT(CRTC) },
			{ "*eglSwapBuffers*", on_swap, probe_fields },
			{ "*glXSwapBuffers*", on_swap, probe_fields },
			{ "*vkQueuePresent*", on_swap, probe_fields },
			{ "*vaEndPicture*", on_picture, probe_fields },
			{},
		},
	.state_size = sizeof(struct state),
	.destroy = destroy,
};
