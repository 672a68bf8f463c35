// SPDX-License-Identifier: GPL-2.0
/* virtio-gpu. A job is a fenced 3D command, from its queueing to the host's response. */

#include "timeline/jobs.h"
#include "import/decoder.h"

#define SUBMIT_3D 0x207
#define FLAG_FENCE 1

enum {
	DEV,
	TYPE,
	FLAGS,
	FENCE_ID,
	CONTEXT
};

static const struct gp_field fields[] = {
	[DEV] = { "dev", GP_NUMBER, "vdev" }, [TYPE] = { "type" },	[FLAGS] = { "flags" },
	[FENCE_ID] = { "fence_id" },	      [CONTEXT] = { "ctx_id" }, {},
};

/* The response to a command with no fence says that the host took it, not that it ran. */
static bool find_key(const struct gp_event *event, struct gp_job_key *key)
{
	*key = (struct gp_job_key){ GP_JOBS_VIRTIO, event->field[DEV].number,
				    event->field[FENCE_ID].number };
	return event->field[FLAGS].number & FLAG_FENCE;
}

static void on_queue(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_job_key key;
	struct gp_open_job *job;
	uint32_t device;

	if (event->field[TYPE].number != SUBMIT_3D || !find_key(event, &key))
		return;
	device = gp_build_numbered_device(builder, "virtio", event->field[DEV].number);
	job = gp_job_queue(builder, key, device, event->field[CONTEXT].number, key.b,
			   gp_event_thread(builder, event), event->time_ns);
	job->model.flags |= GPUPROF_RUN_WAIT_UNKNOWN;
	gp_job_submit(builder, job,
		      gp_build_modelled_engine(builder, GP_WITNESS_DRIVER, device, gp_text_of("3d"),
					       1, GPUPROF_ORDER_NONE, GPUPROF_RUN_ESTIMATE),
		      event->time_ns);
}

static void on_response(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_job_key key;
	struct gp_open_job *job = find_key(event, &key) ? gp_job_find(builder, key) : NULL;

	if (job)
		gp_job_complete(builder, job, event->time_ns);
}

const struct gp_decoder gp_virtio_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "virtio_gpu_cmd_queue", on_queue, fields,
			  GP_BIT(TYPE) | GP_BIT(FENCE_ID) },
			{ "virtio_gpu_cmd_response", on_response, fields, GP_BIT(FENCE_ID) },
			{},
		},
};
