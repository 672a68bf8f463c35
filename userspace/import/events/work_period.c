// SPDX-License-Identifier: GPL-2.0
/*
 * Android's gpu_work_period: how long a user kept the GPU active within a
 * period, but neither when nor on which engine. It counts only if no job does.
 */

#include "import/decoder.h"
#include "timeline/limits.h"

enum {
	GPU,
	UID,
	START_NS,
	END_NS,
	ACTIVE_NS,
	PACKAGE,
	TGID
};

static const struct gp_field fields[] = {
	[GPU] = { "gpu_id" },
	[UID] = { "uid" },
	[START_NS] = { "start_time_ns" },
	[END_NS] = { "end_time_ns" },
	[ACTIVE_NS] = { "total_active_duration_ns" },
	/* Only the reader of Perfetto's traces has these, where the uid has just one. */
	[PACKAGE] = { "package", GP_WORD },
	[TGID] = { "tgid" },
	{},
};

static uint32_t owner_of(struct gp_builder *builder, const struct gp_event *event)
{
	int32_t tgid = event->field[TGID].number;
	char user[GPUPROF_COMM_LEN];

	if (tgid > 0)
		return gp_build_thread(builder, tgid, tgid, GP_NO_TEXT);
	g_snprintf(user, sizeof(user), "uid %u", (uint32_t)event->field[UID].number);
	return gp_build_thread(builder, GPUPROF_TGID_UNKNOWN, GPUPROF_TGID_UNKNOWN,
			       gp_event_has(event, PACKAGE) ? event->field[PACKAGE].text :
							      gp_text_of(user));
}

static void on_period(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint64_t start_ns = event->field[START_NS].number, end_ns = event->field[END_NS].number;
	uint64_t active_ns = MIN(event->field[ACTIVE_NS].number, end_ns - start_ns);
	struct gp_job job = { start_ns, event->field[UID].number };
	struct gp_run run = {
		.start_ns = end_ns - active_ns,
		.end_ns = end_ns,
		.flags = GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL | GPUPROF_RUN_ESTIMATE |
			 GPUPROF_RUN_WAIT_UNKNOWN,
	};

	if (end_ns > GP_MAX_TIME_NS || end_ns < start_ns || end_ns - start_ns > GP_MAX_SPAN_NS)
		return;
	job.thread = owner_of(builder, event);
	run.engine =
		gp_build_engine(builder, GP_WITNESS_ACTIVITY,
				gp_build_numbered_device(builder, "gpu", event->field[GPU].number),
				gp_text_of("activity"), 0);
	gp_build_align(builder, GP_WITNESS_ACTIVITY, end_ns, event->time_ns);
	run.job = gp_build_job(builder, &job);
	gp_build_run(builder, &run);
}

const struct gp_decoder gp_work_period_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpu_work_period", on_period, fields,
			  GP_BIT(START_NS) | GP_BIT(END_NS) | GP_BIT(ACTIVE_NS) },
			{},
		},
};
