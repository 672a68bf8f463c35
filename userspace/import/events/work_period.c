// SPDX-License-Identifier: GPL-2.0
/*
 * Android's gpu_work_period: how long a user kept the GPU active within a
 * period, but neither when nor on which engine. It counts only if no job does.
 */

#include "import/placement.h"
#include "import/events/table.h"
#include "timeline/limits.h"
#include "util/array.h"

enum {
	GPU,
	UID,
	START_NS,
	END_NS,
	ACTIVE_NS
};

static const struct gp_field fields[] = {
	[GPU] = { "gpu_id" },
	[UID] = { "uid" },
	[START_NS] = { "start_time_ns" },
	[END_NS] = { "end_time_ns" },
	[ACTIVE_NS] = { "total_active_duration_ns" },
	{},
};

struct state {
	GArray *runs; /* with the GPU in seqno and the user in ctx */
	struct gp_placement placement;
};

static void on_period(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	uint64_t start_ns = event->field[START_NS].number, end_ns = event->field[END_NS].number;
	uint64_t active_ns = MIN(event->field[ACTIVE_NS].number, end_ns - start_ns);
	struct state *state = data;
	struct gp_run run = {
		.start_ns = end_ns - active_ns,
		.end_ns = end_ns,
		.queued_ns = start_ns,
		.ctx = event->field[UID].number,
		.seqno = event->field[GPU].number,
		.flags = GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL | GPUPROF_RUN_ESTIMATE |
			 GPUPROF_RUN_WAIT_UNKNOWN,
	};

	if (end_ns > GP_MAX_TIME_NS || end_ns < start_ns || end_ns - start_ns > GP_MAX_SPAN_NS)
		return;
	if (!state->runs)
		state->runs = g_array_new(FALSE, FALSE, sizeof(run));
	gp_placement_observe(&state->placement, state->runs, end_ns, event->time_ns);
	g_array_append_val(state->runs, run);
}

static void finish(struct gp_decode *decode, void *data)
{
	struct state *state = data;

	if (!state->runs || gp_decode_timeline(decode)->runs->len)
		return;
	gp_placement_apply(&state->placement, state->runs);
	gp_array_for_each(struct gp_run, run, state->runs) {
		uint32_t device = gp_decode_numbered_device(decode, "gpu", run->seqno);
		char comm[GPUPROF_COMM_LEN];

		g_snprintf(comm, sizeof(comm), "uid %u", run->ctx);
		run->task = gp_decode_task(decode, GPUPROF_TGID_UNKNOWN, GPUPROF_TGID_UNKNOWN,
					   gp_text_of(comm));
		run->engine = gp_decode_engine(decode, device, gp_text_of("activity"), 0);
		run->seqno = 0;
		gp_decode_run(decode, run);
	}
}

static void destroy(void *data)
{
	struct state *state = data;

	g_clear_pointer(&state->runs, g_array_unref);
	gp_placement_clear(&state->placement);
}

const struct gp_decoder gp_work_period_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpu_work_period", on_period, fields,
			  GP_BIT(START_NS) | GP_BIT(END_NS) | GP_BIT(ACTIVE_NS) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
	.destroy = destroy,
};
