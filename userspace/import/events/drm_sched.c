// SPDX-License-Identifier: GPL-2.0
/*
 * The DRM scheduler. Up to Linux 6.16 a job is known by its fence's address,
 * which is reused; from 6.17 by the fence's context and seqno.
 */

#include "import/jobs.h"
#include "import/events/table.h"

enum {
	FENCE,
	SEQNO,
	RING,
	ENTITY,
	DEV
};

static const struct gp_field old_fields[] = {
	[FENCE] = { "fence", GP_ADDRESS },    [SEQNO] = { "id" },
	[RING] = { "name", GP_WORD, "ring" }, [ENTITY] = { "entity", GP_ADDRESS },
	[DEV] = { "dev", GP_WORD },	      {},
};

static const struct gp_field old_done_fields[] = { [FENCE] = { "fence", GP_ADDRESS }, {} };

#define FENCE_FIELDS                                                                             \
	[FENCE] = { "fence_context", GP_NUMBER, "fence" }, [SEQNO] = { "fence_seqno", GP_NUMBER, \
								       "fence", 1 }

static const struct gp_field new_fields[] = {
	FENCE_FIELDS,
	[RING] = { "name", GP_WORD, "ring" },
	[ENTITY] = { "fence_context", GP_NUMBER, "fence" },
	[DEV] = { "dev", GP_WORD },
	{},
};

static const struct gp_field new_done_fields[] = { FENCE_FIELDS, {} };

struct state {
	uint32_t last_device; /* plus 1: a completion names none */
};

static struct gp_job_key key_of(const struct gp_event *event)
{
	bool by_address = event->fields[FENCE].type == GP_ADDRESS;

	return (struct gp_job_key){ GP_JOBS_DRM_SCHED, event->field[FENCE].number,
				    by_address ? 0 : event->field[SEQNO].number };
}

static uint32_t device_of(struct gp_decode *decode, struct state *state,
			  const struct gp_event *event)
{
	uint32_t device = gp_decode_device(decode, gp_event_has(event, DEV) ?
							   event->field[DEV].text :
							   gp_text_of("drm_sched"));

	state->last_device = device + 1;
	return device;
}

/* xe names a queue's scheduler by its class and its GuC id, which is no engine's number. */
static bool strip_xe_id(struct gp_text *ring)
{
	static const char *const classes[] = { "rcs", "bcs", "vcs", "vecs", "ccs", "gsccs" };
	struct gp_text stem = *ring;

	while (stem.length && g_ascii_isdigit(stem.at[stem.length - 1]))
		stem.length--;
	for (size_t i = 0; stem.length < ring->length && i < G_N_ELEMENTS(classes); i++) {
		if (gp_text_is(stem, classes[i])) {
			*ring = stem;
			return true;
		}
	}
	return false;
}

static uint32_t engine_of(struct gp_decode *decode, const struct gp_event *event, uint32_t device)
{
	struct gp_text ring = gp_event_has(event, RING) ? event->field[RING].text :
							  gp_text_of("all");

	/* Several schedulers share these names, so only their union is known. */
	if (strip_xe_id(&ring) || gp_text_is(ring, "pan_js") || gp_text_is(ring, "panthor-queue") ||
	    !gp_event_has(event, RING))
		return gp_jobs_engine(decode, device, ring, 0, GPUPROF_ORDER_CONTEXT, 0);
	return gp_jobs_engine(decode, device, ring, 1, GPUPROF_ORDER_ENGINE, 0);
}

static void on_queue(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_job *job = gp_job_queue(decode, key_of(event), device_of(decode, state, event),
					  event->field[ENTITY].number, event->field[SEQNO].number,
					  event);

	/* panthor maps memory through a scheduler, on the CPU. */
	job->uncounted = gp_text_is(event->field[RING].text, "panthor-vm-bind");
}

static void on_run(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_job *job = gp_job_find(decode, key_of(event));
	uint32_t device = device_of(decode, state, event);

	if (!job || job->seqno != (uint32_t)event->field[SEQNO].number)
		job = gp_job_adopt(decode, key_of(event), device, event->field[ENTITY].number,
				   event->field[SEQNO].number, event->time_ns);
	job->uncounted = gp_text_is(event->field[RING].text, "panthor-vm-bind");
	if (!job->uncounted)
		gp_job_submit(decode, job, engine_of(decode, event, device), event->time_ns);
}

static void on_done(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	struct gp_job *job = gp_job_find(decode, key_of(event));
	struct state *state = data;

	if (job && job->uncounted)
		gp_job_forget(decode, job);
	else if (job)
		gp_job_complete(decode, job, event->time_ns);
	else
		gp_decode_stray(decode, state->last_device ? state->last_device - 1 : GP_ANY_DEVICE,
				GP_STRAY_UNMATCHED, event->time_ns);
}

const struct gp_decoder gp_drm_sched_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "drm_sched_job", on_queue, old_fields, GP_BIT(FENCE) },
			{ "drm_run_job", on_run, old_fields, GP_BIT(FENCE) },
			{ "drm_sched_process_job", on_done, old_done_fields, GP_BIT(FENCE) },
			{ "drm_sched_job_queue", on_queue, new_fields,
			  GP_BIT(FENCE) | GP_BIT(SEQNO) },
			{ "drm_sched_job_run", on_run, new_fields, GP_BIT(FENCE) | GP_BIT(SEQNO) },
			{ "drm_sched_job_done", on_done, new_done_fields,
			  GP_BIT(FENCE) | GP_BIT(SEQNO) },
			{},
		},
	.state_size = sizeof(struct state),
};
