// SPDX-License-Identifier: GPL-2.0
/* Mali-200, 400 and 450. A core runs one job at a time. Text has the event's id but no process. */

#include "timeline/jobs.h"
#include "import/decoder.h"

enum {
	EVENT,
	TGID,
	PID
};
enum {
	START = 1,
	STOP
};

static const struct gp_field fields[] = {
	[EVENT] = { "event_id", GP_NUMBER, "event" },
	[TGID] = { "d0" },
	[PID] = { "d1" },
	{},
};

static const char *const channels[] = {
	[1] = "gp", [5] = "pp0", "pp1", "pp2", "pp3", "pp4", "pp5", "pp6", "pp7",
};

struct state {
	uint32_t jobs;
};

static void on_timeline(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint8_t type = event->field[EVENT].number >> 24, channel = event->field[EVENT].number >> 16;
	struct gp_job_key key = { GP_JOBS_UTGARD, channel };
	struct state *state = data;
	struct gp_open_job *job;
	uint32_t device;

	if (channel >= G_N_ELEMENTS(channels) || !channels[channel] ||
	    (type != START && type != STOP))
		return;
	device = gp_build_device(builder, gp_text_of("mali"));
	if (type == START) {
		job = gp_job_adopt(builder, key, device, 0, ++state->jobs, event->time_ns);
		if (gp_event_has(event, TGID))
			gp_build_job_row(builder, job->row)->thread =
				gp_build_thread(builder, event->field[TGID].number,
						event->field[PID].number, GP_NO_TEXT);
		gp_job_submit(builder, job,
			      gp_build_modelled_engine(builder, GP_WITNESS_DRIVER, device,
						       gp_text_of(channels[channel]), 1,
						       GPUPROF_ORDER_ENGINE, 0),
			      event->time_ns);
		return;
	}
	job = gp_job_find(builder, key);
	if (job)
		gp_job_complete(builder, job, event->time_ns);
	else
		gp_build_stray(builder, device, GP_STRAY_UNMATCHED, event->time_ns);
}

const struct gp_decoder gp_utgard_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "mali_timeline_event", on_timeline, fields, GP_BIT(EVENT) },
			{},
		},
	.state_size = sizeof(struct state),
};
