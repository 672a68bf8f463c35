// SPDX-License-Identifier: GPL-2.0
/*
 * The DRM scheduler. Up to Linux 6.16 a job is known by its fence's address,
 * which is reused; from 6.17 by the fence's context and seqno.
 */

#include "timeline/jobs.h"
#include "import/decoder.h"

#define MAX_UNNAMED_DEVICES 4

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
	GHashTable
		*moved; /* from an entity to its device's number, if it is not the first unnamed */
};

static struct gp_job_key key_of(const struct gp_event *event)
{
	bool by_address = event->fields[FENCE].type == GP_ADDRESS;

	return (struct gp_job_key){ GP_JOBS_DRM_SCHED, event->field[FENCE].number,
				    by_address ? 0 : event->field[SEQNO].number };
}

static uint32_t unnamed_number(const struct state *state, uint64_t entity)
{
	return state->moved ? GPOINTER_TO_UINT(g_hash_table_lookup(state->moved, &entity)) : 0;
}

static uint32_t unnamed_device(struct gp_builder *builder, uint32_t number)
{
	return number ? gp_build_numbered_device(builder, "drm_sched", number + 1) :
			gp_build_device(builder, gp_text_of("drm_sched"));
}

static uint32_t device_of(struct gp_builder *builder, struct state *state,
			  const struct gp_event *event)
{
	uint32_t device =
		gp_event_has(event, DEV) ?
			gp_build_device(builder, event->field[DEV].text) :
			unnamed_device(builder, unnamed_number(state, event->field[ENTITY].number));

	state->last_device = device + 1;
	return device;
}

static const struct gpuprof_ring *ring_of(struct gp_builder *builder, const struct gp_event *event)
{
	static const struct gpuprof_ring all = { "all", .order = GPUPROF_ORDER_CONTEXT };
	static const struct gpuprof_ring fragment = { "fragment", .width = 1,
						      .order = GPUPROF_ORDER_ENGINE,
						      .ends_frames = true };

	/* panfrost took that name for js0 only after the old events had gone. */
	if (event->fields == old_fields && gp_text_is(event->field[RING].text, "fragment"))
		return &fragment;
	return gp_event_has(event, RING) ? gp_build_ring(builder, event->field[RING].text) : &all;
}

static void on_queue(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_open_job *job =
		gp_job_queue(builder, key_of(event), device_of(builder, state, event),
			     event->field[ENTITY].number, event->field[SEQNO].number,
			     gp_event_thread(builder, event), event->time_ns);

	job->uncounted = ring_of(builder, event)->kind == GPUPROF_RING_CPU;
}

static void on_run(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_open_job *job = gp_job_find(builder, key_of(event));
	const struct gpuprof_ring *ring = ring_of(builder, event);
	uint32_t device = device_of(builder, data, event);
	uint64_t seqno = event->field[SEQNO].number;

	if (!job || gp_build_job_row(builder, job->row)->seqno != seqno)
		job = gp_job_adopt(builder, key_of(event), device, event->field[ENTITY].number,
				   seqno, event->time_ns);
	job->uncounted = ring->kind == GPUPROF_RING_CPU;
	/* Its unnamed device's number plus 1, if its ring is known to keep its order. */
	job->tag = gp_event_has(event, DEV) || ring->order != GPUPROF_ORDER_ENGINE ?
			   0 :
			   1 + unnamed_number(data, job->model.ctx);
	if (!job->uncounted)
		gp_job_submit(builder, job,
			      gp_build_ring_engine(builder, GP_WITNESS_DRIVER, device, ring),
			      event->time_ns);
}

/*
 * Old events name no device, so two GPUs' rings of one name look like one ring. A job that
 * finishes well after one that overtook it shows that there is another, and its entity moves there.
 */
static void move_to_other_gpu(struct gp_builder *builder, struct state *state,
			      struct gp_open_job *job)
{
	GArray *engines = gp_build_timeline(builder)->engines;
	struct gpuprof_ring ring =
		*gp_build_ring(builder,
			       gp_text_of(
				       g_array_index(engines, struct gp_engine, job->engine).name));
	uint32_t number = job->tag % MAX_UNNAMED_DEVICES;

	if (!state->moved) {
		state->moved = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
		gp_build_warn(
			builder, "unnamed-gpus",
			"jobs on %s finished out of order, so it is taken for a ring of several GPUs, which these events do not name; load gpuprof.ko to tell them apart",
			ring.engine);
	}
	g_hash_table_insert(state->moved, g_memdup2(&job->model.ctx, sizeof(job->model.ctx)),
			    GUINT_TO_POINTER(number));
	job->model.flags |= GPUPROF_RUN_ESTIMATE;
	gp_job_submit(builder, job,
		      gp_build_ring_engine(builder, GP_WITNESS_DRIVER,
					   unnamed_device(builder, number), &ring),
		      job->ran_until_ns);
}

static void on_done(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct gp_open_job *job = gp_job_find(builder, key);
	struct state *state = data;

	if (!job)
		job = gp_job_adopt(builder, key,
				   state->last_device ? state->last_device - 1 : GP_ANY_DEVICE,
				   key.a, key.b, event->time_ns);
	if (job->uncounted) {
		gp_job_forget(builder, job);
		return;
	}
	if (job->model.state == GPUPROF_JOB_OVERTAKEN && job->tag &&
	    event->time_ns > (int64_t)job->model.overtaken_ns + GPUPROF_OUT_OF_TURN_NS)
		move_to_other_gpu(builder, state, job);
	gp_job_signal(builder, job, event->time_ns);
}

static void destroy(void *data)
{
	g_clear_pointer(&((struct state *)data)->moved, g_hash_table_unref);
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
	.destroy = destroy,
};
