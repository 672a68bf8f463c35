// SPDX-License-Identifier: GPL-2.0
/* Regions: a thread writes "B|PID|NAME" to trace_marker when one begins, and "E" when it ends. */

#include "import/events/fields.h"
#include "import/events/prune.h"
#include "util/array.h"

#define MAX_DEPTH 255
/* A name that ends in a number this long counts frames, and would otherwise never recur. */
#define SERIAL_DIGITS 4

struct thread {
	uint32_t innermost; /* a row of the regions, plus 1 */
	uint32_t depth;
};

struct state {
	GArray *threads; /* struct thread, by row */
	GArray *outer; /* for each region, its thread's innermost before it began */
	uint32_t kept_rows; /* by the last pruning */
};

static struct thread *thread_at(struct state *state, uint32_t row)
{
	if (row >= state->threads->len)
		g_array_set_size(state->threads, row + 1);
	return &g_array_index(state->threads, struct thread, row);
}

static struct gp_text without_serial(struct gp_text name)
{
	size_t length = name.length;

	while (length && g_ascii_isdigit(name.at[length - 1]))
		length--;
	if (name.length - length >= SERIAL_DIGITS && length > 1 && name.at[length - 1] == ' ')
		name.length = length - 1;
	return name;
}

static void begin(struct gp_builder *builder, struct state *state, const struct gp_event *event,
		  struct gp_text text)
{
	const char *bar = memchr(text.at, '|', text.length);
	struct gp_region region = { event->time_ns, GP_NO_TIME, gp_event_thread(builder, event) };
	struct thread *thread = thread_at(state, region.thread);

	region.depth = thread->depth;
	if (thread->depth++ >= MAX_DEPTH)
		return;
	if (bar)
		text = gp_text_after(text, bar + 1 - text.at);
	region.name = gp_build_label(builder, without_serial(text));
	g_array_append_val(state->outer, thread->innermost);
	thread->innermost = state->outer->len;
	gp_build_region(builder, &region);
}

static void end(struct gp_builder *builder, struct state *state, const struct gp_event *event)
{
	struct thread *thread = thread_at(state, gp_event_thread(builder, event));
	struct gp_region *region;

	if (!thread->depth || --thread->depth >= MAX_DEPTH)
		return;
	region = &g_array_index(gp_build_timeline(builder)->regions, struct gp_region,
				thread->innermost - 1);
	region->end_ns = MAX(event->time_ns, region->start_ns);
	thread->innermost = g_array_index(state->outer, uint32_t, thread->innermost - 1);
}

static void prune(struct gp_timeline *timeline, struct state *state, int64_t now_ns)
{
	if (!gp_prune_is_due(timeline, timeline->regions, state->kept_rows))
		return;
	gp_prune_regions(timeline, now_ns);
	state->kept_rows = timeline->regions->len;
	g_array_set_size(state->outer, 0);
	gp_array_for_each(struct thread, thread, state->threads)
		thread->innermost = 0;
	gp_array_for_each(const struct gp_region, region, timeline->regions) {
		struct thread *thread = thread_at(state, region->thread);

		g_array_append_val(state->outer, thread->innermost);
		if (region->end_ns == GP_NO_TIME)
			thread->innermost = state->outer->len;
	}
}

static void on_marker(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_text text = gp_marker_text(event);

	if (gp_text_starts(text, "B|"))
		begin(builder, state, event, gp_text_after(text, 2));
	else if (gp_text_is(text, "E") || gp_text_starts(text, "E|"))
		end(builder, state, event);
	prune(gp_build_timeline(builder), state, event->time_ns);
}

static void start(void *data, const struct gp_load_options *options)
{
	struct state *state = data;

	state->threads = g_array_new(FALSE, TRUE, sizeof(struct thread));
	state->outer = g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static void finish(struct gp_builder *builder, void *data)
{
	struct gp_timeline *timeline = gp_build_timeline(builder);

	gp_array_for_each(struct gp_region, region, timeline->regions)
		if (region->end_ns == GP_NO_TIME)
			region->end_ns = MAX(timeline->last_ns, region->start_ns);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_array_unref(state->threads);
	g_array_unref(state->outer);
}

const struct gp_decoder gp_region_decoder = {
	.handlers = (const struct gp_handler[]){ GP_MARKER_HANDLERS(on_marker), {} },
	.state_size = sizeof(struct state),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
