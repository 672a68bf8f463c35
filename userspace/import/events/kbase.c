// SPDX-License-Identifier: GPL-2.0
/*
 * kbase's job slots. A slot holds two atoms, and a stop ends the first. An atom
 * pulled back from second place gets no event, and stays in the driver's ring
 * until it is first. It shows when it starts again, or a third start needs room.
 */

#include "timeline/jobs.h"
#include "import/decoder.h"
#include "timeline/limits.h"

#define SLOT_DEPTH 2

enum {
	EVENT,
	TGID,
	PID,
	ATOM,
	GPU
};
enum {
	START = 1,
	STOP,
	SOFT_STOP
};

static const struct gp_field fields[] = {
	[EVENT] = { "event_id", GP_NUMBER, "event" },
	[TGID] = { "tgid" },
	[PID] = { "pid" },
	[ATOM] = { "job_id" },
	[GPU] = { "gpu_id", GP_NUMBER, "gpu" },
	{},
};

struct slot {
	struct gp_open_job *held[SLOT_DEPTH];
	unsigned int count;
};

struct state {
	struct slot slots[GP_MAX_ENGINES];
};

static struct gp_open_job *pop(struct slot *slot, unsigned int place)
{
	struct gp_open_job *job = slot->held[place];

	slot->held[place] = slot->held[--slot->count];
	return job;
}

static void start(struct gp_builder *builder, struct slot *slot, const struct gp_event *event,
		  uint32_t device, uint32_t engine)
{
	const struct gp_value *field = event->field;
	struct gp_job_key key = { GP_JOBS_KBASE | engine << 8, field[TGID].number,
				  field[ATOM].number };
	struct gp_open_job *job = gp_job_find(builder, key);
	unsigned int place = 0;

	while (place < slot->count && slot->held[place] != job)
		place++;
	if (place < slot->count || slot->count == SLOT_DEPTH) {
		struct gp_open_job *gone = pop(slot, place % SLOT_DEPTH);

		gp_jobs_doubt_engine(builder, engine);
		gp_job_retract(builder, gone);
		gone->uncounted = true;
	}
	if (!job) {
		job = gp_job_adopt(builder, key, device, key.a, key.b, event->time_ns);
		gp_build_job_row(builder, job->row)->thread =
			gp_build_thread(builder, field[TGID].number, field[PID].number, GP_NO_TEXT);
	}
	job->uncounted = false;
	slot->held[slot->count++] = job;
	gp_job_submit(builder, job, engine, event->time_ns);
}

static void on_slot(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint8_t type = event->field[EVENT].number >> 24, number = event->field[EVENT].number >> 16;
	const char *name = gpuprof_mali_slot_name(number);
	struct state *state = data;
	uint32_t device, engine;
	struct slot *slot;
	struct gp_open_job *job;

	if (!name || type < START || type > SOFT_STOP)
		return;
	device = gp_build_numbered_device(builder, "mali", event->field[GPU].number);
	engine = gp_build_modelled_engine(builder, GP_WITNESS_DRIVER, device, gp_text_of(name), 1,
					  GPUPROF_ORDER_NONE, 0);
	slot = &state->slots[engine];

	if (type == START) {
		start(builder, slot, event, device, engine);
	} else if (!slot->count) {
		if (type == STOP)
			gp_build_stray(builder, device, GP_STRAY_UNMATCHED, event->time_ns);
	} else if (type == STOP) {
		gp_job_complete(builder, pop(slot, 0), event->time_ns);
	} else {
		/* The second atom may have been pulled back too. */
		if (slot->count == SLOT_DEPTH)
			gp_jobs_doubt_engine(builder, engine);
		job = pop(slot, 0);
		gp_job_take_back(builder, job, event->time_ns, GPUPROF_RUN_PREEMPTED);
		job->uncounted = true;
	}
}

const struct gp_decoder gp_kbase_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "mali_job_slots_event", on_slot, fields, GP_BIT(EVENT) },
			{},
		},
	.state_size = sizeof(struct state),
};
