// SPDX-License-Identifier: GPL-2.0
/* The calls in which a thread waits for a fence or sleeps, from their two ends. */

#include "import/decoder.h"

/* When each thread entered a call of each kind, or 0. */
struct entries {
	int64_t ns[GP_WAIT_IO + 1];
};

static int64_t *entry_of(GArray *threads, uint32_t row, enum gp_wait_kind kind)
{
	if (row >= threads->len)
		g_array_set_size(threads, row + 1);
	return &g_array_index(threads, struct entries, row).ns[kind];
}

static enum gp_wait_kind kind_of(const struct gp_event *event)
{
	return *event->name == 's' ? GP_WAIT_TIMER : GP_WAIT_FENCE;
}

static void on_enter(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	*entry_of(*(GArray **)state, gp_event_thread(builder, event),
		  kind_of(event)) = event->time_ns;
}

static void on_leave(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_wait wait = { .end_ns = event->time_ns,
				.thread = gp_event_thread(builder, event),
				.job = GP_NO_ROW,
				.kind = kind_of(event) };
	int64_t *entry_ns = entry_of(*(GArray **)state, wait.thread, wait.kind);

	wait.start_ns = *entry_ns;
	*entry_ns = 0;
	if (wait.start_ns && wait.start_ns < wait.end_ns)
		gp_build_wait(builder, &wait);
}

static void start(void *state, const struct gp_load_options *options)
{
	*(GArray **)state = g_array_new(FALSE, TRUE, sizeof(struct entries));
}

static void destroy(void *state)
{
	g_array_unref(*(GArray **)state);
}

const struct gp_decoder gp_wait_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "*fence_wait_start", on_enter },
			{ "*fence_wait_end", on_leave },
			{ "i915*_request_wait_begin", on_enter },
			{ "i915*_request_wait_end", on_leave },
			{ "sys_enter_*nanosleep", on_enter },
			{ "sys_exit_*nanosleep", on_leave },
			{},
		},
	.state_size = sizeof(GArray *),
	.start = start,
	.destroy = destroy,
};
